//! Running part of a test in a process of its own, with its own environment.
#![allow(dead_code, reason = "each test program uses a part")]

use std::ffi::OsStr;
use std::process::{Command, Stdio};

use focal_runtime::Result;

const ROLE: &str = "FOCAL_TEST_CHILD";
const DONE: &str = "the child's part is done";

// No parent may use OpenCL itself: Khronos's loader cuts OCL_ICD_FILENAMES short in the environment, and the
// children would then see only the first driver.

/// This test program, set to run only the calling test, and of that only `part`.
pub struct Child(Command);

impl Child {
    /// Call it first in a test, and once. In the child it runs `part` and exits, with nothing more dropped.
    pub fn new(part: impl FnOnce() -> Result<()>) -> Self {
        Self::returning(part).unwrap_or_else(|| std::process::exit(0))
    }

    /// As `new`, but in the child it gives None, so that the test can return and the program end as usual.
    pub fn returning(part: impl FnOnce() -> Result<()>) -> Option<Self> {
        if std::env::var_os(ROLE).is_some() {
            part().unwrap();
            println!("{DONE}");
            return None;
        }
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args([
            "--exact",
            std::thread::current().name().unwrap(),
            "--nocapture",
        ]);
        command
            .env(ROLE, "1")
            .env("FOCAL_CACHE_DIR", "")
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        Some(Self(command))
    }

    pub fn env(&mut self, name: &str, value: impl AsRef<OsStr>) -> &mut Self {
        self.0.env(name, value);
        self
    }

    /// Runs the child to a clean end, and returns all that it printed.
    #[track_caller]
    pub fn run(&mut self) -> String {
        self.run_at_once(1).remove(0)
    }

    #[track_caller]
    pub fn run_at_once(&mut self, count: usize) -> Vec<String> {
        let children: Vec<_> = (0..count).map(|_| self.0.spawn().unwrap()).collect();
        let mut texts = Vec::new();
        for output in children
            .into_iter()
            .map(|child| child.wait_with_output().unwrap())
        {
            let text =
                String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
            assert!(
                output.status.success() && text.contains(DONE),
                "{}\n{text}",
                output.status
            );
            texts.push(text);
        }
        texts
    }
}
