//! The process's one exit handler.

use std::sync::OnceLock;

use crate::driver::gone::is_forked_child;

/// When the handler is called. It may be called several times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(dead_code, reason = "no system has all of them")]
pub(crate) enum Moment {
    /// None of the driver's exit hooks has run yet, so the whole driver still works.
    BeforeHooks,
    /// Parts of the driver's compiler may be gone.
    AmongHooks,
    /// Windows is unloading our code, and a wait for the driver may never end. Either the other
    /// threads are dead, or they can't load a library until we return.
    Unloading,
}

static HANDLER: OnceLock<fn(Moment)> = OnceLock::new();

/// Returns whether this was the first call. Later calls change nothing.
pub(super) fn set(handler: fn(Moment)) -> bool {
    HANDLER.set(handler).is_ok()
}

pub(super) fn run(moment: Moment) {
    if let Some(handler) = HANDLER.get().filter(|_| !is_forked_child()) {
        handler(moment);
    }
}
