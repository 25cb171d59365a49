//! Guards make true what `strict` promises.

use focal_runtime::ErrorKind::{OutOfBounds, Unsupported};
use focal_runtime::{Buffer, BuildOptions, Float2, Result, cl_kernels};

use crate::support::{refused, start};

#[cl_kernels("tests/guards/promised.cl", strict)]
mod promised {}

#[cl_kernels("tests/guards/bins.cl", strict, guarded)]
mod both {}

#[test]
fn a_member_that_changes_through_a_decayed_array_is_caught() -> Result<()> {
    let (ctx, q) = start();
    let fill_widened = promised::FillWidened::new(&ctx)?;
    let whole = Buffer::zeroed(&q, 16)?;
    let launch = |len| {
        fill_widened
            .launch(&q, 16, &whole.slice(..len)?, bytemuck::cast([4, 0]))?
            .wait()
    };
    refused(launch(4), OutOfBounds, &["`row`"]);
    assert_eq!(whole.to_vec(&q)?[4..], [0; 12]);
    launch(12)
}

#[test]
fn every_stage_of_a_fourier_transform_is_accepted() -> Result<()> {
    const STAGES: u32 = 12;
    let (ctx, q) = start();
    let butterfly = promised::Butterfly::new(&ctx)?;
    let points = Buffer::filled(&q, 1 << STAGES, Float2::from([1.0, 0.0]))?;
    for stage in 0..STAGES {
        butterfly.launch(&q, 1 << (STAGES - 1), &points, 1 << stage)?;
    }
    assert_eq!(points.get(&q, 0)?, Float2::from([4096.0, 0.0]));
    assert_eq!(points.get(&q, 1)?, Float2::from([0.0, 0.0]));
    Ok(())
}

#[test]
fn a_launch_that_cannot_be_decided_runs_with_guards() -> Result<()> {
    let (ctx, q) = start();
    let values = Buffer::zeroed(&q, 5000)?;
    promised::Scramble::new(&ctx)?.launch(&q, 5000, &values, 2_654_435_761)?;
    assert_eq!(values.to_vec(&q)?, [1; 5000]);
    Ok(())
}

#[test]
fn private_arrays_and_declared_bounds_are_guarded() -> Result<()> {
    let (ctx, q) = start();
    let most = Buffer::zeroed(&q, 1)?;
    let digits = Buffer::from_slice(&q, &[7, 7, 1 << 28, 7])?;
    promised::CountDigits::new(&ctx)?.launch(&q, 1, &digits, &most)?;
    refused(q.finish(), OutOfBounds, &["`counts`", "of 10 elements"]);
    assert_eq!(most.to_vec(&q)?, [3]);

    promised::LookUp::new(&ctx)?.launch(&q, 1, &Buffer::zeroed(&q, 2)?, &most)?;
    refused(q.finish(), OutOfBounds, &["`table`", "index 3 of 2"]);
    Ok(())
}

#[test]
fn with_guarded_an_unknown_bound_needs_no_unsafe() -> Result<()> {
    let (ctx, q) = start();
    let scatter = both::Scatter::with_options(&ctx, &BuildOptions::new().define("UNUSED", 1))?;
    let at = Buffer::from_slice(&q, &[-1])?;
    let outcome = scatter.launch(&q, 1, &at, &Buffer::zeroed(&q, 1)?)?.wait();
    refused(outcome, OutOfBounds, &["index -1 of 1 element,"]);
    Ok(())
}

#[test]
fn an_option_that_opens_a_gap_under_a_safe_launch_is_refused() -> Result<()> {
    let (ctx, _) = start();
    let options = BuildOptions::new().source(
        "int twice(value) int value; { return 2 * value; }
        kernel void scatter(global const int* at, global int* out) { out[twice(at[0])] = 1; }",
    );
    let outcome = both::Scatter::with_options(&ctx, &options);
    refused(outcome, Unsupported, &["wholly guarded", "`twice`"]);
    Ok(())
}
