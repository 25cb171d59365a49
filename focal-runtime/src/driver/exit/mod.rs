//! Running our code at the process's exit, if possible before the driver is torn down.

mod handler;
mod shortcut;
#[cfg(not(windows))]
mod unix;
#[cfg(windows)]
mod windows;

pub(crate) use handler::Moment;
pub(crate) use shortcut::never_wait_for;
#[cfg(not(windows))]
pub(crate) use unix::{renew_hook, set_handler};
#[cfg(windows)]
pub(crate) use windows::{renew_hook, set_handler};
