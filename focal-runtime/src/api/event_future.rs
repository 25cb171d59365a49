//! Awaiting an event.

use std::pin::Pin;
use std::task::{self, Poll};

use opencl3::error_codes::{CL_OUT_OF_HOST_MEMORY, CL_OUT_OF_RESOURCES};

use super::event::Event;
use super::waking::{self, WakerSlot};
use crate::base::error::Result;
use crate::base::sync::lock;
use crate::driver;

/// These are failures of a driver that does have callbacks.
const RAN_OUT: [i32; 2] = [CL_OUT_OF_RESOURCES, CL_OUT_OF_HOST_MEMORY];

/// What `.await` makes of an [`Event`]. The driver wakes it, so it needs no particular executor.
///
/// If the driver refuses callbacks, the task is woken every millisecond to ask again.
#[derive(Debug)]
#[must_use = "a future does nothing until it is awaited"]
pub struct EventFuture {
    event: Event,
    waker: WakerSlot,
    callback: Callback,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Callback {
    NotAskedFor,
    Set,
    Refused,
}

impl IntoFuture for Event {
    type Output = Result<()>;
    type IntoFuture = EventFuture;

    fn into_future(self) -> EventFuture {
        EventFuture {
            event: self,
            waker: WakerSlot::default(),
            callback: Callback::NotAskedFor,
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
        // Dropping a waker runs the executor's code, so it happens outside the lock.
        let previous = lock(&self.waker).replace(waker);
        if self.callback == Callback::NotAskedFor {
            self.callback = self.ask_for_callback()?;
        }
        // If a waker was still in the slot, the slot is already on its way.
        if self.callback == Callback::Refused && previous.is_none() {
            let _ = waking::AFTER_A_PAUSE.sender()?.send(self.waker.clone());
        }
        // The command may have ended before the waker was in place. Oclgrind then never calls back.
        if self.event.is_complete()? {
            Poll::Ready(Ok(()))
        } else {
            Poll::Pending
        }
    }
}

impl EventFuture {
    fn ask_for_callback(&self) -> Result<Callback> {
        let slot = self.waker.clone();
        let waking_thread = waking::AT_ONCE.sender()?;
        let callback = Box::new(move || drop(waking_thread.send(slot)));
        self.event
            .ask("awaiting an event", |raw| match raw.at_end(callback) {
                Ok(()) => Ok(Callback::Set),
                Err(failure) if RAN_OUT.contains(&failure.code) => Err(failure),
                Err(_) => Ok(Callback::Refused),
            })
    }
}

impl Drop for EventFuture {
    fn drop(&mut self) {
        if !driver::is_gone() {
            // So that the task need not live until the command ends.
            let _waker = lock(&self.waker).take();
        }
    }
}
