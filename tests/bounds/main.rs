//! Inferred and declared bounds, from the attribute to a launch on the device.

mod arrays;
mod pointers;
#[path = "../runtime/support.rs"]
mod support;

use focal_runtime::ErrorKind::{InvalidInput, OutOfBounds};
use focal_runtime::{Buffer, BuildOptions, Image2D, Local, NdRange, Result, cl_kernels};
use support::{refused, start};

#[cl_kernels("tests/bounds/kernels.cl", strict)]
mod kernels {}

#[cl_kernels("tests/bounds/kernels.cl")]
mod lenient {}

#[test]
fn a_guarded_launch_may_be_larger_than_its_buffers() -> Result<()> {
    let (ctx, q) = start();
    let transpose = kernels::Transpose::new(&ctx)?;
    let from = Buffer::from_slice(&q, &[1, 2, 3, 4, 5, 6])?;
    let to = Buffer::zeroed(&q, 6)?;
    let shape = kernels::types::Shape {
        width: 3,
        height: 2,
    };
    let outcome = transpose.launch(&q, [8, 8], &from, &to.slice(..5)?, shape);
    refused(
        outcome,
        OutOfBounds,
        &["`transpose`", "`to` has 5 elements", "at least 6", "[2, 1]"],
    );
    assert_eq!(to.to_vec(&q)?, [0; 6]);
    transpose.launch(&q, [8, 8], &from, &to, shape)?;
    assert_eq!(to.to_vec(&q)?, [1, 4, 2, 5, 3, 6]);
    Ok(())
}

#[test]
fn local_memory_and_results_per_group_are_checked() -> Result<()> {
    let (ctx, q) = start();
    let group_sums = kernels::GroupSums::new(&ctx)?;
    let values = Buffer::from_slice(&q, &[1; 16])?;
    let sums = Buffer::zeroed(&q, 2)?;
    let launch = |side, scratch| {
        group_sums.launch(
            &q,
            NdRange::new(16).local(side),
            &values,
            Local::new(scratch),
            &sums,
        )
    };
    refused(
        launch(8, 7),
        OutOfBounds,
        &["`scratch` has 7 elements", "at least 8"],
    );
    refused(
        launch(4, 8),
        OutOfBounds,
        &["`sums` has 2 elements", "at least 4"],
    );
    launch(8, 8)?;
    assert_eq!(sums.to_vec(&q)?, [8, 8]);
    // With no local size, the check still knows the groups.
    refused(
        group_sums.launch(&q, 16, &values, Local::new(8), &sums),
        OutOfBounds,
        &["`scratch`", "at least 16"],
    );
    Ok(())
}

#[test]
fn a_contract_is_checked_at_each_launch_and_follows_a_run_time_define() -> Result<()> {
    let (ctx, q) = start();
    let table = Buffer::from_slice(&q, &[10, 11, 12, 13, 14, 15])?;
    let values = Buffer::from_slice(&q, &[5, 7])?;
    let mut step = kernels::LookUp::new(&ctx)?.bind(2, &table, &values, 2);
    step.launch(&q)?;
    assert_eq!(values.to_vec(&q)?, [15, 11]);
    step.set_rows(3);
    refused(
        step.launch(&q),
        OutOfBounds,
        &[
            "`look_up`",
            "len(table) >= TAPS * rows",
            "len(table) = 6",
            "TAPS * rows = 9",
        ],
    );
    let wider = lenient::LookUp::with_options(&ctx, &BuildOptions::new().define("TAPS", 4))?;
    refused(
        wider.launch(&q, 2, &table, &values, 2),
        OutOfBounds,
        &["TAPS = 4"],
    );
    Ok(())
}

#[test]
fn an_image_is_checked_for_its_pixels_and_gives_its_size() -> Result<()> {
    let (ctx, q) = start();
    let first_row = kernels::FirstRow::new(&ctx)?;
    let row = Buffer::zeroed(&q, 2)?;
    let integers = Image2D::from_slice(&q, [2, 1], &[[1_u32; 4]; 2])?;
    refused(
        first_row.launch(&q, 64, &integers, &row),
        InvalidInput,
        &["`picture` has unsigned integer pixels"],
    );
    let floats = |width| Image2D::from_slice(&q, [width, 1], &vec![[0.5_f32; 4]; width]);
    refused(
        first_row.launch(&q, 64, &floats(3)?, &row),
        OutOfBounds,
        &["`row` has 2 elements", "at least 3"],
    );
    first_row.launch(&q, 64, &floats(2)?, &row)?;
    assert_eq!(row.to_vec(&q)?, [0.5; 2]);
    Ok(())
}

#[test]
fn strict_refuses_an_index_that_overflows() -> Result<()> {
    let (ctx, q) = start();
    let spread = kernels::Spread::new(&ctx)?;
    let values = Buffer::zeroed(&q, 4)?;
    refused(
        spread.launch(&q, 4, &values, 1 << 30),
        OutOfBounds,
        &["`strict`", "`values`", "3221225472"],
    );
    spread.launch(&q, 4, &values, 1 << 20)?;
    assert_eq!(values.to_vec(&q)?, [1; 4]);
    Ok(())
}
