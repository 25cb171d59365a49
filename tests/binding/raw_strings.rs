//! Files of C++ raw strings, which bind as the text inside them.

use focal_runtime::{Buffer, Context, Float4, Result, cl_kernels};

#[cl_kernels(
    "tests/kernels/wrapped/*.opencl",
    prelude = ["tests/kernels/wrapped/precision.opencl"],
    define = ["PRECISION=32"]
)]
mod kernels {}

#[test]
fn the_device_runs_the_text_with_its_own_line_numbers() -> Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let x = Buffer::from_slice(&queue, &[Float4::splat(2.0)])?;
    let line = Buffer::zeroed(&queue, 1)?;
    let by = kernels::types::Scale {
        factor: 1.5,
        ..Default::default()
    };
    kernels::Scale::new(&ctx)?.launch(&queue, 1, by, &x, &line)?;
    assert_eq!(x.to_vec(&queue)?, [Float4::splat(3.0)]);
    assert_eq!(line.to_vec(&queue)?, [8]);
    Ok(())
}
