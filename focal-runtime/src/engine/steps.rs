//! The driver calls that make up one command. They run one after another.

use std::sync::Arc;

use crate::base::error::Result;
use crate::device::DeviceContext;
use crate::driver::{self, Enqueue, Mem, WaitList};
use crate::timeline::{DeviceQueue, Events, Ticket};

pub(super) struct Steps<'a> {
    pub(super) context: &'a DeviceContext,
    pub(super) queue: &'a DeviceQueue,
    /// What the next step waits for. Only the first has anything here.
    waits: &'a [Arc<Ticket>],
    want_events: bool,
    events: Events,
    scratch_bytes: usize,
}

/// What the steps of a command have left.
pub(super) struct Enqueued {
    pub(super) events: Events,
    /// The size of the temporary buffers, which the driver keeps until the command has run.
    pub(super) scratch_bytes: usize,
    pub(super) outcome: Result<()>,
}

impl<'a> Steps<'a> {
    #[inline]
    pub(super) fn new(
        context: &'a DeviceContext,
        queue: &'a DeviceQueue,
        waits: &'a [Arc<Ticket>],
        want_events: bool,
    ) -> Self {
        Self {
            context,
            queue,
            waits,
            want_events,
            events: Events::default(),
            scratch_bytes: 0,
        }
    }

    pub(super) fn has_waits(&self) -> bool {
        !self.waits.is_empty()
    }

    fn take_wait_list(&mut self) -> Option<WaitList<'a>> {
        let waits = std::mem::take(&mut self.waits);
        (!waits.is_empty()).then(|| {
            waits
                .iter()
                .filter_map(|ticket| ticket.event.get())
                .collect()
        })
    }

    #[inline]
    pub(super) fn run(
        &mut self,
        step: impl FnOnce(Enqueue<'_>) -> driver::Result<Option<driver::Event>>,
    ) -> Result<()> {
        let mut waits = self.take_wait_list();
        if let Some(previous) = self
            .events
            .last
            .as_ref()
            .filter(|_| !self.queue.lane.in_order)
        {
            waits = Some(WaitList::from_iter([previous]));
        }
        let event = step(Enqueue {
            queue: &self.queue.raw,
            waits: waits.as_ref(),
            want_event: self.want_events,
        })?;
        drop(waits);
        let previous = std::mem::replace(&mut self.events.last, event);
        if self.events.first.is_none() {
            self.events.first = previous;
        }
        Ok(())
    }

    /// A temporary buffer for this command.
    pub(super) fn scratch(&mut self, size: usize) -> Result<Mem> {
        self.scratch_bytes += size;
        Ok(self.context.raw.buffer(size)?)
    }

    /// As `scratch`, with a copy of `data` in it.
    pub(super) fn scratch_holding(&mut self, data: &[u8]) -> Result<Mem> {
        self.scratch_bytes += data.len();
        Ok(self.context.raw.buffer_holding(data)?)
    }

    /// Waits for all that the first step would wait for. Only a blocking command may call this.
    pub(super) fn catch_up(&mut self) -> Result<()> {
        let waits = self.take_wait_list();
        let to = Enqueue {
            queue: &self.queue.raw,
            waits: waits.as_ref(),
            want_event: true,
        };
        if let Some(marker) = to.marker()? {
            marker.wait()?;
        }
        Ok(())
    }

    /// Waits for the steps so far. Only a blocking command may call this.
    pub(super) fn wait(&self) -> Result<()> {
        match &self.events.last {
            Some(last) => Ok(last.wait()?),
            None => Ok(self.queue.raw.finish()?),
        }
    }

    /// Ends the command, whether or not all its steps went through.
    #[inline]
    pub(super) fn end(mut self, mut outcome: Result<()>) -> Enqueued {
        // A command of no steps, such as an empty launch, may still need an event.
        if outcome.is_ok() && self.want_events && self.events.last.is_none() {
            outcome = self.run(|to| to.marker());
        }
        Enqueued {
            events: self.events,
            scratch_bytes: self.scratch_bytes,
            outcome,
        }
    }
}
