//! Running one launch on the user's memory, and leaving that memory as it was.

use std::time::{Duration, Instant};

use focal_runtime::{AnyLaunch, Buffer, Error, ErrorKind, KernelOutput, Queue, Result};

use crate::candidate::{Rejection, Verdict};
use crate::compare::Contents;

/// Why a candidate's evaluation ends early.
pub(crate) enum Stop {
    /// The launch didn't begin. The search goes on.
    Refused(Error),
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
}

pub(crate) struct Bench<'a> {
    /// The tuner's own queue, which profiles.
    q: Queue,
    ignored: &'a [String],
    /// Whether each launch finds zeros in the outputs that are compared.
    pub(crate) starts_from_zeros: bool,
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
            starts_from_zeros: false,
        })
    }

    fn compared(&self, launch: &AnyLaunch) -> Vec<KernelOutput> {
        let mut outputs = launch.outputs();
        outputs.retain(|output| !self.ignored.iter().any(|name| name == output.name()));
        outputs
    }

    /// What the compared outputs hold now.
    pub(crate) fn read(&self, launch: &AnyLaunch) -> Result<Vec<Contents>, Stop> {
        let read = |output: &KernelOutput| Contents::read(&self.q, output).map_err(Stop::Refused);
        self.compared(launch).iter().map(read).collect()
    }

    pub(crate) fn time(&self, launch: &AnyLaunch) -> Result<Duration, Stop> {
        self.restoring(launch, || self.run(launch))
    }

    /// What the compared outputs hold after the launch.
    pub(crate) fn result(&self, launch: &AnyLaunch) -> Result<Vec<Contents>, Stop> {
        self.restoring(launch, || self.run(launch).and_then(|_| self.read(launch)))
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
            .map_err(|error| Stop::Refused(error.during("saving the outputs")))?;

        let zeroed = self.write_zeros(launch);
        let outcome = zeroed.map_err(Stop::Refused).and_then(|()| work());

        std::iter::zip(&outputs, &saved)
            .try_for_each(|(output, saved)| output.copy_from(q, saved).map(drop))
            .and_then(|()| q.finish())
            .map_err(|error| Stop::DeviceLost(error.during("restoring the outputs")))?;
        outcome
    }

    fn write_zeros(&self, launch: &AnyLaunch) -> Result<()> {
        if self.starts_from_zeros {
            for output in self.compared(launch) {
                output.copy_from(&self.q, &Buffer::zeroed(&self.q, output.size())?)?;
            }
            self.q.finish()?;
        }
        Ok(())
    }

    /// The queue is idle. A device with no clock is timed by the host's.
    fn run(&self, launch: &AnyLaunch) -> Result<Duration, Stop> {
        let start = Instant::now();
        let event = launch.launch(&self.q).map_err(Stop::Refused)?;
        let time = if self.q.device().supports_profiling() {
            event.duration()
        } else {
            event.wait().map(|()| start.elapsed())
        };
        time.map_err(|error| match error.kind() {
            ErrorKind::OutOfBounds => Stop::rejected(Verdict::Strayed, error),
            _ => Stop::rejected(Verdict::Crashed, error),
        })
    }
}

/// The lower median of at least one time.
pub(crate) fn median(times: &[Duration]) -> Duration {
    let mut sorted = times.to_vec();
    sorted.sort_unstable();
    sorted[(sorted.len() - 1) / 2]
}
