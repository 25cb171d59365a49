//! Starting a queue's commands, and waiting for them.

use super::enqueue::Enqueue;
use super::handles::Queue;
use super::table::Result;

impl Queue {
    pub(crate) fn flush(&self) -> Result<()> {
        // SAFETY: the queue is live.
        unsafe { call!(clFlush(self.raw())) }
    }

    pub(crate) fn finish(&self) -> Result<()> {
        if self.shared.workarounds().block_on_event {
            let waited = Enqueue::plain(self).blocking(|marker, _| marker.marker());
            return waited.map(drop);
        }
        // SAFETY: the queue is live.
        unsafe { call!(clFinish(self.raw())) }
    }
}
