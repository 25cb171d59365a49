//! The one error type.

use std::fmt;

use opencl3::error_codes as codes;

use crate::driver::{FORKED_CHILD, Failure, PROCESS_ENDING, WINDOWS_ON_X86};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What failed, in which kernel and parameter, with the numbers, and what to do about it.
///
/// `{:?}` prints the same text as `{}`, so `unwrap` and a `main` that returns this are readable.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    failure: Option<Failure>,
}

/// The class of an [`Error`], for programs that handle some of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No OpenCL library or driver is installed, or no device fits.
    NoDevice,
    /// A device could not compile a program.
    Build,
    /// A kernel as loaded differs from the one that the macro bound.
    SignatureMismatch,
    /// A work size that the kernel or the device can't take.
    WorkSize,
    /// A range, index or launch that reaches outside its memory, or breaks a declared bound.
    OutOfBounds,
    /// An object of another context.
    WrongContext,
    /// Memory that is mapped, or that overlaps where it must not.
    Conflict,
    /// More device, local or host memory than there is.
    OutOfMemory,
    /// Something that the device or the queue doesn't offer.
    Unsupported,
    /// Any other argument that makes no sense.
    InvalidInput,
    /// A wait for a [`UserEvent`](crate::UserEvent) that was dropped uncompleted, or the use of a
    /// context after [`Context::abandon`](crate::Context::abandon).
    Abandoned,
    /// A file that can't be read or written.
    Io,
    /// Any other failure that the driver reports.
    Driver,
}

impl Error {
    /// An error of your own, for a library that returns the same type as Focal does.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            failure: None,
        }))
    }

    #[cold]
    pub(crate) fn wrong_context(what: &str) -> Self {
        let message = format!(
            "{what} belongs to another context; make everything that works together from one \
             `Context`"
        );
        Self::new(ErrorKind::WrongContext, message)
    }

    /// Puts what was being done in front of the message.
    #[cold]
    #[must_use = "this returns the error"]
    pub fn during(mut self, action: impl fmt::Display) -> Self {
        self.0.message = format!("{action}: {}", self.0.message);
        self
    }

    /// Adds a line after the message.
    pub(crate) fn note(mut self, note: impl fmt::Display) -> Self {
        self.0.message = format!("{}\n{note}", self.0.message);
        self
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// OpenCL's error code, if the error came from the driver.
    pub fn code(&self) -> Option<i32> {
        self.0.failure.map(|failure| failure.code)
    }

    /// Whether this may be how the driver reports that a kernel has failed in the background.
    pub(crate) fn may_report_a_kernel(&self) -> bool {
        let Some(Failure { call, code }) = self.0.failure else {
            return false;
        };
        let invalid_codes = codes::CL_MAX_SIZE_RESTRICTION_EXCEEDED..=codes::CL_INVALID_VALUE;
        // NVIDIA's driver calls a queue invalid once one of its kernels has faulted.
        let is_about_the_queue = code == codes::CL_INVALID_COMMAND_QUEUE;
        let is_about_an_argument = invalid_codes.contains(&code) && !is_about_the_queue;
        let may_hear_of_it = match call {
            "the command" | "clGetEventInfo" | "clWaitForEvents" | "clFlush" | "clFinish" => true,
            _ => call.starts_with("clEnqueue") && !is_about_an_argument,
        };
        may_hear_of_it && self.0.kind == ErrorKind::Driver
    }
}

/// The error for one of the codes with which we refuse to call the driver.
fn refusal(code: i32) -> Option<Error> {
    let (kind, message) = match code {
        FORKED_CHILD => (
            ErrorKind::Unsupported,
            "OpenCL can't be used after `fork`, because the child has none of the driver's \
             threads; fork before the first OpenCL call, or run a new program",
        ),
        PROCESS_ENDING => (
            ErrorKind::Unsupported,
            "OpenCL can't be used while the process exits, because Windows has already ended the \
             driver's threads",
        ),
        WINDOWS_ON_X86 => (
            ErrorKind::NoDevice,
            "OpenCL can't be used from a 32-bit Windows program, because opencl3 lacks its calling \
             convention; build for x86_64 or aarch64",
        ),
        _ => return None,
    };
    Some(Error::new(kind, message))
}

impl From<Failure> for Error {
    #[cold]
    fn from(failure: Failure) -> Self {
        let Failure { call, code } = failure;
        if let Some(error) = refusal(code) {
            return error;
        }
        let (kind, meaning) = match code {
            codes::CL_MEM_OBJECT_ALLOCATION_FAILURE => {
                (ErrorKind::OutOfMemory, ": the device is out of memory")
            }
            codes::CL_INVALID_BUFFER_SIZE => (
                ErrorKind::OutOfMemory,
                ": it is too large for one allocation",
            ),
            codes::CL_OUT_OF_HOST_MEMORY => {
                (ErrorKind::OutOfMemory, ": the driver is out of host memory")
            }
            codes::CL_OUT_OF_RESOURCES => (
                ErrorKind::Driver,
                ": the device ran out of resources, or a kernel faulted",
            ),
            codes::CL_DEVICE_NOT_AVAILABLE => {
                (ErrorKind::NoDevice, ": another process may hold the device")
            }
            codes::DLOPEN_FUNCTION_NOT_AVAILABLE => {
                (ErrorKind::Unsupported, ": the driver must offer OpenCL 1.2")
            }
            _ => (ErrorKind::Driver, ""),
        };
        let message = format!(
            "{call} failed with {} ({code}){meaning}",
            codes::error_text(code)
        );
        Self(Box::new(Details {
            kind,
            message,
            failure: Some(failure),
        }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Returns an error of the named kind, with a formatted message.
macro_rules! refuse {
    ($kind:ident, $($message:tt)+) => {
        return Err($crate::base::error::Error::new(
            $crate::base::error::ErrorKind::$kind,
            format!($($message)+),
        ))
    };
}
pub(crate) use refuse;

#[cfg(test)]
mod tests {
    use super::{Error, Failure, codes};

    #[test]
    fn only_calls_that_run_or_watch_commands_may_report_a_kernel() {
        for (call, code, expected) in [
            ("clFinish", codes::CL_INVALID_COMMAND_QUEUE, true),
            ("clWaitForEvents", -9999, true),
            ("the command", codes::CL_INVALID_VALUE, true),
            ("clEnqueueReadBuffer", codes::CL_OUT_OF_RESOURCES, true),
            ("clEnqueueReadBuffer", codes::CL_INVALID_COMMAND_QUEUE, true),
            ("clEnqueueReadBuffer", codes::CL_INVALID_VALUE, false),
            ("clEnqueueFillImage", codes::CL_INVALID_OPERATION, false),
            ("clEnqueueFillBuffer", codes::CL_OUT_OF_HOST_MEMORY, false),
            ("clSetEventCallback", codes::CL_INVALID_OPERATION, false),
            ("clGetEventProfilingInfo", codes::CL_OUT_OF_RESOURCES, false),
            ("clCreateSubBuffer", codes::CL_OUT_OF_RESOURCES, false),
        ] {
            let error = Error::from(Failure { call, code });
            assert_eq!(error.may_report_a_kernel(), expected, "{error}");
        }
    }
}
