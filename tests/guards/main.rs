//! Guards, from the option to the fault that a wait reports.

mod accesses;
mod control_flow;
mod directives;
mod generated;
mod options;
mod properties;
#[allow(dead_code, reason = "the model test uses the rest")]
#[path = "../runtime/model/random.rs"]
mod random;
mod reports;
mod strict;
mod subject;
#[path = "../runtime/support.rs"]
mod support;

#[focal_runtime::cl_kernels("tests/guards/bins.cl", guarded)]
mod guarded {}
