//! What `#[cl_kernels]`, `#[cl_interface]` and `#[derive(ClType)]` generate, run on a device.

#![deny(warnings)]

pub mod cases;
mod generics;
mod header;
mod interfaces;
mod names;
mod options;
mod stored;
#[path = "../runtime/support.rs"]
mod support;
mod types;
