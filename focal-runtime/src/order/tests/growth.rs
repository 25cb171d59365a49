//! How the work and the memory of ordering grow. Work is counted in steps through the trees.

use super::simulation::{Block, Simulation, in_order, out_of_order, read, write};
use crate::order::Lane;
use crate::order::backlog::STRETCH_WEIGHT;
use crate::order::intervals::STEPS;
use crate::order::schedule::MAX_BUSY_QUEUES;

/// `pattern` gets a count of slices, and issues commands that never end.
#[track_caller]
fn assert_nearly_linear(pattern: impl Fn(&mut Simulation, &Block, usize)) {
    let steps = |slices| {
        let mut simulation = Simulation::for_long_runs();
        simulation.start_tracking();
        let before = STEPS.get();
        pattern(&mut simulation, &Block::new(), slices);
        STEPS.get() - before
    };
    let few = steps(1_000);
    let many = steps(10_000);
    assert!(
        many < 20 * few,
        "{few} steps for 1,000 slices, and {many} for 10,000"
    );
}

fn two_queues_of_each_kind() -> [[Lane; 2]; 2] {
    [[in_order(), in_order()], [out_of_order(), out_of_order()]]
}

#[test]
fn disjoint_slices_in_any_order() {
    for queues in two_queues_of_each_kind() {
        for stride in [1, 7919] {
            assert_nearly_linear(|simulation, block, slices| {
                for index in 0..slices {
                    let at = index * stride % slices;
                    simulation.issue(queues[0], &[write(block, at..at + 1)]);
                    simulation.issue(queues[1], &[read(block, at..at + 1)]);
                }
            });
        }
    }
}

#[test]
fn a_sliding_window() {
    for queues in two_queues_of_each_kind() {
        assert_nearly_linear(|simulation, block, slices| {
            for at in 0..slices {
                simulation.issue(queues[at % 2], &[write(block, at..at + 8)]);
            }
        });
    }
}

#[test]
fn wide_reads_of_many_written_slices() {
    let [writer, reader] = [in_order(), in_order()];
    assert_nearly_linear(|simulation, block, slices| {
        for at in 0..slices {
            simulation.issue(writer, &[write(block, at..at + 1)]);
            let first_half = simulation.issue(reader, &[read(block, 0..at / 2 + 1)]);
            assert_eq!(first_half.waits().len(), 1);
        }
    });
}

#[test]
fn records_of_ended_commands_go() {
    for queues in two_queues_of_each_kind() {
        let mut simulation = Simulation::for_long_runs();
        let block = Block::new();
        for at in 0..5_000 {
            simulation
                .issue(queues[at % 2], &[read(&block, at..at + 8)])
                .end();
            assert!(block.record_count() <= 40);
        }
    }
}

#[test]
fn a_stretch_is_overdue_once_the_next_is_full_in_both_modes() {
    for is_tracking in [false, true] {
        let mut simulation = Simulation::for_long_runs();
        let _gate = is_tracking.then(|| simulation.gate());
        let queue = in_order();
        let mut previous = None;
        for _ in 0..3 {
            for count in 1..=STRETCH_WEIGHT {
                simulation.issue(queue, &[]);
                let is_full = simulation.schedule.find(queue).unwrap().backlog.is_full();
                assert_eq!(is_full, count == STRETCH_WEIGHT);
            }
            assert!(!simulation.schedule.is_quiet(queue));

            let marker = simulation.marker(queue);
            let backlog = &mut simulation.schedule.find(queue).unwrap().backlog;
            backlog.add_milestone(marker.clone());
            backlog.close_stretch();
            let overdue = backlog.next_overdue(|_| false).cloned();
            assert_eq!(overdue, previous.replace(marker));
            overdue.iter().for_each(|command| command.end());
            assert_eq!(backlog.next_overdue(|_| false), None);
            assert!(backlog.is_calm());
        }
    }
}

#[test]
fn idle_queues_are_forgotten_and_too_many_busy_ones_are_waited_for() {
    let mut simulation = Simulation::for_long_runs();
    for _ in 0..1_000 {
        simulation.issue(in_order(), &[]).end();
        assert!(simulation.schedule.active().len() <= 20);
        assert_eq!(simulation.crowded_by, None);
    }
    for _ in 0..2 * MAX_BUSY_QUEUES {
        simulation.issue(in_order(), &[]);
    }
    assert!(simulation.crowded_by.is_some());
}
