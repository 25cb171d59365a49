//! What depends on a process's environment, its start or its exit.

mod cache;
mod checking;
mod child;
#[cfg(windows)]
mod dll;
mod environment;
mod exit;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod library;
mod messages;
#[path = "../runtime/support.rs"]
mod support;
mod trace;
#[path = "../tuner/problem.rs"]
mod tuner_problem;
mod tuning;

#[focal_runtime::cl_kernels("tests/runtime/kernels/*.cl")]
mod kernels {}
