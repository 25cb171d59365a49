//! The driver calls that make up one command, run one after another.

use super::deferred::Kept;
use crate::Result;
use crate::driver::{self, Enqueue, WaitList};
use crate::queue::QueueCore;

/// The events of a command's last step and, if there were several, its first.
#[derive(Debug, Default)]
pub(crate) struct Events {
    pub(crate) first: Option<driver::Event>,
    pub(crate) last: Option<driver::Event>,
}

pub(crate) struct Steps<'a> {
    queue: &'a QueueCore,
    /// What the first step waits for.
    waits: Option<&'a WaitList<'a>>,
    want_events: bool,
    events: Events,
    /// Present if the driver may put the command off: a place for what must live until it has run.
    pub(crate) kept: Option<Kept>,
}

impl<'a> Steps<'a> {
    #[inline]
    pub(super) fn new(
        queue: &'a QueueCore,
        waits: Option<&'a WaitList<'a>>,
        want_events: bool,
    ) -> Self {
        Self {
            queue,
            waits,
            want_events,
            events: Events::default(),
            kept: None,
        }
    }

    pub(crate) fn has_waits(&self) -> bool {
        self.waits.is_some()
    }

    #[inline]
    pub(crate) fn run(
        &mut self,
        step: impl FnOnce(Enqueue<'_>) -> driver::Result<Option<driver::Event>>,
    ) -> Result<()> {
        let to = Enqueue {
            queue: &self.queue.raw,
            waits: self.waits.take(),
            want_event: self.want_events,
        };
        let event = match &self.events.last {
            Some(previous) if self.queue.out_of_order => step(Enqueue {
                waits: Some(&[previous].into_iter().collect()),
                ..to
            }),
            _ => step(to),
        }?;
        let previous = std::mem::replace(&mut self.events.last, event);
        if self.events.first.is_none() {
            self.events.first = previous;
        }
        Ok(())
    }

    /// Waits for what the first step would, without being a step. Only for blocking commands.
    pub(crate) fn catch_up(&mut self) -> Result<()> {
        let to = Enqueue {
            queue: &self.queue.raw,
            waits: self.waits.take(),
            want_event: true,
        };
        Ok(to.marker()?.map_or(Ok(()), |event| event.wait())?)
    }

    /// Waits for the steps so far. Only for blocking commands.
    pub(crate) fn wait(&self) -> Result<()> {
        Ok(self
            .events
            .last
            .as_ref()
            .map_or_else(|| self.queue.raw.finish(), driver::Event::wait)?)
    }

    /// Ends the command, whether or not its steps all went through. One of no steps still needs an event.
    #[inline]
    pub(super) fn end(mut self, mut outcome: Result<()>) -> (Events, Result<()>) {
        if outcome.is_ok() && self.want_events && self.events.last.is_none() {
            outcome = self.run(|to| to.marker());
        }
        (self.events, outcome)
    }
}
