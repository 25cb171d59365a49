//! Starting a queue's commands, and waiting for them.

use super::enqueue::Enqueue;
use super::handles::{Event, Queue};
use super::table::Result;

impl Queue {
    pub(crate) fn flush(&self) -> Result<()> {
        // SAFETY: the queue is live.
        unsafe { call!(clFlush(self.raw())) }
    }

    /// An event that ends after all the commands so far.
    pub(super) fn marker(&self) -> Result<Option<Event>> {
        let with_event = Enqueue {
            want_event: true,
            ..Enqueue::plain(self)
        };
        with_event.marker()
    }

    pub(crate) fn finish(&self) -> Result<()> {
        if self.shared.workarounds().block_on_event {
            return self.marker()?.map_or(Ok(()), |marker| marker.wait());
        }
        // SAFETY: the queue is live.
        unsafe { call!(clFinish(self.raw())) }
    }
}
