//! All that the handles of one context share.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use super::kept::KeptKernels;
use super::orphans::Orphans;
use super::staging::Staging;
use super::state::State;
use crate::base::error::{Error, Result, refuse};
use crate::base::sync::lock;
use crate::device::DeviceContext;
use crate::driver;
use crate::profile::Recorder;
use crate::program::Programs;
use crate::storage::Pool;
use crate::timeline::DeviceQueue;

/// The fields are dropped in this order, so the driver's context goes last.
pub(crate) struct Engine {
    pub(super) is_abandoned: AtomicBool,
    /// Whether a guarded kernel has ever been launched.
    pub(super) has_guards: AtomicBool,
    /// The context's lock. It gives the commands their order.
    pub(super) state: Mutex<State>,
    /// Signalled when a claim ends, or the line for claims changes.
    pub(super) claims_changed: Condvar,
    pub(crate) recorder: Mutex<Recorder>,
    pub(crate) kept: KeptKernels,
    pub(crate) programs: Programs,
    pub(crate) pool: Arc<Pool>,
    pub(super) orphans: Mutex<Orphans>,
    pub(super) staging: Staging,
    pub(super) default_queue: Arc<DeviceQueue>,
    pub(crate) context: DeviceContext,
}

impl Engine {
    #[inline]
    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    #[inline]
    pub(super) fn is_abandoned(&self) -> bool {
        self.is_abandoned.load(Ordering::Relaxed)
    }

    /// Refuses the use of a context that was abandoned, or inherited through `fork`.
    pub(super) fn check_usable(&self) -> Result<()> {
        driver::check_not_gone()?;
        if self.is_abandoned() {
            refuse!(
                Abandoned,
                "the context was given up with `Context::abandon`"
            );
        }
        Ok(())
    }

    /// Adds the latest launches to an error that one of them may have caused.
    pub(super) fn explain(&self, error: Error) -> Error {
        if driver::is_gone() {
            return error;
        }
        self.state().recent.explain(error)
    }
}
