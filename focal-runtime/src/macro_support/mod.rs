//! What generated code calls. `crate::__private` exports it.

mod args;
#[allow(unsafe_code)]
pub(crate) mod interface;
#[allow(unsafe_code)]
pub(crate) mod launch;
pub(crate) mod members;
