//! Paths, as we compare them and as messages show them.

use std::path::{Component, Path, PathBuf};

/// A path as messages show it.
pub(super) fn display(path: &Path, base_dir: Option<&Path>) -> String {
    let whole = tidy(path);
    let shown = match base_dir {
        // A path that starts at the base may leave it again, through `..`.
        Some(base) if path.starts_with(base) => relative(&whole, &tidy(base)),
        Some(base) => whole.strip_prefix(tidy(base)).unwrap_or(&whole).to_owned(),
        None if path.is_relative() => path.to_owned(),
        None => whole,
    };
    shown
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// The absolute path, with links resolved if it exists.
pub(super) fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| tidy(path))
}

/// The absolute path, without `.` and `..`.
fn tidy(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path);
    let mut tidy = PathBuf::new();
    for component in absolute.as_deref().unwrap_or(path).components() {
        match component {
            Component::ParentDir => _ = tidy.pop(),
            other => tidy.push(other),
        }
    }
    tidy
}

/// The way from `base` to `path`. Both are tidy.
fn relative(path: &Path, base: &Path) -> PathBuf {
    let pairs = path.components().zip(base.components());
    let shared = pairs.take_while(|(left, right)| left == right).count();
    let up = base.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(path.components().skip(shared)).collect()
}
