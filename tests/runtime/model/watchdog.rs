//! Turning a hang into a failure.

use std::io::{Write, stderr};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{process, thread};

use focal_runtime::Result;

/// A run takes about a second at most, so only a hang reaches this, even on a busy machine.
const DEADLINE: Duration = Duration::from_secs(60);

/// How long a hung run gets to end once it has been rescued.
const GRACE: Duration = Duration::from_secs(10);

/// Runs `work` on another thread. If it fails or hangs, the test fails with the text of `describe`.
///
/// After a hang, `rescue` should let the work end, so that the other tests can go on.
pub fn watch(
    work: impl FnOnce() -> Result<()> + Send,
    describe: impl Fn() -> String,
    rescue: impl FnOnce(),
) {
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| {
        scope.spawn(move || sender.send(work()));
        match receiver.recv_timeout(DEADLINE) {
            Ok(Ok(())) => {}
            Ok(Err(error)) => panic!("{error}\n{}", describe()),
            Err(RecvTimeoutError::Disconnected) => panic!("a check failed\n{}", describe()),
            Err(RecvTimeoutError::Timeout) => {
                let report = format!("no end after {DEADLINE:?}\n{}", describe());
                rescue();
                if let Err(RecvTimeoutError::Timeout) = receiver.recv_timeout(GRACE) {
                    // A normal exit would wait for the stuck commands. The test harness captures
                    // `eprintln!`, and an abort would lose that text.
                    stderr().write_all(report.as_bytes()).unwrap();
                    process::abort();
                }
                panic!("{report}");
            }
        }
    });
}
