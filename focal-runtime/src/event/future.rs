//! Awaiting an event.

use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{self, Poll, Waker};

use crate::sync::lock;
use crate::{Event, Result};

/// What `.await` makes of an [`Event`]. The driver wakes it, so it needs no particular executor.
#[derive(Debug)]
#[must_use = "a future does nothing until it is awaited"]
pub struct EventFuture {
    event: Event,
    /// Shared with the driver's callback, once there is one.
    waker: Option<Arc<Mutex<Option<Waker>>>>,
}

impl IntoFuture for Event {
    type Output = Result<()>;
    type IntoFuture = EventFuture;

    fn into_future(self) -> EventFuture {
        EventFuture { event: self, waker: None }
    }
}

impl IntoFuture for &Event {
    type Output = Result<()>;
    type IntoFuture = EventFuture;

    fn into_future(self) -> EventFuture {
        self.clone().into_future()
    }
}

impl Future for EventFuture {
    type Output = Result<()>;

    fn poll(mut self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Result<()>> {
        if self.event.is_complete()? {
            return Poll::Ready(Ok(()));
        }
        let waker = Some(task.waker().clone());
        if let Some(slot) = &self.waker {
            let _previous = std::mem::replace(&mut *lock(slot), waker);
        } else {
            let slot = Arc::new(Mutex::new(waker));
            self.event.with_driver("awaiting an event", |event| event.wake_at_end(slot.clone()))?;
            self.waker = Some(slot);
        }
        // The command may have ended before the waker was in place, and Oclgrind then never calls back.
        if self.event.is_complete()? { Poll::Ready(Ok(())) } else { Poll::Pending }
    }
}

impl Drop for EventFuture {
    fn drop(&mut self) {
        // Otherwise the driver's thread could end up dropping the task, and a context with it.
        let _waker = self.waker.as_ref().and_then(|slot| lock(slot).take());
    }
}
