//! From a descriptor to a built program: reading source again, building it, and caching the result.

mod build;
mod cache;
mod capability;
mod checks;
mod export;
mod info;
mod load;
mod log;
mod options;
mod reload;
mod table;
mod text;

pub use info::KernelInfo;
pub(crate) use load::{Loaded, Programs};
pub use options::BuildOptions;
