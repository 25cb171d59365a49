//! The threads that wake tasks.
//!
//! Waking may poll or drop a task, and so call the driver. That would deadlock in its callback.

use std::iter;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::task::Waker;
use std::thread;
use std::time::Duration;

use crate::base::error::{Result, refuse};
use crate::base::sync::lock;

/// Holds a task's waker until the task is woken or no longer waits.
pub(super) type WakerSlot = Arc<Mutex<Option<Waker>>>;

/// Serves the driver's callbacks.
pub(super) static AT_ONCE: WakingThread = WakingThread::new(Duration::ZERO);

/// Serves the tasks that must ask again and again, because the driver has no callbacks.
pub(super) static AFTER_A_PAUSE: WakingThread = WakingThread::new(Duration::from_millis(1));

/// A thread that starts when it is first needed.
pub(super) struct WakingThread {
    pause: Duration,
    sender: Mutex<Option<Sender<WakerSlot>>>,
}

impl WakingThread {
    const fn new(pause: Duration) -> Self {
        Self {
            pause,
            sender: Mutex::new(None),
        }
    }

    /// Where to send the slots whose tasks are to be woken.
    pub(super) fn sender(&self) -> Result<Sender<WakerSlot>> {
        let mut sender = lock(&self.sender);
        if let Some(sender) = &*sender {
            return Ok(sender.clone());
        }
        let (new_sender, slots) = mpsc::channel();
        let pause = self.pause;
        let wake_each = move || {
            for first in &slots {
                thread::sleep(pause);
                // A task that is woken may send its slot again. That one waits for the next round.
                let due: Vec<WakerSlot> = iter::once(first).chain(slots.try_iter()).collect();
                due.iter().for_each(wake);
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
}

fn wake(slot: &WakerSlot) {
    let waker = lock(slot).take();
    if let Some(waker) = waker {
        // One executor's panic must not leave the tasks of the others asleep.
        let _ = std::panic::catch_unwind(|| waker.wake());
    }
}
