//! Bringing the faults that guards find from the device to the call that waits for them.
//!
//! A guarded launch ends with a read of its record, so its event tells when the record has arrived.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use focal_syntax::guards::RECORD_BYTES;

use super::following::certain_fence;
use super::request::Route;
use super::shared::Engine;
use super::staging::Staging;
use super::steps::Steps;
use super::watch::Watch;
use crate::base::error::{Error, ErrorKind, Result};
use crate::command::Action;
use crate::driver::{Direction, Lent, Loan, Mem};
use crate::order::{Fence, Horizon};
use crate::timeline::{DeviceQueue, LastResort, Ticket, Use};

impl Engine {
    /// The device's memory for the fault of one launch on `queue`. The launches of an in-order queue
    /// share it, because each one's is read before the next one starts.
    pub(super) fn record_for(&self, queue: &DeviceQueue) -> Result<Arc<Mem>> {
        if let Some(shared) = queue.record.get() {
            return Ok(shared.clone());
        }
        self.has_guards.store(true, Relaxed);
        let record = Arc::new(self.context.raw.buffer_holding(&[0; RECORD_BYTES])?);
        if queue.lane.in_order {
            return Ok(queue.record.get_or_init(|| record).clone());
        }
        Ok(record)
    }

    /// The horizon that a blocking command would have now.
    #[inline]
    pub(super) fn horizon<'a>(
        &self,
        route: Route<'a>,
        uses: impl Iterator<Item = Use<'a>>,
    ) -> Horizon {
        if !self.has_guards.load(Relaxed) {
            return Horizon::default();
        }
        self.state().watch.horizon(route, Fence::None, uses)
    }

    /// Call it after a command has ended. It reports the faults within its `horizon`, once.
    #[inline]
    pub(super) fn report_faults(&self, horizon: &Horizon) -> Result<()> {
        if horizon.is_empty() {
            return Ok(());
        }
        report(self.take_faults(horizon))
    }

    /// As `report_faults`, for a command that has a ticket.
    pub(crate) fn report_faults_before(&self, ticket: &Ticket) -> Result<()> {
        if ticket.horizon.is_empty() {
            return Ok(());
        }
        let watched = self.take_faults(&ticket.horizon);
        // This comes second, because another thread may give the fault up until it is taken.
        let given_up = ticket.last_resort.as_ref().and_then(LastResort::take);
        report(given_up.into_iter().chain(watched))
    }

    /// The words of the faults within `horizon`, oldest first.
    fn take_faults(&self, horizon: &Horizon) -> impl Iterator<Item = String> {
        let taken = self.state().watch.take(horizon);
        taken.into_faults().into_iter().map(|fault| fault.message)
    }

    /// Keeps the unheard faults bounded. Call it after each guarded launch, with no lock held.
    #[inline(never)]
    pub(super) fn give_up_excess_faults(&self) {
        let messages = self.state().watch.give_up_excess();
        for message in messages {
            tracing::warn!("too many faults are unheard, so this one is given up: {message}");
        }
    }

    /// Tells `tracing` of the faults that no call has waited for. All commands have ended.
    pub(super) fn warn_of_unheard_faults(&self) {
        let all = self.state().watch.take_all();
        for fault in all.into_faults() {
            tracing::warn!("no call waited for this fault: {}", fault.message);
        }
    }
}

/// What the ticket of a command needs to report faults.
#[derive(Default)]
pub(super) struct Watched {
    pub(super) horizon: Horizon,
    pub(super) last_resort: Option<LastResort>,
}

impl Watched {
    /// Call it once the other steps of `action` are enqueued. It works out the command's horizon,
    /// and starts the read of a guarded launch's record.
    pub(super) fn start(
        &mut self,
        watch: &mut Watch,
        route: Route<'_>,
        action: &Action<'_>,
        steps: &mut Steps<'_>,
        staging: &Staging,
    ) -> Result<()> {
        let armed = action.armed();
        if watch.is_idle() && armed.is_none() {
            return Ok(());
        }
        watch.sweep();
        self.horizon = watch.horizon(route, certain_fence(action), action.uses());
        let Some(armed) = armed else {
            return Ok(());
        };
        let memory = staging
            .records
            .take(steps.context, &route.queue.device, &staging.pinner);
        let mut copy = Loan::new(memory);
        let started = steps.run(|to| copy.start(to, Direction::ToHost, armed.place()));
        self.last_resort = Some(watch.add(armed.clone(), copy, &mut self.horizon));
        started
    }
}

/// An error that names the first of these faults and counts the others, if there are any.
fn report(mut messages: impl Iterator<Item = String>) -> Result<()> {
    let Some(first) = messages.next() else {
        return Ok(());
    };
    let error = Error::new(ErrorKind::OutOfBounds, &first);
    Err(match messages.count() {
        0 => error,
        1 => error.note("A later launch also left its memory."),
        later => error.note(format_args!(
            "{later} later launches also left their memory."
        )),
    })
}
