//! What `#[cl_kernels]`, `#[cl_interface]` and `#[derive(ClType)]` generate, run on a device.

#![deny(warnings)]

mod by_name;
pub mod cases;
mod derives;
mod functions;
mod generics;
mod header;
mod inline;
mod interfaces;
mod names;
mod options;
mod own_generics;
mod raw_strings;
mod real;
mod stored;
#[path = "../runtime/support.rs"]
mod support;
mod types;
