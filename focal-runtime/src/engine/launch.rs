//! Launching a kernel.
#![allow(unsafe_code)]

use std::sync::Arc;

use focal_syntax::bounds::Verdict;

use super::issue::Attempt;
use super::request::Route;
use super::shared::Engine;
use super::turn::Turn;
use crate::base::error::Result;
use crate::base::range::Range;
use crate::command::{Action, Args, Launch, Prepared, UntypedKernel};
use crate::driver::Enqueue;
use crate::program::WhenUndecided;
use crate::timeline::Ticket;

impl Engine {
    /// Checks a launch, and enqueues it. None means that the kernel hands the launch on.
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
    ) -> Result<Option<Arc<Ticket>>> {
        self.context.check_owns(route.queue.context, "the queue")?;
        let mut turn = Turn::new(self);
        let mut may_examine = self.context.settings.check;
        loop {
            // SAFETY: the caller's promise, and the queue is of this context.
            let mut prepared = unsafe { kernel.prepare(&self.context, route.queue, range, args) }?;
            let loaded = &kernel.described.loaded;
            if loaded.when_undecided == WhenUndecided::HandOn
                && prepared.verdict() == Verdict::Undecided
            {
                return Ok(None);
            }
            if std::mem::take(&mut may_examine) {
                // The kernel's lock can't be held during the waits.
                drop(prepared);
                // SAFETY: the caller's promise, and the queue is of this context.
                match unsafe { self.launch_and_examine(route, kernel, range, args) }? {
                    Some(ticket) => return Ok(Some(ticket)),
                    None => continue,
                }
            }
            let attempt = match loaded.rewriting {
                None => self.try_launch(route, prepared.launch(), &mut turn)?,
                Some(_) => self.try_guarded_launch(route, &mut prepared, &mut turn)?,
            };
            // Other threads may use the kernel while this one waits.
            drop(prepared);
            match attempt {
                Attempt::Issued(ticket) => {
                    if loaded.rewriting.is_some() {
                        self.give_up_excess_faults();
                    }
                    return Ok(Some(ticket));
                }
                Attempt::Delayed(obstacle) => turn.wait_for(obstacle),
            }
        }
    }

    #[inline(never)]
    fn try_guarded_launch(
        &self,
        route: Route<'_>,
        prepared: &mut Prepared<'_>,
        turn: &mut Turn<'_>,
    ) -> Result<Attempt> {
        let armed = prepared.arm(|| self.record_for(route.queue))?;
        let mut launch = prepared.launch();
        launch.armed = armed.as_ref();
        self.try_issue(
            self.state(),
            route,
            &mut Action::Launch(launch).plain(),
            turn,
        )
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
