//! What a command asks of the engine: where it goes, what it uses, and how it runs.

use std::sync::Arc;
use std::sync::atomic::Ordering::Acquire;

use crate::command::{Command, Uses};
use crate::order::{Fence, WHOLE};
use crate::timeline::{DeviceQueue, Outcome, Ticket, Use};

/// Where a command goes: to a queue, behind the events that the user named.
#[derive(Clone, Copy)]
pub(crate) struct Route<'a> {
    pub(crate) queue: &'a Arc<DeviceQueue>,
    /// The wait list of the queue's handle.
    pub(crate) after: &'a [Arc<Ticket>],
    /// The wait list of this one call.
    pub(crate) also_after: &'a [&'a Arc<Ticket>],
}

impl<'a> Route<'a> {
    pub(crate) fn to(queue: &'a Arc<DeviceQueue>) -> Self {
        Self {
            queue,
            after: &[],
            also_after: &[],
        }
    }

    #[inline]
    pub(super) fn has_no_wait_list(&self) -> bool {
        self.after.is_empty() && self.also_after.is_empty()
    }

    pub(super) fn wait_list(&self) -> impl Iterator<Item = &'a Arc<Ticket>> + use<'a> {
        self.after.iter().chain(self.also_after.iter().copied())
    }

    /// The open user events that the wait list leads to.
    #[inline]
    pub(super) fn user_events(&self) -> Vec<Arc<Outcome>> {
        if self.has_no_wait_list() {
            return Vec::new();
        }
        let all = self.wait_list().flat_map(|ticket| &ticket.user_events);
        let mut open: Vec<Arc<Outcome>> = all
            .filter(|outcome| !outcome.completed.load(Acquire))
            .cloned()
            .collect();
        open.sort_unstable_by_key(Arc::as_ptr);
        open.dedup_by_key(|outcome| Arc::as_ptr(outcome));
        open
    }
}

/// How a command runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    /// It is enqueued under the lock, and runs in the background.
    Background,
    /// It runs outside the lock, under a claim.
    Blocking,
    /// As `Blocking`, with the whole of each of its blocks to itself.
    Exclusive,
}

/// All that admitting needs to know of a command.
pub(super) struct Request<'a> {
    pub(super) uses: Uses<'a>,
    pub(super) manner: Manner,
    pub(super) fence: Fence,
    /// Whether it belongs to the mapping of its memory.
    pub(super) has_lease: bool,
}

impl<'a> Request<'a> {
    #[inline]
    pub(super) fn of(command: &Command<'a>, manner: Manner) -> Self {
        Self {
            uses: command.action.uses(),
            manner,
            fence: command.action.fence(),
            has_lease: command.purpose.has_lease(),
        }
    }

    /// The uses that decide the command's order.
    pub(super) fn ordered_uses(&self) -> impl Iterator<Item = Use<'a>> + Clone + use<'a> {
        let is_exclusive = self.manner == Manner::Exclusive;
        self.uses.clone().map(move |used| {
            if is_exclusive {
                Use {
                    bytes: WHOLE,
                    write: true,
                    ..used
                }
            } else {
                used
            }
        })
    }
}
