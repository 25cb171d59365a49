//! Ways to read a source, and assertions about the result.

use std::path::PathBuf;

use focal_syntax::{Bound, Errors, Options, ParamKind, Program};
use tempfile::TempDir;

pub fn read_with(source: &str, options: &Options) -> Result<Program, Errors> {
    focal_syntax::read_text("test.cl".as_ref(), source, options)
}

#[track_caller]
pub fn read(source: &str) -> Program {
    accepted(read_with(source, &Options::new()))
}

#[track_caller]
pub fn accepted(outcome: Result<Program, Errors>) -> Program {
    match outcome {
        Ok(program) => program,
        Err(errors) => panic!("{errors}"),
    }
}

#[track_caller]
pub fn refusal(source: &str) -> String {
    read_with(source, &Options::new())
        .map(|program| signatures(&program))
        .expect_err(source)
        .to_string()
}

#[track_caller]
pub fn assert_refused(source: &str, reason: &str) {
    let refusal = refusal(source);
    assert!(
        refusal.contains(reason),
        "expected `{reason}` in\n{refusal}"
    );
}

/// The resolved signatures, joined by `; `.
pub fn signatures(program: &Program) -> String {
    program
        .kernels()
        .iter()
        .map(|kernel| kernel.resolved())
        .collect::<Vec<_>>()
        .join("; ")
}

#[track_caller]
pub fn assert_binds(source: &str, expected: &str) {
    assert_eq!(signatures(&read(source)), expected, "{source}");
}

/// The bound of the last kernel's first parameter, and its text.
#[track_caller]
pub fn bound(source: &str) -> (Bound, String) {
    let program = read(source);
    let ParamKind::Pointer(pointer) = program.kernels().last().unwrap().params()[0].kind() else {
        panic!("the first parameter is not a pointer")
    };
    (pointer.bound(), pointer.bound_text().into())
}

/// Files on disk, of which the first is the one to read.
pub struct Folder {
    pub root: TempDir,
    pub main: PathBuf,
}

impl Folder {
    pub fn new<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Self {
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

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn read(&self, options: Options) -> Result<Program, Errors> {
        focal_syntax::read_file(&self.main, &options.base_dir(self.root.path()))
    }
}
