//! The guarded launches whose outcome nobody has heard.

use std::collections::{BTreeMap, BTreeSet};

use super::records::RecordCopy;
use crate::command::Armed;
use crate::driver::{Lendable, Lent, Loan};
use crate::order::{Horizon, Link};
use crate::timeline::LastResort;

/// The most unheard faults that a context keeps. `docs/guards.md` states this limit.
const MOST_FAULTS: usize = 1024;

/// A launch whose record is on its way to the host.
struct Pending {
    link: Link,
    armed: Armed,
    copy: Loan<RecordCopy>,
    last_resort: LastResort,
}

pub(super) struct Fault {
    link: Link,
    pub(super) message: String,
    last_resort: LastResort,
}

impl Pending {
    /// Waits for the record.
    fn fault(mut self) -> Option<Fault> {
        let what = self.armed.fault(self.copy.reclaim()?.lend())?;
        Some(Fault {
            link: self.link,
            message: format!("kernel `{}` {what}", self.armed.kernel),
            last_resort: self.last_resort,
        })
    }
}

/// Launches that are no longer watched.
#[derive(Default)]
pub(super) struct Taken {
    faults: Vec<Fault>,
    pending: Vec<Pending>,
}

impl Taken {
    /// Waits for their records, and gives their faults, oldest first.
    pub(super) fn into_faults(self) -> Vec<Fault> {
        let mut faults = self.faults;
        faults.extend(self.pending.into_iter().filter_map(Pending::fault));
        faults.sort_unstable_by_key(|fault| fault.link.number);
        faults
    }
}

#[derive(Default)]
pub(super) struct Watch {
    /// The number of the latest guarded launch.
    latest: u64,
    /// Each of these is either in `pending` or in `faults`.
    watched: BTreeSet<Link>,
    pending: BTreeMap<Link, Pending>,
    /// By the number of the launch.
    faults: BTreeMap<u64, Fault>,
    /// The start of the chain where the last sweep stopped.
    swept_to: Option<Link>,
}

impl Watch {
    #[inline]
    pub(super) fn is_idle(&self) -> bool {
        self.watched.is_empty()
    }

    /// Whether `link`, or an earlier launch of its chain, is watched.
    pub(super) fn matters(&self, link: Link) -> bool {
        self.watched.range(link.and_earlier()).next().is_some()
    }

    /// Watches a launch that was just enqueued, and adds it to its `horizon`.
    pub(super) fn add(
        &mut self,
        armed: Armed,
        copy: Loan<RecordCopy>,
        horizon: &mut Horizon,
    ) -> LastResort {
        self.latest += 1;
        let ends_its_chain = |link: &Link| self.watched.range(link.later()).next().is_none();
        let previous = horizon.links().find(ends_its_chain);
        let link = Link {
            chain: previous.map_or(self.latest, |previous| previous.chain),
            number: self.latest,
        };
        horizon.advance(link);

        let last_resort = LastResort::default();
        let pending = Pending {
            link,
            armed,
            copy,
            last_resort: last_resort.clone(),
        };
        self.watched.insert(link);
        self.pending.insert(link, pending);
        last_resort
    }

    /// Looks at records until it meets a launch that has not ended. The next sweep goes on with
    /// another chain, so a slow one hides no other.
    pub(super) fn sweep(&mut self) {
        while let Some(newest) = self.next_to_sweep() {
            self.swept_to = Some(newest.start_of_chain());
            while let Some((&link, oldest)) = self.pending.range(newest.and_earlier()).next() {
                if !oldest.copy.has_ended() {
                    return;
                }
                self.examine(link);
            }
        }
    }

    /// The newest pending launch of the chain whose turn it is. The turns go from new chains to
    /// old ones, so a stream of new chains can't keep an old one waiting.
    fn next_to_sweep(&self) -> Option<Link> {
        let older = self
            .swept_to
            .and_then(|start| self.pending.range(..start).next_back());
        let (&link, _) = older.or(self.pending.last_key_value())?;
        Some(link)
    }

    fn examine(&mut self, link: Link) {
        if let Some(fault) = self.pending.remove(&link).and_then(Pending::fault) {
            self.faults.insert(link.number, fault);
        } else {
            self.watched.remove(&link);
        }
    }

    /// Takes the launches within `horizon`.
    pub(super) fn take(&mut self, horizon: &Horizon) -> Taken {
        let mut taken = Taken::default();
        for latest in horizon.links() {
            while let Some(&link) = self.watched.range(latest.and_earlier()).next() {
                self.watched.remove(&link);
                taken.faults.extend(self.faults.remove(&link.number));
                taken.pending.extend(self.pending.remove(&link));
            }
        }
        taken
    }

    /// Takes every launch.
    pub(super) fn take_all(&mut self) -> Taken {
        self.watched.clear();
        Taken {
            faults: std::mem::take(&mut self.faults).into_values().collect(),
            pending: std::mem::take(&mut self.pending).into_values().collect(),
        }
    }

    /// Leaves the oldest faults to their own tickets if there are too many, and gives their words.
    pub(super) fn give_up_excess(&mut self) -> Vec<String> {
        let mut messages: Vec<String> = Vec::new();
        while self.faults.len() > MOST_FAULTS
            && let Some((_, fault)) = self.faults.pop_first()
        {
            self.watched.remove(&fault.link);
            fault.last_resort.put(fault.message.clone());
            messages.push(fault.message);
        }
        messages
    }
}

impl std::fmt::Debug for Watch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Watch").finish_non_exhaustive()
    }
}
