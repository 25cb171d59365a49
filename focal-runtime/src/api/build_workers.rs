//! Building programs in other processes.

use super::context::Context;
use crate::program::{are_workers_enabled, enable_workers};

/// Lets Focal start this program again, to run the driver's compiler in several processes.
///
/// Call it first in `main`. A worker gets the same arguments, and runs `main` up to this call,
/// which never returns there. Workers start only for a search of `focal-tuner`, or while you hold
/// a [`BuildWorkers`].
pub fn enable_build_workers() {
    enable_workers();
}

/// While this lives, each thread that builds a program of the context has a worker process do it.
///
/// Some drivers build only one program at a time in a process. A compiler that crashes in a worker,
/// or takes over 10 minutes there, gives an [`ErrorKind::Build`](crate::ErrorKind::Build). If no
/// worker starts, the thread builds the program itself, and `tracing` gets a warning in the end.
#[derive(Debug)]
#[must_use = "the workers end when this is dropped"]
pub struct BuildWorkers {
    ctx: Context,
}

impl BuildWorkers {
    /// None unless the program has called [`enable_build_workers`].
    pub fn new(ctx: &Context) -> Option<Self> {
        are_workers_enabled().then(|| {
            ctx.engine().programs.hold_workers();
            Self { ctx: ctx.clone() }
        })
    }
}

impl Drop for BuildWorkers {
    fn drop(&mut self) {
        if let Some(error) = self.ctx.engine().programs.release_workers() {
            tracing::warn!(%error, "a worker didn't start, so programs were built in this process");
        }
    }
}
