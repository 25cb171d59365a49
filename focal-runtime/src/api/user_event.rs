//! Events that the host completes.

use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Arc, Mutex};

use super::context::Context;
use super::event::Event;
use crate::base::error::Result;
use crate::base::sync::lock;
use crate::driver;
use crate::timeline::Outcome;

/// An event that the host completes, to hold commands back until then. See
/// [`Queue::after`](crate::Queue::after).
///
/// If the last clone is dropped uncompleted, nothing hangs. OpenCL can't cancel a command, so the
/// commands behind it run, and their events report an error.
#[derive(Clone, Debug)]
pub struct UserEvent(Arc<Owner>);

#[derive(Debug)]
struct Owner {
    event: Event,
    outcome: Arc<Outcome>,
    /// Held while completing, which the driver allows only once.
    completing: Mutex<()>,
}

impl UserEvent {
    /// An uncompleted event.
    pub fn new(ctx: &Context) -> Result<Self> {
        let outcome: Arc<Outcome> = Arc::default();
        let ticket = ctx
            .engine()
            .new_user_event(outcome.clone())
            .map_err(|error| error.during("creating a user event"))?;
        Ok(Self(Arc::new(Owner {
            event: Event::new(ctx, ticket),
            outcome,
            completing: Mutex::new(()),
        })))
    }

    /// The event to put in wait lists.
    pub fn event(&self) -> Event {
        self.0.event.clone()
    }

    /// Lets the commands that wait for it run. A second call does nothing.
    pub fn complete(&self) -> Result<()> {
        let _completing = lock(&self.0.completing);
        if !self.0.outcome.completed.load(Acquire) {
            self.0
                .complete()
                .map_err(|error| error.during("completing a user event"))?;
            self.0.outcome.completed.store(true, Release);
        }
        Ok(())
    }
}

impl Owner {
    fn complete(&self) -> Result<()> {
        self.event
            .context()
            .engine()
            .complete_user_event(self.event.ticket())
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        if self.outcome.completed.load(Acquire) || driver::is_gone() {
            return;
        }
        self.outcome.abandoned.store(true, Release);
        // The driver is told of success. Given a failed event, PoCL hangs or drops other commands.
        // Nobody can hear of a failure here, so we try once more.
        if self.complete().is_err() {
            let _ = self.complete();
        }
    }
}
