//! From text to a built program: reading it for the devices, building it, and caching the result.

mod build;
mod cache;
mod capability;
mod checks;
mod compare;
mod declared_type;
mod describe;
mod export;
mod extract;
mod flags;
mod front;
mod given_function;
mod guarded;
mod info;
mod literal;
mod load;
mod loaded;
mod log;
mod options;
mod probe;
mod programs;
mod read;
mod reload;
mod reread;
mod rigor;
mod settled;
mod table;
mod text;
mod unbound;
mod variant;

pub(crate) use guarded::{Builds, Recipe};
pub use info::KernelInfo;
pub(crate) use loaded::{Loaded, WhenUndecided};
pub use options::BuildOptions;
pub(crate) use programs::Programs;
pub(crate) use unbound::Unbound;
