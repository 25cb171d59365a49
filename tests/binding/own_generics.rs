//! Generic types that the files define themselves, given a define for each choice.

use focal_runtime::{Buffer, BuildOptions, Context, ErrorKind, Int4, Real, Result, cl_kernels};

use crate::support::lacking::Capability::Doubles;

#[cl_kernels(
    "tests/kernels/wrapped/scale.opencl",
    prelude = ["tests/kernels/wrapped/precision.opencl"],
    generic(real = [f32: "PRECISION=32", f64: ["PRECISION=64", "UNUSED"], i32: []])
)]
mod kernels {}

#[cl_kernels(
    source = "
        #if WIDE
        #define count long
        #else
        #define count char
        #endif
        kernel void sizes(global int* out) { *out = 10 * sizeof(count) + sizeof(index); }",
    generic(count = [i8: "WIDE=0", i64: "WIDE"], index = [u16, u32])
)]
mod mixed {}

fn scaled<R: Real>(ctx: &Context, options: &BuildOptions) -> Result<f64> {
    let queue = ctx.queue();
    let x = Buffer::from_slice(&queue, &[R::Vector4::from(R::ONE)])?;
    let by = kernels::types::Scale {
        factor: R::from_f64(0.1),
        ..Default::default()
    };
    let scale = kernels::Scale::<R>::with_options(ctx, options)?;
    scale.launch(&queue, 1, by, &x, &Buffer::zeroed(&queue, 1)?)?;
    Ok(x.to_vec(&queue)?[0][3].to_f64())
}

#[test]
fn each_choice_is_built_with_its_defines() -> Result<()> {
    let ctx = Context::new()?;
    let options = BuildOptions::new().define("OTHER", 1);
    assert_eq!(scaled::<f32>(&ctx, &options)?, f64::from(0.1_f32));
    if let Some(double) = Doubles.needed_for(&ctx, scaled::<f64>(&ctx, &options))? {
        assert_eq!(double, 0.1);
    }

    let queue = ctx.queue();
    let x = Buffer::from_slice(&queue, &[Int4::splat(7)])?;
    let by = kernels::types::Scale {
        factor: 3,
        ..Default::default()
    };
    kernels::Scale::<i32>::new(&ctx)?.launch(&queue, 1, by, &x, &Buffer::zeroed(&queue, 1)?)?;
    assert_eq!(x.to_vec(&queue)?, [Int4::splat(21)]);
    Ok(())
}

#[test]
fn a_run_time_define_cannot_change_the_choice() -> Result<()> {
    let options = BuildOptions::new().define("PRECISION", 0);
    let error = scaled::<f32>(&Context::new()?, &options).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::SignatureMismatch, "{error}");
    Ok(())
}

#[test]
fn they_combine_with_types_that_the_host_declares() -> Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let out = Buffer::zeroed(&queue, 1)?;
    mixed::Sizes::<i64, u16>::new(&ctx)?.launch(&queue, 1, &out)?;
    assert_eq!(out.to_vec(&queue)?, [82]);
    mixed::Sizes::<i8, u32>::new(&ctx)?.launch(&queue, 1, &out)?;
    assert_eq!(out.to_vec(&queue)?, [14]);
    Ok(())
}
