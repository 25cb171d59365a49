//! What is known of one issued command.

use std::sync::atomic::{AtomicBool, Ordering::Acquire, Ordering::Release};
use std::sync::{Arc, OnceLock};

use crate::Result;
use crate::driver;
use crate::error::refuse;
use crate::queue::QueueCore;

/// The state of a user event, shared with everything that waits for it.
#[derive(Debug, Default)]
pub(crate) struct Gate {
    pub(crate) completed: AtomicBool,
    pub(crate) abandoned: AtomicBool,
}

#[derive(Debug, Default)]
pub(crate) struct Ticket {
    /// Empty only for the latest command of the one queue in use, until somebody needs it.
    pub(crate) event: OnceLock<driver::Event>,
    /// The event of the first step, if the command took several.
    pub(crate) first: Option<driver::Event>,
    /// None for a user event or an adopted one.
    pub(crate) queue: Option<Arc<QueueCore>>,
    /// The user events that the command waits for through wait lists, less those seen completed.
    pub(crate) gates: Vec<Arc<Gate>>,
    /// The caller has asked something of the event.
    pub(crate) used: AtomicBool,
    pub(super) ended: AtomicBool,
}

impl Ticket {
    pub(crate) fn of(event: driver::Event, queue: Option<Arc<QueueCore>>) -> Self {
        Self {
            event: event.into(),
            queue,
            ..Self::default()
        }
    }

    /// Whether any later command on `queue` runs after this one anyway.
    #[inline]
    pub(crate) fn precedes(&self, queue: &QueueCore) -> bool {
        !queue.out_of_order && self.queue.as_ref().is_some_and(|own| own.id == queue.id)
    }

    /// Whether the command is known to be over. The driver must never be asked to wait for one that failed.
    pub(crate) fn has_ended(&self) -> bool {
        let ended =
            self.ended.load(Acquire) || self.event.get().is_some_and(driver::Event::has_ended);
        if ended {
            self.ended.store(true, Release);
        }
        ended
    }

    /// A command makes progress, and another queue may wait for it, only once its own queue is flushed.
    pub(crate) fn flush(&self) -> driver::Result<()> {
        self.queue
            .as_ref()
            .map_or(Ok(()), |queue| queue.raw.flush())
    }

    pub(crate) fn wait_for_driver(&self) -> driver::Result<()> {
        self.event.get().map_or(Ok(()), driver::Event::wait)
    }

    /// When the command started and ended, in nanoseconds on its device's clock.
    pub(crate) fn times(&self) -> driver::Result<(u64, u64)> {
        let Some(last) = self.event.get() else {
            return Ok((0, 0));
        };
        let start = self.first.as_ref().unwrap_or(last).started()?;
        Ok((start, last.ended()?.max(start)))
    }

    pub(crate) fn check_gates(&self) -> Result<()> {
        check_gates(&self.gates)
    }
}

pub(super) fn check_gates(gates: &[Arc<Gate>]) -> Result<()> {
    if gates.iter().any(|gate| gate.abandoned.load(Acquire)) {
        refuse!(
            Abandoned,
            "it waited for a `UserEvent` that was dropped without `complete()`"
        );
    }
    Ok(())
}

/// The latest tickets, kept to be used again so that a command allocates nothing.
#[derive(Debug, Default)]
pub(super) struct Tickets {
    ring: [Arc<Ticket>; 8],
    latest: usize,
}

impl Tickets {
    #[inline]
    pub(super) fn latest(&self) -> &Arc<Ticket> {
        &self.ring[self.latest]
    }

    #[inline]
    pub(super) fn issue(
        &mut self,
        queue: &Arc<QueueCore>,
        events: super::Events,
        gates: Vec<Arc<Gate>>,
    ) -> Arc<Ticket> {
        let count = self.ring.len();
        let free = (0..count)
            .map(|i| (self.latest + i) % count)
            .find(|&i| Arc::strong_count(&self.ring[i]) == 1);
        self.latest = free.unwrap_or((self.latest + 1) % count);
        let slot = &mut self.ring[self.latest];
        let build = |queue| Ticket {
            event: events.last.map_or_else(OnceLock::new, OnceLock::from),
            first: events.first,
            queue: Some(queue),
            gates,
            ..Ticket::default()
        };
        match Arc::get_mut(slot) {
            Some(old) => {
                *old = build(
                    old.queue
                        .take()
                        .filter(|own| own.id == queue.id)
                        .unwrap_or_else(|| queue.clone()),
                )
            }
            None => *slot = Arc::new(build(queue.clone())),
        }
        slot.clone()
    }
}
