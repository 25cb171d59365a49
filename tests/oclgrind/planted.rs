//! An overrun and a race that `scripts/oclgrind` must find, to prove that it can fail.

use focal_runtime::{Buffer, Context, Device, Result, cl_kernels};

#[cl_kernels("tests/oclgrind/planted.cl")]
mod kernels {}

fn main() -> Result<()> {
    // These kernels must never run on a real device.
    let ctx = Context::with_devices(&[Device::find().name_like("oclgrind").first()?])?;
    let q = ctx.queue();
    let x = Buffer::zeroed(&q, 4)?;
    kernels::Overrun::new(&ctx)?.launch(&q, 1, &x)?;
    kernels::Race::new(&ctx)?.launch(&q, 8, &x)?.wait()
}
