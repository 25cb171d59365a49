//! Events that the host completes.

use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Arc, Mutex};

use crate::order::{Gate, Ticket};
use crate::sync::lock;
use crate::{Context, Error, Event, Result, driver};

/// An event that the host completes, to hold commands back until then. See [`Queue::after`](crate::Queue::after).
///
/// If the last clone is dropped uncompleted, nothing hangs: OpenCL can't cancel a command, so those held back
/// run, and their events report an error.
#[derive(Clone, Debug)]
pub struct UserEvent(Arc<Owner>);

#[derive(Debug)]
struct Owner {
    event: Event,
    gate: Arc<Gate>,
    /// Held while completing, which the driver allows only once.
    completing: Mutex<()>,
}

impl UserEvent {
    /// An uncompleted event.
    pub fn new(ctx: &Context) -> Result<Self> {
        let raw = driver::Event::user(&ctx.0.raw)
            .map_err(|failure| Error::from(failure).during("creating a user event"))?;
        let gate: Arc<Gate> = Arc::default();
        let mut ticket = Ticket::of(raw, None);
        ticket.gates.push(gate.clone());
        let ticket = Arc::new(ticket);
        ctx.0.order.add_gate(ticket.clone());
        Ok(Self(Arc::new(Owner {
            event: Event::new(ctx, ticket),
            gate,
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
        if !self.0.gate.completed.load(Acquire) {
            self.0
                .open()
                .map_err(|error| error.during("completing a user event"))?;
            self.0.gate.completed.store(true, Release);
        }
        Ok(())
    }
}

impl Owner {
    fn open(&self) -> Result<()> {
        self.event
            .ticket
            .event
            .get()
            .map_or(Ok(()), driver::Event::complete)?;
        self.event.ctx.0.order.remove_gate(&self.event.ticket);
        Ok(())
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        if !self.gate.completed.load(Acquire) {
            // The driver is told of success: given a failed event, PoCL hangs or drops unrelated commands.
            self.gate.abandoned.store(true, Release);
            let _ = self.open().or_else(|_| self.open());
        }
    }
}
