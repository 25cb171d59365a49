//! Functions whose signatures can't be read.

#[focal_runtime::cl_kernels(
    source = "
        real halve(float a) { return a / 2; }
        float narrow(real a) { return a; }",
    functions = ["halve", "narrow"]
)]
mod kernels {}

fn main() {}
