//! Arrays that a kernel declares: their bounds, and the work-groups that fit them.

use focal_runtime::ErrorKind::{OutOfBounds, WorkSize};
use focal_runtime::{Buffer, NdRange, Result, cl_kernels};

use crate::support::{refused, start};

#[cl_kernels("tests/bounds/arrays.cl")]
mod kernels {}

#[test]
fn a_constant_table_has_a_bound() -> Result<()> {
    let (ctx, q) = start();
    let prime = kernels::Prime::new(&ctx)?;
    let out = Buffer::zeroed(&q, 1)?;
    prime.launch(&q, 1, &out, 4)?;
    for which in [5, -1, 1 << 28] {
        let words = ["`PRIMES` has 5 elements", &format!("its element {which};")];
        refused(prime.launch(&q, 1, &out, which), OutOfBounds, &words);
    }
    assert_eq!(out.to_vec(&q)?, [11]);
    Ok(())
}

#[test]
fn a_private_array_has_a_bound() -> Result<()> {
    let (ctx, q) = start();
    let moving_sum = kernels::MovingSum::new(&ctx)?;
    let input = Buffer::filled(&q, 100, 2)?;
    let out = Buffer::zeroed(&q, 3)?;
    moving_sum.launch(&q, 3, &input, &out, 6)?;
    let outcome = moving_sum.launch(&q, 3, &input, &out, 7);
    refused(outcome, OutOfBounds, &["`recent` has 6 elements"]);
    assert_eq!(out.to_vec(&q)?, [12; 3]);
    Ok(())
}

#[test]
fn a_group_is_chosen_to_fit_a_local_array_and_a_larger_one_is_refused() -> Result<()> {
    let (ctx, q) = start();
    let mirror = kernels::Mirror::new(&ctx)?;
    let mut expected: Vec<i32> = (0..24 * 512).collect();
    let values = Buffer::from_slice(&q, &expected)?;
    mirror.launch(&q, expected.len(), &values)?;
    expected.chunks_mut(24).for_each(<[i32]>::reverse);
    assert_eq!(values.to_vec(&q)?, expected);

    let outcome = mirror.launch(&q, NdRange::new(64).local(32), &values);
    refused(outcome, OutOfBounds, &["`row` has 24 elements"]);
    Ok(())
}

#[test]
fn a_group_takes_the_shape_of_its_tile() -> Result<()> {
    let (ctx, q) = start();
    let sides = Buffer::zeroed(&q, 3)?;
    let square = kernels::Square::new(&ctx)?;
    square.launch(&q, [64, 64], &sides)?;
    assert_eq!(sides.to_vec(&q)?, [4, 4, 1]);
    square.launch(&q, [9, 10], &sides)?;
    assert_eq!(sides.to_vec(&q)?, [3, 2, 1]);
    square.launch(&q, NdRange::new([61, 67]).round_up(), &sides)?;
    assert_eq!(sides.to_vec(&q)?, [4, 4, 1]);

    kernels::Flat::new(&ctx)?.launch(&q, [100, 100], &sides)?;
    assert_eq!(sides.to_vec(&q)?, [5, 5, 1]);
    kernels::PaddedRows::new(&ctx)?.launch(&q, [16 * 17, 8], &sides)?;
    assert_eq!(sides.to_vec(&q)?, [16, 2, 1]);
    kernels::Brick::new(&ctx)?.launch(&q, [24, 24, 24], &sides)?;
    assert_eq!(sides.to_vec(&q)?, [4, 3, 2]);
    Ok(())
}

#[test]
fn a_group_is_chosen_again_when_an_argument_leaves_it_no_room() -> Result<()> {
    let (ctx, q) = start();
    let sides = Buffer::zeroed(&q, 3)?;
    let halo = kernels::Halo::new(&ctx)?;
    for (radius, side) in [(2, 20), (4, 16), (6, 10)] {
        halo.launch(&q, [160, 2], &sides, radius)?;
        assert_eq!(sides.to_vec(&q)?, [side, 1, 1]);
    }
    let outcome = halo.launch(&q, [160, 2], &sides, 12);
    refused(outcome, OutOfBounds, &["`tile`", "No local size was given"]);
    Ok(())
}

#[test]
fn private_arrays_fit_the_stack_whatever_the_work_size() -> Result<()> {
    let (ctx, q) = start();
    let roomy = kernels::Roomy::new(&ctx)?;
    let ranges = [4096, 4093, 8209].map(NdRange::new);
    for range in ranges.into_iter().chain([NdRange::new(4093).round_up()]) {
        let values = Buffer::filled(&q, 4093, 7)?;
        roomy.launch(&q, range, &values, 4093)?;
        assert_eq!(values.to_vec(&q)?, Vec::from_iter(7..4100));
    }
    let values = Buffer::filled(&q, 4096, 7)?;
    kernels::RoomyInGroups::new(&ctx)?.launch(&q, 4096, &values)?;
    assert_eq!(values.to_vec(&q)?, Vec::from_iter(7..4103));
    Ok(())
}

#[test]
fn a_group_that_would_overflow_the_stack_is_refused() -> Result<()> {
    let (ctx, q) = start();
    let roomy = kernels::Roomy::new(&ctx)?;
    let values = Buffer::filled(&q, 4096, 7)?;
    let in_groups = |side| roomy.launch(&q, NdRange::new(4096).local(side), &values, 2);
    // Only this driver keeps the arrays of a whole group on one stack.
    if ctx.device().platform().name() == "Portable Computing Language" {
        let words = ["8192 bytes of private arrays", "groups of at most"];
        refused(in_groups(4096), WorkSize, &words);
    }
    in_groups(16)?;
    assert_eq!(values.slice(..2)?.to_vec(&q)?, [7, 8]);
    Ok(())
}
