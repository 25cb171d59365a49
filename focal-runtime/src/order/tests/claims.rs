//! The host's claims and leases.

use std::iter::once;

use super::simulation::{Block, Simulation, in_order, read, write};
use crate::order::claims::{Claims, Span};
use crate::order::{LeaseConflict, Use};

fn span<T>(used: Use<'_, T>) -> Span {
    Span::of(&used, false)
}

#[test]
fn a_claim_delays_only_conflicts() {
    let [block, other] = [Block::new(), Block::new()];
    let mut claims = Claims::default();
    claims.start(5, once(span(read(&block, 0..8))));
    for turn in [1, 9] {
        assert!(claims.delays(turn, &span(write(&block, 7..9))));
        assert!(!claims.delays(turn, &span(read(&block, 0..8))));
        assert!(!claims.delays(turn, &span(write(&block, 8..9))));
        assert!(!claims.delays(turn, &span(write(&other, 0..8))));
    }
}

#[test]
fn later_readers_stay_behind_a_writer_in_line() {
    let block = Block::new();
    let mut claims = Claims::default();
    claims.start(1, once(span(read(&block, 0..8))));
    claims.line_up(2, once(span(write(&block, 0..8))));
    claims.line_up(3, once(span(read(&block, 0..8))));
    assert!(claims.still_delays(2) && claims.still_delays(3));
    claims.remove(1);
    assert!(!claims.still_delays(2) && claims.still_delays(3));
    claims.remove(2);
    assert!(!claims.still_delays(3));
}

#[test]
fn a_held_command_waits_for_the_blocking_ones_of_its_queue() {
    let queue = in_order();
    let mut claims = Claims::default();
    claims.start(1, once(Span::blocking_on(queue)));
    assert!(claims.delays(2, &Span::holding(queue)));
    assert!(!claims.delays(2, &Span::blocking_on(queue)));
    assert!(!claims.delays(2, &Span::holding(in_order())));
}

#[test]
fn a_lease_refuses_conflicts_until_it_ends() {
    let mut simulation = Simulation::new();
    let queue = in_order();
    simulation.issue(queue, &[]);
    let schedule = &mut simulation.schedule;
    let block = Block::new();
    let first = schedule.start_lease(&read(&block, 0..8)).unwrap();
    let second = schedule.start_lease(&read(&block, 0..8)).unwrap();
    let writer = schedule.start_lease(&write(&block, 8..16)).unwrap();

    let conflict = |shared_bytes, leased_for_writing| LeaseConflict {
        shared_bytes,
        leased_for_writing,
    };
    assert_eq!(
        schedule.start_lease(&read(&block, 13..20)),
        Err(conflict(3, true))
    );
    schedule.end_lease(&write(&block, 8..16), writer);
    schedule.end_lease(&read(&block, 0..8), first);
    assert_eq!(
        schedule.find_lease(&write(&block, 6..20)),
        Some(conflict(2, false))
    );
    assert!(!schedule.is_quiet(queue));
    schedule.end_lease(&read(&block, 0..8), second);
    assert_eq!(schedule.find_lease(&write(&block, 0..20)), None);
    assert!(schedule.is_quiet(queue));
}
