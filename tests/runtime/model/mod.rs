//! Random commands must give the results that they would give if they ran one after another.
//!
//! A seed and a [`Scenario`] give a plan for each thread. A worker issues the plan's steps on a
//! fresh context, applies them to vectors on the host too, and compares all that it reads.
//!
//! The test never flushes a queue, and no kernel is slow. Instead, user events hold commands back,
//! so a command that fails to wait for a held one runs before it and changes the results.
//!
//! `FOCAL_MODEL_SEEDS=100..200` runs those seeds in place of the usual ones.
#![allow(unsafe_code, reason = "the test also acts as other OpenCL code")]

mod commands;
mod flushes;
mod holds;
mod memory;
mod plan;
mod random;
mod raw;
mod run;
mod shared;
mod step;
mod watchdog;
mod worker;

use plan::Scenario;
use run::check;
use step::HoldKind::{AdoptedEvent, HiddenBarrier, SharedQueueBarrier, UserEvent};
use step::QueueKind::{InOrder, OutOfOrder};

/// One thread on the default queue, with nothing held back.
const PLAIN: Scenario = Scenario {
    threads: 1,
    first_queues: &[],
    later_queues: &[],
    holds: &[],
    table_maps: 2,
    phases: 12,
    seeds: 0..8,
};

const THREADS: Scenario = Scenario {
    threads: 3,
    table_maps: 0,
    phases: 6,
    seeds: 0..8,
    ..PLAIN
};

#[test]
fn one_queue_without_events() {
    check(&Scenario {
        holds: &[HiddenBarrier],
        ..PLAIN
    });
}

#[test]
fn one_queue_with_every_kind_of_hold() {
    check(&Scenario {
        holds: &[HiddenBarrier, SharedQueueBarrier, UserEvent, AdoptedEvent],
        ..PLAIN
    });
}

#[test]
fn several_queues_with_user_events() {
    check(&Scenario {
        first_queues: &[InOrder, InOrder, OutOfOrder],
        holds: &[UserEvent],
        ..PLAIN
    });
}

#[test]
fn several_queues_with_adopted_events() {
    check(&Scenario {
        first_queues: &[InOrder, OutOfOrder],
        holds: &[AdoptedEvent],
        ..PLAIN
    });
}

/// The runtime knows of no hold here, so only the queues' own state can keep it tracking.
#[test]
fn switching_between_one_queue_and_several() {
    check(&Scenario {
        later_queues: &[InOrder, InOrder, OutOfOrder],
        holds: &[HiddenBarrier],
        seeds: 0..24,
        ..PLAIN
    });
}

#[test]
fn switching_with_every_kind_of_hold() {
    check(&Scenario {
        later_queues: &[InOrder, OutOfOrder, InOrder],
        holds: &[HiddenBarrier, SharedQueueBarrier, UserEvent, AdoptedEvent],
        seeds: 0..24,
        ..PLAIN
    });
}

/// `scripts/oclgrind` runs this one too. Oclgrind starts no command before it must, so there every
/// command is held back without a user event.
#[test]
fn switching_with_no_holds() {
    check(&Scenario {
        later_queues: &[InOrder, InOrder, OutOfOrder],
        seeds: 0..3,
        ..PLAIN
    });
}

#[test]
fn threads_on_one_queue() {
    check(&Scenario {
        holds: &[HiddenBarrier],
        ..THREADS
    });
}

#[test]
fn threads_that_make_queues_on_the_way() {
    check(&Scenario {
        later_queues: &[InOrder, OutOfOrder],
        holds: &[HiddenBarrier],
        ..THREADS
    });
}

#[test]
fn threads_with_user_events() {
    check(&Scenario {
        first_queues: &[InOrder, InOrder, OutOfOrder],
        holds: &[UserEvent],
        ..THREADS
    });
}

/// One thread's blocking transfer may wait for an event that another thread has adopted. That other
/// thread must still be able to issue commands, or it never gets to complete the event.
#[test]
fn threads_with_adopted_events() {
    check(&Scenario {
        first_queues: &[InOrder, OutOfOrder],
        holds: &[AdoptedEvent],
        ..THREADS
    });
}

/// One thread maps and unmaps the table while another thread's map of it is still held back.
#[test]
fn threads_that_map_the_same_memory() {
    check(&Scenario {
        first_queues: &[InOrder, InOrder, InOrder],
        holds: &[UserEvent],
        table_maps: 100,
        ..THREADS
    });
}
