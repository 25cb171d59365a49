//! Reading OpenCL C, through the crate's public interface. No test here needs a device.

mod bounds;
mod declarations;
mod diagnostics;
mod embedding;
mod files;
mod layout;
mod limits;
mod mutation;
mod preprocessor;
mod split;

use std::path::PathBuf;

use focal_syntax::{Errors, Options, Program};
use tempfile::TempDir;

fn read_with(source: &str, options: &Options) -> Result<Program, Errors> {
    focal_syntax::read_text("test.cl".as_ref(), source, options)
}

#[track_caller]
fn read(source: &str) -> Program {
    accepted(read_with(source, &Options::new()))
}

#[track_caller]
fn accepted(outcome: Result<Program, Errors>) -> Program {
    match outcome {
        Ok(program) => program,
        Err(errors) => panic!("{errors}"),
    }
}

#[track_caller]
fn refusal(source: &str) -> String {
    read_with(source, &Options::new())
        .map(|program| signatures(&program))
        .expect_err(source)
        .to_string()
}

#[track_caller]
fn assert_refused(source: &str, reason: &str) {
    let refusal = refusal(source);
    assert!(
        refusal.contains(reason),
        "expected `{reason}` in\n{refusal}"
    );
}

/// The resolved signatures, joined by `; `.
fn signatures(program: &Program) -> String {
    program
        .kernels()
        .iter()
        .map(|kernel| kernel.resolved())
        .collect::<Vec<_>>()
        .join("; ")
}

#[track_caller]
fn assert_binds(source: &str, expected: &str) {
    assert_eq!(signatures(&read(source)), expected, "{source}");
}

/// Files on disk, of which the first is the one to read.
struct Folder {
    root: TempDir,
    main: PathBuf,
}

impl Folder {
    fn new<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Self {
        let root = tempfile::tempdir().unwrap();
        for (name, contents) in files {
            let path = root.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, contents).unwrap();
        }
        Self {
            main: root.path().join(files[0].0),
            root,
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn read(&self, options: Options) -> Result<Program, Errors> {
        focal_syntax::read_file(&self.main, &options.base_dir(self.root.path()))
    }
}
