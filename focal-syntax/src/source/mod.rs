//! The files that were read, and places in them.

mod fault;
mod file;
mod headers;
mod paths;
mod raw_strings;
mod sources;
mod text;

pub(crate) use fault::Fault;
pub(crate) use file::File;
pub use file::LineOrigin;
pub(crate) use headers::Header;
pub(crate) use sources::{Leftovers, Sources};
