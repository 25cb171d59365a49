//! Events.

use std::ffi::c_void;
use std::sync::{Arc, Mutex};
use std::task::Waker;

use opencl3::event::{
    CL_COMPLETE, CL_EVENT_COMMAND_EXECUTION_STATUS, CL_PROFILING_COMMAND_END, CL_PROFILING_COMMAND_START,
};

use super::{Context, Event, Failure, Result};
use crate::sync::lock;

impl Event {
    pub(crate) fn user(context: &Context) -> Result<Self> {
        // SAFETY: the context is live.
        unsafe { create!(clCreateUserEvent(context.raw())) }.map(Self)
    }

    pub(crate) fn complete(&self) -> Result<()> {
        // SAFETY: the event is live.
        unsafe { call!(clSetUserEventStatus(self.raw(), CL_COMPLETE)) }
    }

    pub(crate) fn wait(&self) -> Result<()> {
        let raw = self.raw();
        // SAFETY: a list of one live event.
        unsafe { call!(clWaitForEvents(1, &raw const raw)) }
    }

    /// An error if the command ended abnormally.
    pub(crate) fn is_complete(&self) -> Result<bool> {
        match self.status()? {
            code if code < 0 => Err(Failure { call: "the command", code }),
            code => Ok(code == CL_COMPLETE),
        }
    }

    /// Whether the command is known to be over, well or badly.
    pub(crate) fn has_ended(&self) -> bool {
        self.status().is_ok_and(|code| code <= CL_COMPLETE)
    }

    fn status(&self) -> Result<i32> {
        // SAFETY: the event is live.
        unsafe { query!(clGetEventInfo(self.raw(), CL_EVENT_COMMAND_EXECUTION_STATUS)) }
    }

    /// When the command started, in nanoseconds on the device's clock.
    pub(crate) fn started(&self) -> Result<u64> {
        // SAFETY: the event is live.
        unsafe { query!(clGetEventProfilingInfo(self.raw(), CL_PROFILING_COMMAND_START)) }
    }

    pub(crate) fn ended(&self) -> Result<u64> {
        // SAFETY: the event is live.
        unsafe { query!(clGetEventProfilingInfo(self.raw(), CL_PROFILING_COMMAND_END)) }
    }

    /// Has the driver wake whatever is in `waker` when the command ends.
    pub(crate) fn wake_at_end(&self, waker: Arc<Mutex<Option<Waker>>>) -> Result<()> {
        unsafe extern "C" fn wake(_: *mut c_void, _: i32, data: *mut c_void) {
            // SAFETY: `data` is the reference given up below, and the driver calls us once.
            let slot = unsafe { Arc::from_raw(data.cast::<Mutex<Option<Waker>>>()) };
            let waker = lock(&slot).take();
            if let Some(waker) = waker {
                waker.wake();
            }
        }
        let data = Arc::into_raw(waker);
        // SAFETY: the event is live, and `wake` expects this `data`.
        let set =
            unsafe { call!(clSetEventCallback(self.raw(), CL_COMPLETE, Some(wake), data.cast_mut().cast())) };
        if set.is_err() {
            // SAFETY: the driver did not take the reference, so it is still ours.
            drop(unsafe { Arc::from_raw(data) });
        }
        set
    }
}
