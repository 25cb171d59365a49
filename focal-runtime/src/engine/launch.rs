//! Launching a kernel.
#![allow(unsafe_code)]

use std::sync::Arc;

use super::issue::Attempt;
use super::request::Route;
use super::shared::Engine;
use super::turn::Turn;
use crate::base::error::Result;
use crate::base::range::Range;
use crate::command::{Action, Args, Launch, UntypedKernel};
use crate::driver::Enqueue;
use crate::timeline::Ticket;

impl Engine {
    /// Checks a launch, and enqueues it.
    ///
    /// # Safety
    /// The kernel is of this context, and its descriptor is true. `args` has one argument for each
    /// parameter, of its kind and type.
    #[inline]
    pub(crate) unsafe fn launch(
        &self,
        route: Route<'_>,
        kernel: &UntypedKernel,
        range: &Range,
        args: Args<'_>,
    ) -> Result<Arc<Ticket>> {
        self.context.check_owns(route.queue.context, "the queue")?;
        if self.context.settings.check {
            // SAFETY: the caller's promise, and the queue is of this context.
            let examined = unsafe { self.launch_and_examine(route, kernel, range, args) }?;
            if let Some(ticket) = examined {
                return Ok(ticket);
            }
        }

        let mut turn = Turn::new(self);
        loop {
            // SAFETY: the caller's promise, and the queue is of this context.
            let prepared = unsafe { kernel.prepare(&self.context, route.queue, range, args) }?;
            let attempt = self.try_launch(route, prepared.launch(), &mut turn)?;
            // Other threads may use the kernel while this one waits.
            drop(prepared);
            match attempt {
                Attempt::Issued(ticket) => return Ok(ticket),
                Attempt::Delayed(obstacle) => turn.wait_for(obstacle),
            }
        }
    }

    /// As `try_issue`, with a short cut for a launch that waits for nothing and needs no event.
    #[inline]
    fn try_launch(
        &self,
        route: Route<'_>,
        launch: Launch<'_>,
        turn: &mut Turn<'_>,
    ) -> Result<Attempt> {
        let mut state = self.state();
        let Some(ticket) = self.quiet_ticket(&state, route) else {
            return self.try_issue(state, route, &mut Action::Launch(launch).plain(), turn);
        };
        state.schedule.stamp(launch.kernel.uses(launch.args));
        for piece in launch.pieces() {
            if let Err(failure) = launch.enqueue(Enqueue::plain(&route.queue.raw), piece) {
                return Err(state
                    .recent
                    .explain(launch.explain(failure.into(), route.queue)));
            }
        }
        state.recent.push(launch.kernel);
        Ok(Attempt::Issued(ticket))
    }
}
