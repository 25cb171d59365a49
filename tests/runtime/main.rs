//! The runtime, as a user calls it, on the best device of the machine.

mod allocations;
mod buffers;
mod builds;
mod checks;
mod defines;
mod devices;
mod dynamic;
mod ecosystem;
mod events;
mod images;
mod interop;
mod launches;
mod libraries;
mod mapping;
mod mistakes;
mod model;
mod ordering;
mod pool;
mod portable;
mod profiles;
mod reload;
mod support;
mod transfers;

#[focal_runtime::cl_kernels("tests/runtime/kernels/*.cl")]
mod kernels {}
