//! Random programs, against the rule itself: conflicting commands keep their order.

use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::simulation::{Block, Command, Simulation, in_order, out_of_order};
use crate::base::sizes::overlap;
use crate::order::schedule::STREAK;
use crate::order::{Issued, Use};

const QUEUES: usize = 4;
const BLOCKS: usize = 2;

#[derive(Clone, Debug)]
struct Access {
    block: usize,
    bytes: Range<usize>,
    write: bool,
}

impl Access {
    fn conflicts_with(&self, other: &Self) -> bool {
        self.block == other.block
            && (self.write || other.write)
            && overlap(&self.bytes, &other.bytes)
    }
}

#[derive(Clone, Debug)]
enum Step {
    Issue {
        queue: usize,
        accesses: Vec<Access>,
        is_gated: bool,
    },
    /// Enough empty commands on one queue to end tracking, if the others are idle.
    Streak {
        queue: usize,
    },
    Finish {
        queue: usize,
    },
    FinishAllBut {
        queue: usize,
    },
    End(prop::sample::Index),
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let access = (0..BLOCKS, 0..12_usize, 1..8_usize, any::<bool>()).prop_map(
        |(block, start, len, write)| Access {
            block,
            bytes: start..start + len,
            write,
        },
    );
    let queue = || prop_oneof![2 => Just(0), 1 => 0..QUEUES];
    let issue = (
        queue(),
        prop::collection::vec(access, 1..3),
        prop::bool::weighted(0.05),
    )
        .prop_map(|(queue, accesses, is_gated)| Step::Issue {
            queue,
            accesses,
            is_gated,
        });
    let step = prop_oneof![
        16 => issue,
        2 => queue().prop_map(|queue| Step::Streak { queue }),
        1 => queue().prop_map(|queue| Step::Finish { queue }),
        2 => queue().prop_map(|queue| Step::FinishAllBut { queue }),
        2 => any::<prop::sample::Index>().prop_map(Step::End),
    ];
    prop::collection::vec(step, 1..80)
}

/// Returns how often tracking ended.
fn run(steps: &[Step]) -> usize {
    let mut simulation = Simulation::new();
    let queues = [in_order(), in_order(), in_order(), out_of_order()];
    let blocks = [Block::new(), Block::new()];
    let mut issued: Vec<(Command, &[Access])> = Vec::new();
    let mut returns_to_one_queue = 0;
    for step in steps {
        let was_tracking = simulation.schedule.is_tracking();
        match *step {
            Step::Issue {
                queue,
                ref accesses,
                is_gated,
            } => {
                let to_use = |access: &Access| Use {
                    history: &blocks[access.block],
                    bytes: access.bytes.clone(),
                    write: access.write,
                    parameter: None,
                };
                let uses: Vec<_> = accesses.iter().map(to_use).collect();
                let after = Vec::from_iter(is_gated.then(|| simulation.gate()));
                let command = simulation.issue_after(queues[queue], &uses, &after);
                check(&command, accesses, &issued);
                issued.push((command, accesses));
            }
            Step::Streak { queue } => {
                for _ in 0..STREAK {
                    simulation.issue(queues[queue], &[]);
                }
            }
            Step::Finish { queue } => simulation.finish(queues[queue]),
            Step::FinishAllBut { queue } => {
                for other in (0..QUEUES).filter(|&other| other != queue) {
                    simulation.finish(queues[other]);
                }
            }
            Step::End(_) if issued.is_empty() => {}
            Step::End(index) => index.get(&issued).0.end(),
        }
        returns_to_one_queue += usize::from(was_tracking && !simulation.schedule.is_tracking());
    }
    returns_to_one_queue
}

fn check(command: &Command, accesses: &[Access], issued: &[(Command, &[Access])]) {
    let predecessors = command.with_predecessors();
    for (earlier, earlier_accesses) in issued {
        let conflicts = accesses.iter().any(|own| {
            earlier_accesses
                .iter()
                .any(|other| own.conflicts_with(other))
        });
        if conflicts {
            assert!(
                earlier.has_ended() || predecessors.contains(earlier),
                "a conflict was missed"
            );
        } else {
            assert!(
                !command.waits().contains(earlier),
                "it waits without a conflict"
            );
        }
    }
    let is_behind_a_gate = predecessors.iter().any(|earlier| earlier.lane().is_none());
    assert!(
        command.holds().any() || !is_behind_a_gate,
        "a gate was missed"
    );
}

#[test]
fn conflicting_commands_keep_their_order_and_no_gate_is_missed() {
    let returns_to_one_queue = std::cell::Cell::new(0);
    let config = Config {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&steps(), |steps| {
        returns_to_one_queue.set(returns_to_one_queue.get() + run(&steps));
        Ok(())
    });
    outcome.unwrap();
    assert!(returns_to_one_queue.get() > 50, "{returns_to_one_queue:?}");
}
