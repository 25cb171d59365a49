//! Running one launch on the user's memory, and leaving that memory as it was.

use std::time::{Duration, Instant};

use focal_runtime::{AnyLaunch, Buffer, Error, ErrorKind, KernelOutput, Queue, Result};

use crate::candidate::{Rejection, Verdict};
use crate::compare::Contents;

/// Why a candidate's evaluation ends early.
pub(crate) enum Stop {
    /// The search goes on.
    Rejected(Rejection),
    /// The device no longer works after this candidate.
    DeviceLost(Error),
    /// No candidate would fare better.
    Mistake(Error),
}

impl Stop {
    pub(crate) fn rejected(verdict: Verdict, reason: impl std::fmt::Display) -> Self {
        Self::Rejected(Rejection::new(verdict, reason))
    }

    pub(crate) fn refused(error: Error) -> Self {
        Self::rejected(Verdict::Refused, error)
    }

    /// `verdict` holds unless the error is about a candidate's memory.
    fn strayed_or(verdict: Verdict, error: Error) -> Self {
        match error.kind() {
            ErrorKind::OutOfBounds => Self::rejected(Verdict::Strayed, error),
            _ => Self::rejected(verdict, error),
        }
    }
}

/// What a launch finds in the outputs that are compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Start {
    Given,
    Zeros,
}

/// The outputs of `launch` that are compared with the reference's.
pub(crate) fn compared(launch: &AnyLaunch, ignored: &[String]) -> Vec<KernelOutput> {
    let mut outputs = launch.outputs();
    outputs.retain(|output| !ignored.iter().any(|name| name == output.name()));
    outputs
}

pub(crate) struct Bench<'a> {
    /// The tuner's own queue, which profiles.
    q: Queue,
    ignored: &'a [String],
}

impl<'a> Bench<'a> {
    /// It works on the device of `users_queue`, once that is idle.
    pub(crate) fn new(users_queue: &Queue, ignored: &'a [String]) -> Result<Self> {
        // A fault of the user's own launches must not be put down to a candidate.
        users_queue.finish()?;
        let device = users_queue.device();
        let builder = Queue::builder(users_queue.context()).device(device);
        Ok(Self {
            q: builder.profiling(device.supports_profiling()).build()?,
            ignored,
        })
    }

    /// What the compared outputs hold now.
    pub(crate) fn read(&self, launch: &AnyLaunch) -> Result<Vec<Contents>, Stop> {
        let read = |output: &KernelOutput| Contents::read(&self.q, output).map_err(Stop::refused);
        compared(launch, self.ignored).iter().map(read).collect()
    }

    pub(crate) fn time(&self, launch: &AnyLaunch) -> Result<Duration, Stop> {
        self.restoring(launch, || self.run(launch))
    }

    /// Runs the launch, and calls `look` while the outputs hold its result.
    pub(crate) fn inspect<T>(
        &self,
        launch: &AnyLaunch,
        start: Start,
        look: impl FnOnce() -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        self.restoring(launch, || {
            if start == Start::Zeros {
                self.write_zeros(launch).map_err(Stop::refused)?;
            }
            self.run(launch)?;
            look()
        })
    }

    fn restoring<T>(
        &self,
        launch: &AnyLaunch,
        work: impl FnOnce() -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let q = &self.q;
        let outputs = launch.outputs();
        let saved: Result<Vec<Buffer<u8>>> = outputs.iter().map(|it| it.duplicate(q)).collect();
        // A driver may take the copies' memory only now, and fail.
        let saved = saved
            .and_then(|saved| q.finish().map(|()| saved))
            .map_err(|error| Stop::refused(error.during("saving the outputs")))?;

        let outcome = work();

        std::iter::zip(&outputs, &saved)
            .try_for_each(|(output, saved)| output.copy_from(q, saved).map(drop))
            .and_then(|()| q.finish())
            .map_err(|error| Stop::DeviceLost(error.during("restoring the outputs")))?;
        outcome
    }

    fn write_zeros(&self, launch: &AnyLaunch) -> Result<()> {
        for output in compared(launch, self.ignored) {
            output.copy_from(&self.q, &Buffer::zeroed(&self.q, output.size())?)?;
        }
        Ok(())
    }

    /// A device with no clock is timed by the host's, which is right if the queue is idle.
    fn run(&self, launch: &AnyLaunch) -> Result<Duration, Stop> {
        let start = Instant::now();
        let event = launch
            .launch(&self.q)
            .map_err(|error| Stop::strayed_or(Verdict::Refused, error))?;
        let time = if self.q.device().supports_profiling() {
            event.duration()
        } else {
            event.wait().map(|()| start.elapsed())
        };
        time.map_err(|error| Stop::strayed_or(Verdict::Crashed, error))
    }
}
