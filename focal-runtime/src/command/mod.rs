//! Commands as plain data, and all that a launch needs before it is one: its plan, its arguments
//! and its checks.

mod action;
mod arg;
mod armed;
mod builds;
mod fit;
mod kernel;
mod label;
mod launch;
mod members;
mod narrow;
mod plan;
mod shape;
mod slots;
mod stack;
mod tile;
mod uses;
mod validate;

pub(crate) use action::{Action, Command, HostBytes, Purpose};
pub use arg::Arg;
pub(crate) use arg::{Args, Memory, Stored};
pub(crate) use armed::Armed;
pub(crate) use builds::KernelBuilds;
pub(crate) use fit::{ArgumentType, Element, Form};
pub(crate) use kernel::{Prepared, UntypedKernel};
pub(crate) use label::Label;
pub use label::Operation;
pub(crate) use launch::{Described, KeptArguments, Launch};
pub(crate) use uses::Uses;
