//! Programs that would crash, hang or grow without end if the runtime let them.
//!
//! Each runs in a process of its own. None measures speed: they count memory, threads and calls.
#![cfg(target_os = "linux")]
#![allow(
    unsafe_code,
    reason = "they fork, and play the part of other OpenCL code"
)]

mod backlog;
#[path = "../process/child.rs"]
mod child;
#[path = "../faults/control.rs"]
mod control;
mod exports;
mod leaving;
mod maps;
#[path = "../process/messages.rs"]
mod messages;
mod process;
mod slices;
#[path = "../runtime/support.rs"]
mod support;
mod threads;
mod variants;

#[focal_runtime::cl_kernels("tests/stress/kernels/*.cl")]
mod kernels {}
