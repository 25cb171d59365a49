//! Adding queues to a context, and waiting for them.

use std::iter;
use std::sync::Arc;

use super::request::Route;
use super::shared::Engine;
use super::state::State;
use crate::base::error::{Result, refuse};
use crate::base::sync::lock;
use crate::order::Fence;
use crate::profile::{HOW_TO_PROFILE, Profile};
use crate::timeline::{DeviceQueue, Origin};

impl State {
    /// A second queue starts tracking at once. If that waited for the queue's first command, the
    /// baseline would make the command wait for unrelated ones.
    fn add_queue(&mut self) -> Result<()> {
        if self.has_queue {
            self.start_tracking()?;
        }
        self.has_queue = true;
        Ok(())
    }
}

impl Engine {
    /// Tells of a queue that the user has just got.
    pub(crate) fn add_queue(&self, queue: &DeviceQueue) -> Result<()> {
        self.state().add_queue()?;
        lock(&self.recorder).is_enabled |= queue.profiling;
        Ok(())
    }

    pub(crate) fn default_queue(&self) -> Arc<DeviceQueue> {
        let mut state = self.state();
        if !state.has_default_queue {
            state.has_default_queue = true;
            // After a failure, tracking starts with the first command that needs it.
            let _ = state.add_queue();
        }
        self.default_queue.clone()
    }

    /// Tells that other code has one of the queues.
    pub(crate) fn expose_queues(&self) {
        let mut state = self.state();
        state.is_exposed = true;
        // After a failure, a kept event gets its marker later, and only waits longer than it must.
        let _ = state.seal();
    }

    pub(crate) fn flush(&self, queue: &DeviceQueue) -> Result<()> {
        queue
            .raw
            .flush()
            .map_err(|failure| self.explain(failure.into()).during("flushing a queue"))
    }

    pub(crate) fn finish(&self, queue: &Arc<DeviceQueue>) -> Result<()> {
        self.check_usable()?;
        let state = self.state();
        let last_untracked = state.schedule.last_untracked_on(queue.lane);
        let horizon = state
            .watch
            .horizon(Route::to(queue), Fence::Marker, iter::empty());
        drop(state);
        let finished = queue.raw.finish();
        lock(&self.orphans).free_all_ended();
        self.keep_trace_current();

        let mut state = self.state();
        finished.map_err(|failure| state.recent.explain(failure.into()))?;
        state.schedule.settle(last_untracked);
        state.deferred.sweep();
        if let Some(active) = state.schedule.find(queue.lane) {
            active.backlog.forget_ended();
        }
        drop(state);
        self.report_faults(&horizon)
    }

    /// Waits for the profiled commands, unless that could hang, and sums up those that have ended.
    pub(crate) fn profile(&self) -> Result<Profile> {
        let has_open_user_event = self.has_open_gate(Origin::is_user_event);
        if !has_open_user_event && !self.is_abandoned() {
            let pending = lock(&self.recorder).pending();
            for ticket in pending {
                ticket.wait()?;
            }
        }
        let mut recorder = lock(&self.recorder);
        if !recorder.is_enabled && self.context.settings.trace.is_none() {
            refuse!(
                Unsupported,
                "no queue of this context profiles; {HOW_TO_PROFILE}"
            );
        }
        recorder.snapshot()
    }
}
