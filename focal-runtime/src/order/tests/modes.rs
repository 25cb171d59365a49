//! The two modes, the switches between them, and gates.

use super::simulation::{Block, Simulation, in_order, out_of_order, read, write};
use crate::order::schedule::STREAK;
use crate::order::{Issued, Schedule};

#[test]
fn one_queue_needs_no_waits_and_no_records() {
    let mut simulation = Simulation::new();
    let queue = in_order();
    let block = Block::new();
    assert!(!simulation.schedule.is_quiet(queue));
    for _ in 0..200 {
        assert_eq!(simulation.issue(queue, &[write(&block, 0..8)]).waits(), []);
    }
    assert!(simulation.schedule.is_quiet(queue));
    assert!(!simulation.schedule.is_quiet(in_order()));
    assert_eq!(block.record_count(), 0);
}

#[test]
fn the_baseline_stands_in_only_for_unsettled_conflicts() {
    let mut simulation = Simulation::new();
    let first = in_order();
    let [settled, was_read, was_written] = [Block::new(), Block::new(), Block::new()];
    simulation.issue(first, &[write(&settled, 0..8)]);
    simulation.finish(first);
    let untracked = simulation.issue(first, &[read(&was_read, 0..8), write(&was_written, 0..8)]);

    let mut follows = |used| {
        simulation
            .issue(in_order(), &[used])
            .with_predecessors()
            .contains(&untracked)
    };
    assert!(!follows(write(&settled, 0..8)));
    assert!(!follows(read(&was_read, 0..8)));
    assert!(follows(write(&was_read, 0..8)));
    assert!(follows(read(&was_written, 0..8)));
}

#[test]
fn tracking_ends_only_once_the_other_queues_are_idle() {
    for other in [in_order(), out_of_order()] {
        let mut simulation = Simulation::new();
        let main = in_order();
        simulation.issue(other, &[]);
        for _ in 0..3 * STREAK {
            simulation.issue(main, &[]);
        }
        assert!(simulation.schedule.is_tracking());

        simulation.finish(other);
        for _ in 0..STREAK {
            simulation.issue(main, &[]);
        }
        assert!(simulation.schedule.is_quiet(main));
    }
}

#[test]
fn an_out_of_order_queue_is_always_tracked() {
    let mut simulation = Simulation::new();
    let queue = out_of_order();
    let block = Block::new();
    let mut previous = simulation.issue(queue, &[write(&block, 0..8)]);
    for _ in 0..3 * STREAK {
        let next = simulation.issue(queue, &[write(&block, 0..8)]);
        assert_eq!(next.waits(), [previous]);
        previous = next;
    }
}

#[test]
fn tracking_lasts_while_a_gate_is_open() {
    let mut simulation = Simulation::new();
    let queue = in_order();
    let gate = simulation.gate();
    for is_open in [true, false] {
        for _ in 0..2 * STREAK {
            simulation.issue(queue, &[]);
        }
        assert_eq!(simulation.schedule.is_tracking(), is_open);
        gate.end();
    }
}

#[test]
fn a_gate_holds_what_follows_it_by_list_queue_or_memory_and_nothing_else() {
    let mut simulation = Simulation::new();
    let held_queue = in_order();
    let block = Block::new();
    let gate = simulation.gate();
    let by_list = simulation.issue_after(
        held_queue,
        &[write(&block, 0..8)],
        std::slice::from_ref(&gate),
    );
    let by_queue = simulation.issue(held_queue, &[]);
    let by_memory = simulation.issue(in_order(), &[read(&block, 4..12)]);
    let free = simulation.issue(in_order(), &[write(&block, 12..16)]);

    assert!(!free.holds().any());
    for held in [&by_list, &by_queue, &by_memory] {
        assert!(simulation.schedule.gates.may_hold(held, |_| true));
    }
    let _unrelated = simulation.gate();
    gate.end();
    assert!(!simulation.schedule.gates.may_hold(&by_memory, |_| true));
    assert!(!simulation.issue(held_queue, &[]).holds().any());
}

#[test]
fn a_gate_between_two_others_holds_nothing_of_theirs() {
    let mut simulation = Simulation::new();
    let queue = in_order();
    let [first, _between, last] = [simulation.gate(), simulation.gate(), simulation.gate()];
    simulation.issue_after(queue, &[], &[first.clone(), last.clone()]);
    first.end();
    last.end();
    assert!(!simulation.issue(queue, &[]).holds().any());
}

#[test]
fn the_last_of_many_gates_still_holds() {
    for open in 0..20 {
        let mut simulation = Simulation::new();
        let queue = in_order();
        let mut gates: Vec<_> = (0..20).map(|_| simulation.gate()).collect();
        simulation.issue_after(queue, &[], &gates);
        let last = gates.remove(open);
        gates.iter().for_each(|gate| gate.end());
        assert!(simulation.issue(queue, &[]).holds().any());
        last.end();
        assert!(!simulation.issue(queue, &[]).holds().any());
    }
}

#[test]
fn on_an_out_of_order_queue_only_a_barrier_passes_a_hold_on() {
    let mut simulation = Simulation::new();
    let queue = out_of_order();
    let gate = simulation.gate();
    simulation.issue_after(queue, &[], &[gate]);
    assert!(!simulation.issue(queue, &[]).holds().any());
    assert!(simulation.barrier(queue).holds().any());
    assert!(simulation.issue(queue, &[]).holds().any());
}

#[test]
fn an_out_of_order_queue_that_may_run_in_order_passes_every_hold_on() {
    let mut simulation = Simulation::new();
    let mut queue = out_of_order();
    queue.passes_held = false;
    let gate = simulation.gate();
    simulation.issue_after(queue, &[], std::slice::from_ref(&gate));
    assert!(simulation.issue(queue, &[]).holds().any());
    gate.end();
    assert!(!simulation.issue(queue, &[]).holds().any());
}

#[test]
fn with_several_devices_disjoint_slices_take_turns() {
    let mut simulation = Simulation::new();
    simulation.schedule = Schedule::new(true);
    simulation.start_tracking();
    let block = Block::new();
    let left = simulation.issue(in_order(), &[write(&block, 0..8)]);
    assert_eq!(
        simulation.issue(in_order(), &[read(&block, 8..16)]).waits(),
        [left]
    );
}

#[test]
fn a_block_is_free_only_where_its_users_are_ahead_or_over() {
    let mut simulation = Simulation::new();
    let [first, second] = [in_order(), in_order()];
    let block = Block::new();
    simulation.issue(first, &[read(&block, 0..8)]);
    for _ in 0..2 {
        assert!(simulation.schedule.is_free_for(&block, first));
        assert!(!simulation.schedule.is_free_for(&block, second));
        simulation.start_tracking();
    }
    simulation.finish(first);
    assert!(simulation.schedule.is_free_for(&block, second));
}
