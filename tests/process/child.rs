//! Running part of a test in a process of its own, with its own environment.
#![allow(dead_code, reason = "each test program uses a part")]

use std::ffi::OsStr;
use std::io::Write;
use std::process::{Command, Stdio};

use focal_runtime::Result;

const ROLE: &str = "FOCAL_TEST_CHILD";
const DONE: &str = "the child's part is done";

// No parent may use OpenCL itself. Khronos's loader cuts OCL_ICD_FILENAMES short in the
// environment, and the children would then see only the first driver.

/// This test program, set up to run only the `part` of the calling test.
pub struct Child(Command);

impl Child {
    /// Call it once, at the start of a test. In the child process it runs `part` and then exits
    /// at once, without dropping anything else.
    pub fn new(part: impl FnOnce() -> Result<()>) -> Self {
        Self::returning(part).unwrap_or_else(|| std::process::exit(0))
    }

    /// As `new`, but in the child process it returns None. The test can then return, and the
    /// program ends as usual.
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
            // NVIDIA gives no log for a text that its own cache knows.
            .env("CUDA_CACHE_DISABLE", "1")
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

    /// Runs a child that ends by itself, with a code of its own.
    pub fn exit_code(&mut self) -> Option<i32> {
        self.0.output().unwrap().status.code()
    }

    /// As `run`, for `count` children at the same time.
    #[track_caller]
    pub fn run_at_once(&mut self, count: usize) -> Vec<String> {
        let mut children = Vec::new();
        for _ in 0..count {
            children.push(self.0.spawn().unwrap());
        }
        let mut texts = Vec::new();
        for child in children {
            let output = child.wait_with_output().unwrap();
            let printed = [output.stdout, output.stderr].concat();
            let text = String::from_utf8_lossy(&printed).into_owned();
            assert!(output.status.success(), "{}\n{text}", output.status);
            assert!(text.contains(DONE), "the child stopped early\n{text}");
            // Pass on what the child says of a capability that its device lacks.
            for line in text.lines().filter(|line| line.starts_with("LACKING ")) {
                std::io::stderr()
                    .write_all(format!("\n{line}\n").as_bytes())
                    .unwrap();
            }
            texts.push(text);
        }
        texts
    }
}
