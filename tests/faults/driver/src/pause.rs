//! Reads that take as long as a test likes.
//!
//! As with a real transfer, the time passes where the host waits: in a blocking call, or else in
//! the thread's next wait for an event.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

static READS_ARE_PAUSED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static HAS_READ_UNDER_WAY: Cell<bool> = const { Cell::new(false) };
}

/// Pauses reads, or lets them go on.
#[unsafe(no_mangle)]
pub extern "C" fn faulty_pause_reads(is_paused: bool) {
    READS_ARE_PAUSED.store(is_paused, Ordering::SeqCst);
}

pub(crate) fn before_read(is_blocking: bool) {
    if is_blocking {
        wait_while_paused();
    } else {
        HAS_READ_UNDER_WAY.set(true);
    }
}

pub(crate) fn before_wait() {
    if HAS_READ_UNDER_WAY.take() {
        wait_while_paused();
    }
}

fn wait_while_paused() {
    while READS_ARE_PAUSED.load(Ordering::SeqCst) {
        std::thread::sleep(Duration::from_millis(1));
    }
}
