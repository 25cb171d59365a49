//! Draining the contexts that are still alive when the process exits. PoCL crashes with a launch in flight.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};

use crate::context::Shared;
use crate::driver;
use crate::sync::lock;

static CONTEXTS: Mutex<Vec<Weak<Shared>>> = Mutex::new(Vec::new());

pub(crate) fn register(context: &Arc<Shared>) {
    let mut contexts = lock(&CONTEXTS);
    contexts.retain(|context| context.strong_count() > 0);
    contexts.push(Arc::downgrade(context));

    renew_exit_hook();
}

/// A driver's compiler registers static destructors whenever it first needs them, and those run before an earlier
/// exit hook. The destructors of the exiting thread's locals run before them all.
#[cfg(target_os = "linux")]
pub(crate) fn watch_this_thread() {
    struct DrainOnDrop;

    impl Drop for DrainOnDrop {
        fn drop(&mut self) {
            live_contexts().for_each(|context| context.drain());
        }
    }

    thread_local!(static END: DrainOnDrop = const { DrainOnDrop });
    let _ = END.try_with(|_| ());
}

/// For an exit on any other thread: puts our hook in front of the destructors that a driver has registered so far.
pub(crate) fn renew_exit_hook() {
    static LEFT: AtomicU32 = AtomicU32::new(256);
    if LEFT
        .fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1))
        .is_ok()
    {
        driver::at_exit(exit_hook);
    }
}

extern "C" fn exit_hook() {
    for context in live_contexts() {
        // An export would start the driver's compiler, parts of which may be gone by now.
        context.programs.cancel_exports();
        context.drain();
    }
}

fn live_contexts() -> impl Iterator<Item = Arc<Shared>> {
    std::mem::take(&mut *lock(&CONTEXTS))
        .into_iter()
        .filter_map(|context| context.upgrade())
}
