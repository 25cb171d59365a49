//! The tuner, through its public API. The suite `process` has the tests that start processes.

mod checking;
mod mistakes;
mod outputs;
mod problem;
mod results;
mod searching;
mod sources;
#[path = "../runtime/support.rs"]
mod support;
