//! The environment variables, read when a context is made.

use std::env;
use std::path::PathBuf;

use super::error::{Result, refuse};

#[derive(Debug)]
pub(crate) struct Settings {
    /// `FOCAL_CHECK`.
    pub(crate) check: bool,
    /// `FOCAL_TRACE`.
    pub(crate) trace: Option<PathBuf>,
    /// `FOCAL_CACHE_DIR`, or the user's cache folder.
    pub(crate) cache: Option<PathBuf>,
}

impl Settings {
    pub(crate) fn from_environment() -> Result<Self> {
        let check = match text("FOCAL_CHECK").as_deref() {
            None | Some("0") => false,
            Some("1") => true,
            Some(other) => refuse!(InvalidInput, "FOCAL_CHECK is `{other}`; set it to 1 or 0"),
        };
        let cache = if env::var_os("FOCAL_CACHE_DIR").is_some() {
            path("FOCAL_CACHE_DIR")
        } else {
            user_cache()
        };
        Ok(Self {
            check,
            trace: path("FOCAL_TRACE"),
            cache,
        })
    }
}

/// `FOCAL_DEVICE`.
pub(crate) fn device() -> Option<String> {
    text("FOCAL_DEVICE")
}

fn text(name: &str) -> Option<String> {
    Some(env::var_os(name)?.to_string_lossy().trim().to_owned()).filter(|value| !value.is_empty())
}

/// Made absolute at once, since the program may change its folder before the path is used.
fn path(name: &str) -> Option<PathBuf> {
    std::path::absolute(env::var_os(name)?).ok()
}

fn user_cache() -> Option<PathBuf> {
    let base = if cfg!(windows) {
        path("LOCALAPPDATA")?
    } else if cfg!(target_os = "macos") {
        env::home_dir()?.join("Library/Caches")
    } else {
        path("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")))?
    };
    Some(base.join("focal"))
}
