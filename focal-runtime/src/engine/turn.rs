//! Waiting for other threads' blocking commands, and for a backlog.

use std::sync::{Arc, PoisonError};

use super::request::Request;
use super::shared::Engine;
use super::state::State;
use crate::base::sync::unique_id;
use crate::order::{Lane, Span};
use crate::timeline::{Ticket, Use};

/// Why a command can't go yet.
pub(super) enum Obstacle {
    /// Another thread's blocking command. This command now waits in line for it.
    Claim,
    /// Too much is in flight until this command has ended.
    Backlog(Arc<Ticket>),
}

/// A command's place in line, and then its claim if it blocks. Dropping it gives both up.
pub(super) struct Turn<'a> {
    engine: &'a Engine,
    number: Option<u64>,
}

/// All that a command needs: its memory, and perhaps something of its queue.
#[inline]
fn spans<'a, Uses>(
    state: &State,
    uses: Uses,
    of_queue: Option<Span>,
) -> impl Iterator<Item = Span> + Clone + use<'a, Uses>
where
    Uses: Iterator<Item = Use<'a>> + Clone,
{
    let whole_blocks = state.schedule.orders_whole_blocks();
    uses.map(move |used| Span::of(&used, whole_blocks))
        .chain(of_queue)
}

impl<'a> Turn<'a> {
    #[inline]
    pub(super) fn new(engine: &'a Engine) -> Self {
        Self {
            engine,
            number: None,
        }
    }

    fn number(&mut self) -> u64 {
        *self.number.get_or_insert_with(unique_id)
    }

    /// Puts the command in line if a claim is in its way, and returns whether it did.
    pub(super) fn line_up_if_delayed(
        &mut self,
        state: &mut State,
        request: &Request<'_>,
        of_queue: Option<Span>,
    ) -> bool {
        if state.schedule.claims.is_empty() {
            return false;
        }
        let number = self.number();
        let needed = spans(state, request.ordered_uses(), of_queue);
        let claims = &mut state.schedule.claims;
        let is_delayed = needed.clone().any(|span| claims.delays(number, &span));
        if is_delayed {
            claims.line_up(number, needed);
            self.wake_others(state);
        }
        is_delayed
    }

    /// Takes the claim of a blocking command on `lane`.
    #[inline]
    pub(super) fn start<'b>(
        &mut self,
        state: &mut State,
        lane: Lane,
        uses: impl Iterator<Item = Use<'b>> + Clone,
    ) {
        let needed = spans(state, uses, Some(Span::blocking_on(lane)));
        state.schedule.claims.start(self.number(), needed);
        self.wake_others(state);
    }

    /// As dropping it, for a caller who has the lock.
    #[inline]
    pub(super) fn end(&mut self, state: &mut State) {
        if let Some(number) = self.number.take() {
            state.schedule.claims.remove(number);
            self.wake_others(state);
        }
    }

    fn wake_others(&self, state: &State) {
        if state.sleepers > 0 {
            self.engine.claims_changed.notify_all();
        }
    }

    /// Waits until the command is worth trying again.
    #[cold]
    pub(super) fn wait_for(&mut self, obstacle: Obstacle) {
        if let Obstacle::Backlog(ticket) = obstacle {
            return self.engine.wait_for_backlog(&ticket);
        }
        let number = self.number();
        let mut state = self.engine.state();
        state.sleepers += 1;
        while state.schedule.claims.still_delays(number) {
            state = self
                .engine
                .claims_changed
                .wait(state)
                .unwrap_or_else(PoisonError::into_inner);
        }
        state.sleepers -= 1;
    }
}

impl Drop for Turn<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.number.is_some() {
            self.end(&mut self.engine.state());
        }
    }
}
