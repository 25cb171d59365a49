//! What a search has found, in memory and on disk.

mod file;
mod format;
mod key;
mod lines;
mod record;
mod store;
mod turn;

pub(crate) use key::Key;
pub(crate) use record::Record;
pub(crate) use store::Store;
