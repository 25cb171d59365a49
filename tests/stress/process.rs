//! Running a case in a child process, and watching that process from within.

use std::time::Duration;

use focal_runtime::Result;

use crate::child::Child;

unsafe extern "C" {
    /// Ends the process with a signal after so many seconds, even while it exits.
    pub safe fn alarm(seconds: u32) -> u32;
}

/// A child that fails if it hangs. The limit is far beyond what any case needs.
pub fn watched(part: impl FnOnce() -> Result<()>) -> Child {
    Child::new(|| {
        alarm(240);
        part()
    })
}

/// Gives another thread time to reach a call that blocks. If it hasn't, a test only proves less.
pub fn let_other_threads_block() {
    std::thread::sleep(Duration::from_millis(300));
}

fn resident_kilobytes() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let (_, rest) = status.split_once("VmRSS:").unwrap();
    rest.split_whitespace().next().unwrap().parse().unwrap()
}

/// As `watched`, for a child that calls `thread_count`. Mesa's disk cache is off, because it starts
/// threads whenever it likes.
pub fn counting_threads(part: impl FnOnce() -> Result<()>) -> Child {
    let mut child = watched(part);
    child.env("MESA_SHADER_CACHE_DISABLE", "true");
    child
}

pub fn thread_count() -> usize {
    std::fs::read_dir("/proc/self/task").unwrap().count()
}

/// Takes `count` steps, and asserts that they never add 100 MB to the resident memory.
#[track_caller]
pub fn assert_bounded(count: usize, mut step: impl FnMut(usize) -> Result<()>) -> Result<()> {
    step(0)?;
    let before = resident_kilobytes();
    for index in 1..count {
        step(index)?;
        if index % (count / 50) == 0 {
            let megabytes = resident_kilobytes().saturating_sub(before) >> 10;
            assert!(megabytes < 100, "grew by {megabytes} MB in {index} steps");
        }
    }
    Ok(())
}
