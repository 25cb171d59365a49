//! Draining the contexts that are still alive when the process exits. PoCL crashes with a launch in flight.

use std::sync::{Arc, Mutex, Once, Weak};

use crate::context::Shared;
use crate::driver;
use crate::sync::lock;

static CONTEXTS: Mutex<Vec<Weak<Shared>>> = Mutex::new(Vec::new());

struct DrainOnDrop;

impl Drop for DrainOnDrop {
    fn drop(&mut self) {
        live_contexts().for_each(|context| context.drain());
    }
}

thread_local! {
    static MAIN_THREAD_END: DrainOnDrop = const { DrainOnDrop };
}

pub(crate) fn register(context: &Arc<Shared>) {
    let mut contexts = lock(&CONTEXTS);
    contexts.retain(|context| context.strong_count() > 0);
    contexts.push(Arc::downgrade(context));

    static HOOK: Once = Once::new();
    HOOK.call_once(|| driver::at_exit(exit_hook));
    // A driver's compiler registers static destructors whenever it first needs them, and those run before our
    // exit hook. The destructors of the exiting thread's locals run before them all.
    if std::thread::current().name() == Some("main") {
        let _ = MAIN_THREAD_END.try_with(|_| ());
    }
}

/// Puts our exit hook in front of the static destructors that a driver's first build has just registered.
pub(crate) fn after_build() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| driver::at_exit(exit_hook));
}

extern "C" fn exit_hook() {
    for context in live_contexts() {
        // An export would start the driver's compiler, parts of which may be gone by now.
        context.programs.cancel_exports();
        context.drain();
    }
}

fn live_contexts() -> impl Iterator<Item = Arc<Shared>> {
    std::mem::take(&mut *lock(&CONTEXTS)).into_iter().filter_map(|context| context.upgrade())
}
