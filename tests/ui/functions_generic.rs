//! Functions whose generic choices Rust couldn't tell apart, or that some choices lack.

#[focal_runtime::cl_kernels(
    source = "
        #if BITS == 64
        typedef double real;
        real precise(real a) { return a; }
        #else
        typedef float real;
        #endif
        real widen(int a) { return a; }",
    generic(real = [f32: "BITS=32", f64: "BITS=64"]),
    functions = ["widen", "precise"]
)]
mod kernels {}

fn main() {}
