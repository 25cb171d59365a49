//! Plain values that every other layer uses: errors, settings, types, sizes and descriptors.

pub(crate) mod access;
pub(crate) mod descriptor;
pub(crate) mod error;
pub(crate) mod function;
pub(crate) mod local;
pub(crate) mod pixel;
pub(crate) mod range;
pub(crate) mod settings;
pub mod shape;
pub(crate) mod signature;
pub(crate) mod sizes;
pub(crate) mod statics;
pub(crate) mod sync;
pub(crate) mod types;
