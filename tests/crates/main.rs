//! Builds crates as users do, with cargo and outside the workspace. Each crate's folder has a space
//! and an accent in its name.

mod build_script;
mod derives;
mod inline;
mod layouts;
mod paths;
mod rebuild;
mod renamed;
mod rustdoc;
mod snapshots;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The target folder. All the crates share it, so that the runtime is built once.
fn target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("crates/target")
}

struct Crate(PathBuf);

impl Crate {
    fn new(name: &str) -> Self {
        Self::with_manifest(name, "2024", "focal-runtime")
    }

    /// A crate of `edition` that knows the runtime as `dependency`.
    fn with_manifest(name: &str, edition: &str, dependency: &str) -> Self {
        let user = Self(target().with_file_name(format!("{name} café")));
        let _ = fs::remove_dir_all(&user.0);
        let runtime = Path::new(ROOT).join("focal-runtime");
        let manifest = format!(
            "package = {{ name = {name:?}, edition = {edition:?} }}
            dependencies.{dependency} = {{ package = 'focal-runtime', path = {runtime:?} }}
            lints.rust.warnings = 'deny'
            lints.rustdoc.all = 'deny'
            profile.dev.debug = false
            [workspace]"
        );
        user.write("Cargo.toml", manifest);
        user.write(
            "Cargo.lock",
            fs::read(Path::new(ROOT).join("Cargo.lock")).unwrap(),
        );
        user
    }

    fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.0.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Runs a cargo command that must succeed, and returns what it prints.
    #[track_caller]
    fn cargo(&self, command: &str) -> String {
        self.cargo_with(command, &[])
    }

    /// The same, with further environment variables.
    #[track_caller]
    fn cargo_with(&self, command: &str, variables: &[(&str, &str)]) -> String {
        let output = Command::new(env!("CARGO"))
            .args(command.split(' '))
            .args(["--quiet", "--offline"])
            .env("CARGO_TARGET_DIR", target())
            .envs(variables.iter().copied())
            .current_dir(&self.0)
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&output.stdout).into_owned();
        assert!(
            output.status.success(),
            "{printed}{}",
            String::from_utf8_lossy(&output.stderr)
        );
        printed
    }
}
