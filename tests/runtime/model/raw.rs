//! What other OpenCL code may do to the runtime's queues, through opencl3.

use std::ffi::c_void;
use std::mem::ManuallyDrop;

use focal_runtime::{Context, Queue, Result};
use opencl3::command_queue::CommandQueue;
use opencl3::event::{CL_COMPLETE, Event, create_user_event, set_user_event_status};

pub fn user_event(ctx: &Context) -> Event {
    Event::new(create_user_event(ctx.raw()).unwrap())
}

pub fn complete(user_event: &Event) {
    set_user_event_status(user_event.get(), CL_COMPLETE).unwrap();
}

/// Asks the driver, and flushes nothing.
pub fn is_complete(event: &Event) -> bool {
    event.command_execution_status().unwrap().0 == CL_COMPLETE
}

/// The driver's queue behind a `Queue`.
pub struct RawQueue {
    /// opencl3 would release a handle that it never retained, so this must not be dropped.
    handle: ManuallyDrop<CommandQueue>,
    _owner: Queue,
}

impl RawQueue {
    /// Gets the handle in the usual way, which tells the runtime that other code has it.
    pub fn shared(q: &Queue) -> Self {
        Self::new(q, q.raw())
    }

    /// Gets the handle from an event, so the runtime still takes the queue to be its own.
    pub fn hidden(q: &Queue) -> Result<Self> {
        let marker = q.marker()?;
        let event = ManuallyDrop::new(Event::new(marker.raw()?));
        Ok(Self::new(q, event.command_queue().unwrap()))
    }

    fn new(q: &Queue, handle: *mut c_void) -> Self {
        let dimensions = 3;
        Self {
            handle: ManuallyDrop::new(CommandQueue::new(handle, dimensions)),
            _owner: q.clone(),
        }
    }

    /// Makes the queue's later commands wait for `event`.
    pub fn hold_until(&self, event: &Event) {
        // SAFETY: the queue and the event are live.
        unsafe { self.handle.enqueue_barrier_with_wait_list(&[event.get()]) }.unwrap();
    }

    pub fn marker(&self) -> Event {
        // SAFETY: the queue is live.
        unsafe { self.handle.enqueue_marker_with_wait_list(&[]) }.unwrap()
    }
}
