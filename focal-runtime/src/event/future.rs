//! Awaiting an event.

use std::pin::Pin;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::task::{self, Poll, Waker};
use std::thread;

use crate::error::refuse;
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
        EventFuture {
            event: self,
            waker: None,
        }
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
            let (wakers, shared) = (waking_thread()?, slot.clone());
            let wake = move || {
                lock(&shared)
                    .take()
                    .into_iter()
                    .for_each(|waker| drop(wakers.send(waker)))
            };
            self.event
                .with_driver("awaiting an event", |event| event.at_end(Box::new(wake)))?;
            self.waker = Some(slot);
        }
        // The command may have ended before the waker was in place, and Oclgrind then never calls back.
        if self.event.is_complete()? {
            Poll::Ready(Ok(()))
        } else {
            Poll::Pending
        }
    }
}

/// Waking may poll or drop a task, and so call the driver, which deadlocks within the driver's own callback.
fn waking_thread() -> Result<Sender<Waker>> {
    static SENDER: Mutex<Option<Sender<Waker>>> = Mutex::new(None);
    let mut sender = lock(&SENDER);
    if let Some(sender) = &*sender {
        return Ok(sender.clone());
    }
    let (new, wakers) = mpsc::channel::<Waker>();
    // One executor's panic must not leave the others' tasks asleep.
    let wake = |waker: Waker| drop(std::panic::catch_unwind(|| waker.wake()));
    match thread::Builder::new()
        .name("focal-waker".to_owned())
        .spawn(move || wakers.into_iter().for_each(wake))
    {
        Ok(_) => Ok(sender.insert(new).clone()),
        Err(error) => {
            refuse!(
                OutOfMemory,
                "awaiting an event needs a thread, which could not start: {error}"
            )
        }
    }
}

impl Drop for EventFuture {
    fn drop(&mut self) {
        // So that the task need not live until the command ends.
        let _waker = self.waker.as_ref().and_then(|slot| lock(slot).take());
    }
}
