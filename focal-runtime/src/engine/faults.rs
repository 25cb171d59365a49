//! Bringing the faults that guards find from the device to the call that waits for them.
//!
//! A guarded launch ends with a read of its record, so its event tells when the record has arrived.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use focal_syntax::guards::RECORD_BYTES;

use super::records::RecordCopy;
use super::request::Route;
use super::shared::Engine;
use super::steps::Steps;
use super::watch::{Fault, Launches, Watch};
use crate::base::error::{Error, ErrorKind, Result};
use crate::command::Action;
use crate::driver::{Direction, Lent, Loan, Mem};
use crate::order::Lane;
use crate::timeline::{DeviceQueue, Horizon, Use};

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

    /// Call it once the other steps of `action` are enqueued. It works out the command's horizon.
    pub(super) fn watch(
        &self,
        watch: &mut Watch,
        route: Route<'_>,
        action: &Action<'_>,
        steps: &mut Steps<'_>,
        horizon: &mut Horizon,
    ) -> Result<()> {
        let armed = action.armed();
        if watch.is_idle() && armed.is_none() {
            return Ok(());
        }
        watch.sweep();
        let lane = route.queue.lane;
        let waits = route.wait_list().map(|ticket| &ticket.horizon);
        *horizon = watch.horizon(lane, action.uses(), waits);
        if let Some(armed) = armed {
            let mut copy = Loan::new(RecordCopy::new());
            let started = steps.run(|to| copy.start(to, Direction::ToHost, armed.place()));
            watch.add(lane, armed.clone(), copy, horizon);
            started?;
        }
        watch.spread(lane, action.uses(), horizon);
        Ok(())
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
        let waits = route.wait_list().map(|ticket| &ticket.horizon);
        self.state().watch.horizon(route.queue.lane, uses, waits)
    }

    /// Call it after a command on `lane` has ended. It reports the faults within its `horizon`, once.
    #[inline]
    pub(super) fn report_faults(&self, horizon: &Horizon, lane: Option<Lane>) -> Result<()> {
        if horizon.is_empty() {
            return Ok(());
        }
        let ended = self.state().watch.take(horizon, lane);
        let faults: Vec<Fault> = ended.into_faults().collect();
        let Some(first) = faults.iter().min_by_key(|fault| fault.number) else {
            return Ok(());
        };
        let error = Error::new(ErrorKind::OutOfBounds, &first.message);
        Err(
            match faults.iter().map(|fault| fault.launches).sum::<usize>() - 1 {
                0 => error,
                1 => error.note("A later launch also left its memory."),
                later => error.note(format_args!(
                    "{later} later launches also left their memory."
                )),
            },
        )
    }

    /// Tells `tracing` of the faults that no call has waited for. All commands have ended.
    pub(super) fn warn_of_unheard_faults(&self) {
        let all = self.state().watch.take_all();
        for fault in all.into_iter().flat_map(Launches::into_faults) {
            tracing::warn!("no call waited for this fault: {}", fault.message);
        }
    }
}
