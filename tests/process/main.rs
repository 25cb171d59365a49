//! What depends on a process's environment, its start or its exit.

mod cache;
mod checking;
mod child;
mod environment;
mod exit;
mod messages;
#[path = "../runtime/support.rs"]
mod support;

#[focal_runtime::cl_kernels("tests/runtime/kernels/*.cl")]
mod kernels {}
