//! The host's own struct has other padding than the kernel's.

use focal_runtime::{Buffer, ClType, Queue, cl_kernels};

#[cl_kernels("kernels/kinds.cl")]
mod kernels {}

#[derive(Clone, Copy, ClType)]
#[repr(C, packed)]
struct HostBody {
    kind: i8,
    mass: f32,
}

fn call(weigh: kernels::Weigh, q: Queue, bodies: Buffer<HostBody>) {
    weigh.launch(&q, 8, &bodies);
}

fn main() {}
