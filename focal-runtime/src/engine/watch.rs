//! The guarded launches whose outcome nobody has heard, and the commands that follow them.
//!
//! A fault belongs to the first call that waits for its launch or for a command that follows it. So
//! while any launch is watched, each queue, each written block and each ticket has a horizon.

use std::collections::{BTreeMap, HashMap, VecDeque};

use super::records::RecordCopy;
use crate::command::Armed;
use crate::driver::{Lent, Loan};
use crate::order::{Lane, Sweeper};
use crate::timeline::{Horizon, Use};

/// The most faults of one queue whose words are kept. Later ones are only counted.
const MOST_FAULTS: usize = 64;

/// A launch whose record is on its way to the host.
pub(super) struct Pending {
    number: u64,
    armed: Armed,
    copy: Loan<RecordCopy>,
}

pub(super) struct Fault {
    pub(super) number: u64,
    pub(super) message: String,
    /// The number of launches that it stands for.
    pub(super) launches: usize,
}

impl Pending {
    /// Waits for the record.
    pub(super) fn fault(mut self) -> Option<Fault> {
        let what = self.armed.fault(self.copy.reclaim()?.bytes())?;
        Some(Fault {
            number: self.number,
            message: format!("kernel `{}` {what}", self.armed.kernel),
            launches: 1,
        })
    }
}

/// The launches of one queue, oldest first.
#[derive(Default)]
pub(super) struct Launches {
    pub(super) faults: Vec<Fault>,
    pub(super) pending: VecDeque<Pending>,
}

#[derive(Default)]
pub(super) struct Watch {
    /// The number of the latest guarded launch.
    latest: u64,
    /// By the id of the lane. No entry is empty.
    launches: BTreeMap<u64, Launches>,
    /// The horizons of the latest command on each lane, and of the writers of each block.
    lanes: HashMap<u64, Horizon>,
    blocks: HashMap<u64, Horizon>,
    sweeper: Sweeper,
}

impl Watch {
    #[inline]
    pub(super) fn is_idle(&self) -> bool {
        self.launches.is_empty()
    }

    /// The horizon of a command on `lane` with these uses and these horizons in its wait list.
    pub(super) fn horizon<'a>(
        &self,
        lane: Lane,
        uses: impl Iterator<Item = Use<'a>>,
        waits: impl Iterator<Item = &'a Horizon>,
    ) -> Horizon {
        let mut horizon = Horizon::default();
        let of_lane = self.lanes.get(&lane.id);
        let of_blocks = uses.filter_map(|used| self.blocks.get(&used.history.id));
        of_lane
            .into_iter()
            .chain(of_blocks)
            .for_each(|earlier| horizon.merge(earlier));
        waits.for_each(|earlier| horizon.merge(earlier));
        horizon
    }

    /// Watches a launch that was just enqueued, and adds it to its `horizon`.
    pub(super) fn add(
        &mut self,
        lane: Lane,
        armed: Armed,
        copy: Loan<RecordCopy>,
        horizon: &mut Horizon,
    ) {
        self.latest += 1;
        horizon.advance(lane.id, self.latest);
        self.launches
            .entry(lane.id)
            .or_default()
            .pending
            .push_back(Pending {
                number: self.latest,
                armed,
                copy,
            });
    }

    /// Passes the horizon of a command on to its queue and to what it writes.
    pub(super) fn spread<'a>(
        &mut self,
        lane: Lane,
        uses: impl Iterator<Item = Use<'a>>,
        horizon: &Horizon,
    ) {
        self.lanes.entry(lane.id).or_default().merge(horizon);
        for used in uses.filter(|used| used.write) {
            self.blocks
                .entry(used.history.id)
                .or_default()
                .merge(horizon);
        }
    }

    /// Looks at the records of the oldest launches, as far as they have ended.
    pub(super) fn sweep(&mut self) {
        for launches in self.launches.values_mut() {
            while launches
                .pending
                .front()
                .is_some_and(|oldest| oldest.copy.has_ended())
            {
                let fault = launches.pending.pop_front().and_then(Pending::fault);
                let is_full = launches.faults.len() >= MOST_FAULTS;
                match (fault, launches.faults.last_mut()) {
                    (Some(_), Some(last)) if is_full => last.launches += 1,
                    (fault, _) => launches.faults.extend(fault),
                }
            }
        }
        self.tidy();
    }

    /// Takes the launches within `horizon` that have ended. Those of `waited` all have, though the
    /// driver may not say so yet.
    pub(super) fn take(&mut self, horizon: &Horizon, waited: Option<Lane>) -> Launches {
        let mut taken = Launches::default();
        for (&lane, launches) in &mut self.launches {
            let last = horizon.on(lane);
            let count = launches
                .faults
                .partition_point(|fault| fault.number <= last);
            taken.faults.extend(launches.faults.drain(..count));

            let all_have_ended = waited.is_some_and(|waited| waited.id == lane && waited.in_order);
            let count = launches
                .pending
                .partition_point(|pending| pending.number <= last);
            let within: Vec<Pending> = launches.pending.drain(..count).collect();
            for pending in within.into_iter().rev() {
                if all_have_ended || pending.copy.has_ended() {
                    taken.pending.push_front(pending);
                } else {
                    launches.pending.push_front(pending);
                }
            }
        }
        self.tidy();
        taken
    }

    /// Takes every launch.
    pub(super) fn take_all(&mut self) -> Vec<Launches> {
        std::mem::take(&mut self.launches).into_values().collect()
    }

    /// Forgets the horizons that reach no watched launch.
    fn tidy(&mut self) {
        self.launches
            .retain(|_, launches| launches.oldest().is_some());
        if !self.is_idle() && !self.sweeper.is_due(self.lanes.len() + self.blocks.len()) {
            return;
        }
        let oldest_on = |lane: u64| self.launches.get(&lane).and_then(Launches::oldest);
        for horizons in [&mut self.lanes, &mut self.blocks] {
            horizons.retain(|_, horizon| {
                horizon
                    .retain(|lane, launch| oldest_on(lane).is_some_and(|oldest| oldest <= launch));
                !horizon.is_empty()
            });
        }
        self.sweeper.swept(self.lanes.len() + self.blocks.len());
    }
}

impl Launches {
    fn oldest(&self) -> Option<u64> {
        let first_fault = self.faults.first().map(|fault| fault.number);
        first_fault.or(self.pending.front().map(|pending| pending.number))
    }

    /// All their faults, once the records have arrived.
    pub(super) fn into_faults(self) -> impl Iterator<Item = Fault> {
        self.faults
            .into_iter()
            .chain(self.pending.into_iter().filter_map(Pending::fault))
    }
}

impl std::fmt::Debug for Watch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Watch").finish_non_exhaustive()
    }
}
