//! Awaiting an event.

use std::pin::Pin;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::task::{self, Poll, Waker};
use std::thread;

use super::event::Event;
use crate::base::error::{Result, refuse};
use crate::base::sync::lock;

/// What `.await` makes of an [`Event`]. The driver wakes it, so it needs no particular executor.
#[derive(Debug)]
#[must_use = "a future does nothing until it is awaited"]
pub struct EventFuture {
    event: Event,
    /// Shared with the driver's callback, once there is one.
    waker: Option<WakerSlot>,
}

type WakerSlot = Arc<Mutex<Option<Waker>>>;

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
        let waker = task.waker().clone();
        match &self.waker {
            Some(slot) => {
                // Dropping a waker runs the executor's code, so it happens outside the lock.
                let previous = lock(slot).replace(waker);
                drop(previous);
            }
            None => self.waker = Some(wake_at_end(&self.event, waker)?),
        }
        // The command may have ended before the waker was in place. Oclgrind then never calls back.
        if self.event.is_complete()? {
            Poll::Ready(Ok(()))
        } else {
            Poll::Pending
        }
    }
}

/// When the event ends, the waker that is then in the returned slot is woken.
fn wake_at_end(event: &Event, waker: Waker) -> Result<WakerSlot> {
    let slot: WakerSlot = Arc::new(Mutex::new(Some(waker)));
    let callbacks_slot = slot.clone();
    let waking_thread = waking_thread()?;
    let callback = move || {
        let waker = lock(&callbacks_slot).take();
        if let Some(waker) = waker {
            let _ = waking_thread.send(waker);
        }
    };
    event.ask("awaiting an event", |raw| raw.at_end(Box::new(callback)))?;
    Ok(slot)
}

/// The process's one thread that wakes tasks.
///
/// Waking may poll or drop a task, and so call the driver. That would deadlock in its callback.
fn waking_thread() -> Result<Sender<Waker>> {
    static SENDER: Mutex<Option<Sender<Waker>>> = Mutex::new(None);
    let mut sender = lock(&SENDER);
    if let Some(sender) = &*sender {
        return Ok(sender.clone());
    }
    let (new_sender, wakers) = mpsc::channel::<Waker>();
    let wake_each = move || {
        for waker in wakers {
            // One executor's panic must not leave the tasks of the others asleep.
            let _ = std::panic::catch_unwind(|| waker.wake());
        }
    };
    let thread = thread::Builder::new().name("focal-waker".to_owned());
    if let Err(error) = thread.spawn(wake_each) {
        refuse!(
            OutOfMemory,
            "awaiting an event needs a thread, which could not start: {error}"
        );
    }
    Ok(sender.insert(new_sender).clone())
}

impl Drop for EventFuture {
    fn drop(&mut self) {
        // So that the task need not live until the command ends.
        let _waker = self.waker.as_ref().and_then(|slot| lock(slot).take());
    }
}
