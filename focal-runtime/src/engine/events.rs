//! Asking about commands, and opening and closing gates.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::shared::Engine;
use crate::base::error::{Result, refuse};
use crate::driver;
use crate::order::Issued;
use crate::timeline::{Origin, Outcome, Ticket, check_user_events};

impl Engine {
    /// Gives the ticket an event if it has none, and runs `ask` on that. `action` is for errors.
    pub(crate) fn ask<T>(
        &self,
        ticket: &Ticket,
        action: &str,
        ask: impl FnOnce(&driver::Event) -> driver::Result<T>,
    ) -> Result<T> {
        let attempt = || {
            let answer = ask(self.event_of(ticket)?)?;
            self.keep_trace_current();
            check_user_events(&ticket.user_events)?;
            Ok(answer)
        };
        attempt().map_err(|error| self.explain(error).during(action))
    }

    fn event_of<'a>(&self, ticket: &'a Ticket) -> Result<&'a driver::Event> {
        self.check_usable()?;
        ticket.is_used.store(true, Relaxed);
        if ticket.event.get().is_none() {
            self.state().seal()?;
        }
        match ticket.event.get() {
            Some(event) => Ok(event),
            None => refuse!(Driver, "the driver returned no event"),
        }
    }

    pub(crate) fn wait(&self, ticket: &Ticket) -> Result<()> {
        self.ask(ticket, "waiting for an event", driver::Event::wait)?;
        self.report_faults_before(ticket)
    }

    /// A new user event, which tells `outcome` to all that wait for it.
    pub(crate) fn new_user_event(&self, outcome: Arc<Outcome>) -> Result<Arc<Ticket>> {
        let event = driver::Event::user(&self.context.raw)?;
        let mut ticket = Ticket::gate(self.context.id, Origin::User, event);
        ticket.user_events.push(outcome);
        let ticket = Arc::new(ticket);
        self.add_gate(&ticket)?;
        Ok(ticket)
    }

    /// Lets the commands behind one of our user events run. The driver allows this only once.
    pub(crate) fn complete_user_event(&self, ticket: &Arc<Ticket>) -> Result<()> {
        if let Some(event) = ticket.event.get() {
            event.complete()?;
        }
        self.state().schedule.gates.remove(ticket);
        Ok(())
    }

    pub(crate) fn adopt_event(
        &self,
        event: driver::Event,
        is_user_event: bool,
    ) -> Result<Arc<Ticket>> {
        let origin = if is_user_event {
            Origin::ForeignUser
        } else {
            Origin::ForeignCommand
        };
        let ticket = Arc::new(Ticket::gate(self.context.id, origin, event));
        if !ticket.has_ended() {
            self.add_gate(&ticket)?;
        }
        Ok(ticket)
    }

    fn add_gate(&self, ticket: &Arc<Ticket>) -> Result<()> {
        let mut state = self.state();
        state.start_tracking()?;
        state.schedule.add_gate(ticket.clone());
        Ok(())
    }

    /// Whether a gate whose origin `counts` is open.
    pub(super) fn has_open_gate(&self, counts: impl Fn(&Origin) -> bool) -> bool {
        let state = self.state();
        let mut gates = state.schedule.gates.iter();
        gates.any(|gate| counts(&gate.origin) && !gate.has_ended())
    }
}
