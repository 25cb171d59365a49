//! Events.

use std::ffi::c_void;

use opencl3::event::{
    CL_COMPLETE, CL_EVENT_COMMAND_EXECUTION_STATUS, CL_PROFILING_COMMAND_END,
    CL_PROFILING_COMMAND_START, CL_RUNNING,
};

use super::gone::is_gone;
use super::handles::{Context, Event};
use super::table::{Failure, Result};

type Action = Box<dyn FnOnce() + Send>;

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

    /// As `wait`, but even a failure returns only after the command has ended. The command may be
    /// using borrowed memory.
    pub(super) fn outwait(&self) -> Result<()> {
        let outcome = self.wait();
        while outcome.is_err() && !self.has_ended() && self.wait().is_err() && !is_gone() {
            std::thread::yield_now();
        }
        outcome
    }

    /// An error if the command ended abnormally.
    pub(crate) fn is_complete(&self) -> Result<bool> {
        match self.status()? {
            code if code < 0 => Err(Failure {
                call: "the command",
                code,
            }),
            code => Ok(code == CL_COMPLETE),
        }
    }

    /// Whether the command is known to be over, well or badly.
    pub(crate) fn has_ended(&self) -> bool {
        self.status().is_ok_and(|code| code <= CL_COMPLETE)
    }

    pub(crate) fn is_running(&self) -> bool {
        self.status().is_ok_and(|code| code == CL_RUNNING)
    }

    fn status(&self) -> Result<i32> {
        // SAFETY: the event is live.
        unsafe {
            query!(clGetEventInfo(
                self.raw(),
                CL_EVENT_COMMAND_EXECUTION_STATUS
            ))
        }
    }

    /// When the command started, in nanoseconds on the device's clock.
    pub(crate) fn started(&self) -> Result<u64> {
        // SAFETY: the event is live.
        unsafe {
            query!(clGetEventProfilingInfo(
                self.raw(),
                CL_PROFILING_COMMAND_START
            ))
        }
    }

    pub(crate) fn ended(&self) -> Result<u64> {
        // SAFETY: the event is live.
        unsafe {
            query!(clGetEventProfilingInfo(
                self.raw(),
                CL_PROFILING_COMMAND_END
            ))
        }
    }

    /// Asks the driver to run `action` on one of its threads when the command ends. An action that
    /// blocks or calls OpenCL can deadlock.
    pub(crate) fn at_end(&self, action: Action) -> Result<()> {
        unsafe extern "C" fn run(_: *mut c_void, _: i32, data: *mut c_void) {
            // SAFETY: `data` is the box given up below, and the driver calls us once.
            let action = unsafe { Box::from_raw(data.cast::<Action>()) };
            action();
        }
        let data = Box::into_raw(Box::new(action));
        // SAFETY: the event is live, and `run` expects this `data`.
        let set = unsafe {
            call!(clSetEventCallback(
                self.raw(),
                CL_COMPLETE,
                Some(run),
                data.cast()
            ))
        };
        if set.is_err() {
            // SAFETY: the driver did not take the box, so it is still ours.
            drop(unsafe { Box::from_raw(data) });
        }
        set
    }
}
