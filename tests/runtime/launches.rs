//! Arguments and work sizes.

use focal_runtime::ErrorKind::{Conflict, WorkSize};
use focal_runtime::{Buffer, Float3, Int4, Local, NdRange, Result};

use crate::kernels::*;
use crate::support::lacking::{Capability, out_of_order_if_offered};
use crate::support::{refused, start};

#[test]
fn a_hundred_indices_sum_to_4950() -> Result<()> {
    let (ctx, q) = start();
    let out = Buffer::zeroed(&q, 100)?;
    Indices::new(&ctx)?.launch(&q, 100, &out)?;
    assert_eq!(out.to_vec(&q)?.iter().sum::<i32>(), 4950);
    Ok(())
}

#[test]
fn squares_summed_through_local_memory_total_338350() -> Result<()> {
    let (ctx, q) = start();
    let x = Buffer::from_slice(&q, &(1..=100).collect::<Vec<_>>())?;
    let sums = Buffer::zeroed(&q, 10)?;
    SumSquares::new(&ctx)?.launch(&q, NdRange::new(100).local(10), &x, Local::new(10), &sums)?;
    let sums = sums.to_vec(&q)?;
    assert_eq!(sums[0], 385);
    assert_eq!(sums.iter().sum::<i32>(), 338_350);
    Ok(())
}

#[test]
fn values_of_every_width_and_arrays_arrive_whole() -> Result<()> {
    let (ctx, q) = start();
    let wide = Buffer::zeroed(&q, 11)?;
    let narrow = Buffer::zeroed(&q, 5)?;
    let three = Float3::from([1.0, 2.0, 4.0]);
    let four = Int4::from([1, 2, 4, 8]);
    let widths = Widths::new(&ctx)?;
    widths.launch(
        &q,
        1,
        -1,
        255,
        -300,
        65_535,
        -70_000,
        1 << 31,
        -1 << 40,
        1 << 63,
        0.5,
        three,
        four,
        &wide,
    )?;
    let expected = [
        -1,
        255,
        -300,
        65_535,
        -70_000,
        1 << 31,
        -1 << 40,
        i64::MIN,
        1,
        7,
        15,
    ];
    assert_eq!(wide.to_vec(&q)?, expected);

    let weights = [1.0, 2.0, 3.0, 4.0, 5.0];
    Weigh::new(&ctx)?.launch(&q, 5, types::Filter { weights }, &narrow)?;
    assert_eq!(narrow.to_vec(&q)?, weights);
    Ok(())
}

#[test]
fn doubles_arrive_whole() -> Result<()> {
    let (ctx, q) = start();
    let Some(add) = Capability::Doubles.needed_for(&ctx, AddDoubles::new(&ctx))? else {
        return Ok(());
    };
    let out = Buffer::zeroed(&q, 1)?;
    add.launch(&q, 1, 0, 0.1, [9.0, 0.2].into(), &out)?;
    assert_eq!(out.to_vec(&q)?, [0.1 + 0.2]);
    Ok(())
}

#[test]
fn awkward_sizes_visit_each_id_once() -> Result<()> {
    let (ctx, q) = start();
    let count = CountVisits::new(&ctx)?;
    for q in [q, out_of_order_if_offered(&ctx)?] {
        for size in [
            [1_000_003, 1, 1],
            [1031, 1033, 1],
            [4099, 131, 1],
            [101, 103, 107],
            [3, 100_003, 2],
        ] {
            let [width, height, depth] = size.map(|side| side + 1);
            let visits = Buffer::zeroed(&q, width * height * depth)?;
            count.launch(
                &q,
                NdRange::new(size).offset([1; 3]),
                width as u64,
                height as u64,
                &visits,
            )?;
            for (i, count) in visits.to_vec(&q)?.into_iter().enumerate() {
                let point = [i % width, i / width % height, i / width / height];
                // The offset leaves out each point that has a coordinate of 0.
                let expected = if point.contains(&0) { 0 } else { 1 };
                assert_eq!(count, expected, "at {point:?} of {size:?}");
            }
        }
    }
    Ok(())
}

#[test]
fn a_kernel_that_looks_sees_exactly_the_shape_given() -> Result<()> {
    let (ctx, q) = start();
    let shape = Shape::new(&ctx)?;
    let out = Buffer::zeroed(&q, 9)?;
    shape.launch(&q, 100_003, &out)?;
    assert_eq!(out.to_vec(&q)?[..2], [0, 100_003]);
    shape.launch(
        &q,
        NdRange::new([6, 4, 2]).local([3, 2, 1]).offset([7, 8, 9]),
        &out,
    )?;
    assert_eq!(out.to_vec(&q)?, [7, 6, 3, 8, 4, 2, 9, 2, 1]);
    shape.launch(&q, NdRange::new([5, 3]).local([4, 2]).round_up(), &out)?;
    assert_eq!(out.to_vec(&q)?[..6], [0, 8, 4, 0, 4, 2]);

    shape.launch(&q, NdRange::new(1009).round_up(), &out)?;
    let seen = out.to_vec(&q)?;
    let global = seen[1];
    let local = seen[2];
    let multiple = shape.info(ctx.device())?.preferred_group_multiple() as u64;
    assert_eq!(global, 1009_u64.next_multiple_of(local));
    assert_eq!(local % multiple, 0);
    Ok(())
}

#[test]
fn a_required_group_size_applies_unasked() -> Result<()> {
    let (ctx, q) = start();
    let reverse = ReverseEights::new(&ctx)?;
    let x = Buffer::from_slice(&q, &(0..16).collect::<Vec<_>>())?;
    refused(
        reverse.launch(&q, NdRange::new(16).local(4), &x),
        WorkSize,
        &["[4]", "requires [8, 1, 1]"],
    );
    refused(
        reverse.launch(&q, 12, &x),
        WorkSize,
        &["12", "required local size 8"],
    );
    reverse.launch(&q, 16, &x)?;
    assert_eq!(
        x.to_vec(&q)?,
        [7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8]
    );
    Ok(())
}

#[test]
fn sizes_that_overflow_never_reach_the_driver() -> Result<()> {
    let (ctx, q) = start();
    let shape = Shape::new(&ctx)?;
    let out = Buffer::zeroed(&q, 9)?;
    refused(
        shape.launch(&q, [usize::MAX, 2], &out),
        WorkSize,
        &["overflows"],
    );
    refused(
        shape.launch(&q, NdRange::new(2).offset(usize::MAX), &out),
        WorkSize,
        &["overflows"],
    );
    refused(
        shape.launch(&q, NdRange::new(usize::MAX).local(2).round_up(), &out),
        WorkSize,
        &["overflows"],
    );
    refused(
        shape.launch(&q, NdRange::new(1 << 40).local(1), &out),
        WorkSize,
        &["work-groups"],
    );
    refused(
        shape.launch(&q, usize::MAX, &out),
        WorkSize,
        &["work-groups"],
    );
    refused(
        shape.launch(&q, (1 << 40) + 15, &out),
        WorkSize,
        &["work-groups"],
    );
    refused(
        shape.launch(&q, NdRange::new(4).local(0), &out),
        WorkSize,
        &["side of 0"],
    );
    Ok(())
}

#[test]
fn a_written_restrict_pointer_gets_memory_of_its_own() -> Result<()> {
    let (ctx, q) = start();
    let copy = CopyApart::new(&ctx)?;
    let half = ctx.device().slice_alignment();
    let x = Buffer::from_slice(&q, &[vec![1; half], vec![2; half]].concat())?;
    let words = ["`from`", "`to`", "`restrict`", "4 bytes"];
    refused(
        copy.launch(&q, 1, &x.slice(..=half)?, &x.slice(half..)?),
        Conflict,
        &words,
    );
    copy.launch(&q, half, &x.slice(..half)?, &x.slice(half..)?)?;
    assert_eq!(x.to_vec(&q)?, vec![1; 2 * half]);
    Ok(())
}

#[test]
fn constant_and_empty_local_memory_work() -> Result<()> {
    let (ctx, q) = start();
    let table = Buffer::from_slice(&q, &[5, 6, 7])?.into_read_only();
    let out = Buffer::zeroed(&q, 1)?;
    LookUp::new(&ctx)?.launch(&q, 1, &table, 2, &out)?;
    assert_eq!(out.to_vec(&q)?, [7]);
    MaybeScratch::new(&ctx)?.launch(&q, 1, 0, Local::new(0), &out)?;
    assert_eq!(out.to_vec(&q)?, [-1]);
    Ok(())
}

#[test]
fn a_stored_launch_keeps_its_buffers_and_shares_its_kernel() -> Result<()> {
    let (ctx, q) = start();
    let saxpy = Saxpy::new(&ctx)?;
    let y = Buffer::zeroed(&q, 4)?;
    let mut step = saxpy.bind(4, 1.0, &Buffer::filled(&q, 4, 1.0)?, &y);
    let tens = Buffer::filled(&q, 4, 10.0)?;
    step.launch(&q)?;
    saxpy.launch(&q, 1, 100.0, &tens, &y)?;
    step.launch(&q)?;
    step.set_a(3.0);
    step.set_x(&tens);
    step.resize(NdRange::new(2).offset(2));
    step.launch(&q)?;
    assert_eq!(y.to_vec(&q)?, [1002.0, 2.0, 32.0, 32.0]);
    let range = step.range();
    assert!(!range.rounds_up());
    assert!(format!("{step:?}").len() < 300, "{step:?}");
    assert_eq!(step.name(), "saxpy");
    assert_eq!(range.global(), [2]);
    assert_eq!(range.offset(), [2]);
    assert_eq!(range.local(), None);
    Ok(())
}

#[test]
fn a_new_buffer_at_a_freed_address_is_a_new_argument() -> Result<()> {
    let (ctx, q) = start();
    ctx.set_pool_limit(0);
    let add = Add::new(&ctx)?;
    for i in 0..50 {
        let x = Buffer::filled(&q, 4, i)?;
        add.launch(&q, 4, 1, &x)?;
        assert_eq!(x.to_vec(&q)?, [i + 1; 4]);
    }
    Ok(())
}
