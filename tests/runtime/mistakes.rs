//! The usual mistakes that only show at run time. Numbers 1 to 13 are compile errors, in `tests/ui`, and
//! number 24 needs a process of its own, in `tests/process`.

use focal_runtime::ErrorKind::{Build, OutOfBounds, OutOfMemory, WorkSize, WrongContext};
use focal_runtime::{Buffer, Context, Local, NdRange, Queue, Result, UserEvent};

use crate::kernels::*;
use crate::support::{refused, start};

#[focal_runtime::cl_kernels("tests/runtime/kernels/broken/body.cl")]
mod broken {}

fn still_works(ctx: &Context) -> Result<()> {
    let (q, x) = (ctx.queue(), Buffer::filled(&ctx.queue(), 3, 1)?);
    Add::new(ctx)?.launch(&q, 3, 1, &x)?;
    assert_eq!(x.to_vec(&q)?, [2; 3]);
    Ok(())
}

#[test]
fn m14_an_error_in_a_body_names_the_users_file_and_line() -> Result<()> {
    let (ctx, _) = start();
    let places = [
        "tests/runtime/kernels/broken/helper.h:2:",
        "tests/runtime/kernels/broken/body.cl:4:",
    ];
    refused(
        broken::Broken::new(&ctx),
        Build,
        &[places[0], places[1], "missing_in_body", "`broken`"],
    );
    still_works(&ctx)
}

#[test]
fn m15_a_work_size_larger_than_the_buffer() -> Result<()> {
    let (ctx, q) = start();
    let (saxpy, x, y) = (
        Saxpy::new(&ctx)?,
        Buffer::filled(&q, 1000, 1.0)?,
        Buffer::zeroed(&q, 999)?,
    );
    saxpy.launch(&q, 999, 1.0, &x, &y)?;
    refused(
        saxpy.launch(&q, 1000, 1.0, &x, &y),
        OutOfBounds,
        &["`saxpy`", "`y`", "999", "1000"],
    );
    refused(
        saxpy.launch(&q, NdRange::new(999).offset(1), 1.0, &x, &y),
        OutOfBounds,
        &["`y`"],
    );
    refused(
        saxpy.launch(&q, NdRange::new(999).local(8).round_up(), 1.0, &x, &y),
        OutOfBounds,
        &["`y`"],
    );
    refused(
        saxpy.launch(&q, 999, 1.0, &x.slice(..5)?, &y),
        OutOfBounds,
        &["`x`", "5", "999"],
    );
    assert_eq!(y.to_vec(&q)?, [1.0; 999]);
    Ok(())
}

#[test]
fn m16_a_global_size_that_is_no_multiple_of_the_local_size() -> Result<()> {
    let (ctx, q) = start();
    let outcome =
        Indices::new(&ctx)?.launch(&q, NdRange::new(100).local(64), &Buffer::zeroed(&q, 100)?);
    refused(outcome, WorkSize, &["`indices`", "100", "64", "round_up"]);
    still_works(&ctx)
}

#[test]
fn m17_a_local_size_above_the_limit() -> Result<()> {
    let (ctx, q) = start();
    let (indices, most) = (Indices::new(&ctx)?, ctx.device().max_group_size());
    let outcome = indices.launch(
        &q,
        NdRange::new(2 * most).local(2 * most),
        &Buffer::zeroed(&q, 2 * most)?,
    );
    refused(
        outcome,
        WorkSize,
        &["`indices`", &(2 * most).to_string(), &most.to_string()],
    );
    still_works(&ctx)
}

#[test]
fn m18_local_memory_above_the_limit() -> Result<()> {
    let (ctx, q) = start();
    let (kernel, out) = (MaybeScratch::new(&ctx)?, Buffer::zeroed(&q, 1)?);
    let (most, own) = (
        ctx.device().local_memory(),
        kernel.info(ctx.device())?.local_memory(),
    );
    let fits = (most - own) as usize / 4;
    for count in [fits + 1, usize::MAX] {
        let words = [
            "`maybe_scratch`",
            "`scratch`",
            &count.to_string(),
            &most.to_string(),
        ];
        refused(
            kernel.launch(&q, 1, 3, Local::new(count), &out),
            OutOfMemory,
            &words,
        );
    }
    kernel.launch(&q, 1, 3, Local::new(fits), &out)?;
    assert_eq!(out.to_vec(&q)?, [3]);
    Ok(())
}

#[test]
fn m19_objects_of_another_context() -> Result<()> {
    let ((ctx, q), (_, foreign_q)) = (start(), start());
    let (add, own, foreign) = (
        Add::new(&ctx)?,
        Buffer::zeroed(&q, 4)?,
        Buffer::zeroed(&foreign_q, 4)?,
    );
    let event = foreign.fill(&foreign_q, 1)?;
    refused(
        add.launch(&q, 4, 1, &foreign),
        WrongContext,
        &["`add`", "`x`", "buffer"],
    );
    refused(
        add.launch(&foreign_q, 4, 1, &own),
        WrongContext,
        &["`add`", "queue"],
    );
    refused(
        add.launch_after(&q, &[&event], 4, 1, &own),
        WrongContext,
        &["`add`", "event"],
    );
    refused(own.to_vec(&foreign_q), WrongContext, &["queue"]);
    refused(own.fill(&q.after(&[&event]), 1), WrongContext, &["event"]);
    refused(own.copy_from(&q, &foreign), WrongContext, &["source"]);
    refused(own.map(&foreign_q), WrongContext, &["queue"]);
    assert_eq!(own.to_vec(&q)?, [0; 4]);
    still_works(&ctx)
}

/// The mistake can't be written, since the transfer owns the memory. These are the nearest things that can.
#[test]
fn m20_a_read_whose_handle_is_dropped_or_forgotten_corrupts_nothing() -> Result<()> {
    let (ctx, q) = start();
    let (x, gate) = (Buffer::filled(&q, 4096, 9_u8)?, UserEvent::new(&ctx)?);
    let held = q.after(&[&gate.event()]);
    drop(x.read_async(&held, vec![0; 4096])?);
    std::mem::forget(x.read_async(&held, vec![0; 4096])?);
    // Memory that had been freed would be handed out again here.
    let later = [vec![1_u8; 4096], vec![1; 4096]];
    gate.complete()?;
    q.finish()?;
    assert_eq!(std::hint::black_box(later), [[1; 4096]; 2]);
    Ok(())
}

#[test]
fn m21_a_write_on_one_queue_and_a_launch_on_another() -> Result<()> {
    let (ctx, first) = start();
    let (saxpy, second, n) = (Saxpy::new(&ctx)?, Queue::new(&ctx)?, 1 << 22);
    let (x, y, gate) = (
        Buffer::zeroed(&first, n)?,
        Buffer::zeroed(&first, n)?,
        UserEvent::new(&ctx)?,
    );
    x.write_async(&first.after(&[&gate.event()]), vec![3.0; n])?;
    let launch = saxpy.launch(&second, n, 2.0, &x, &y)?;
    assert!(!launch.is_complete()?);
    gate.complete()?;
    assert!(y.to_vec(&second)?.iter().all(|&y| y == 6.0));
    Ok(())
}

#[test]
fn m22_empty_buffers_and_empty_launches() -> Result<()> {
    let (ctx, q) = start();
    let (empty, answer) = (
        Buffer::<i32>::from_slice(&q, &[])?,
        Buffer::filled(&q, 1, 5)?,
    );
    let is_null = IsNull::new(&ctx)?;
    Indices::new(&ctx)?.launch(&q, 0, &empty)?.wait()?;
    is_null.launch(&q, [3, 0], &empty, &answer)?.wait()?;
    empty.fill(&q, 1)?.wait()?;
    empty.copy_from(&q, &answer.slice(1..)?)?.wait()?;
    assert!(empty.to_vec(&q)?.is_empty() && empty.map_mut(&q)?.is_empty());
    assert!(empty.read_async(&q, Vec::new())?.wait()?.is_empty());
    assert_eq!(answer.to_vec(&q)?, [5]);
    is_null.launch(&q, 1, &empty, &answer)?;
    assert_eq!(answer.to_vec(&q)?, [1]);
    Ok(())
}

#[test]
fn m23_one_kernel_launched_from_many_threads() -> Result<()> {
    let (ctx, q) = start();
    let (add, shared) = (Add::new(&ctx)?, Buffer::zeroed(&q, 64)?);
    let work = |amount: u32| {
        let q = if amount.is_multiple_of(2) {
            q.clone()
        } else {
            Queue::new(&ctx)?
        };
        let own = Buffer::zeroed(&q, 64)?;
        for _ in 0..300 {
            add.launch(&q, 64, amount, &own)?;
            add.launch(&q, 64, amount, &shared)?;
        }
        own.to_vec(&q)
    };
    std::thread::scope(|scope| {
        for (amount, thread) in
            [1, 2, 3, 4].map(|amount| (amount, scope.spawn(move || work(amount))))
        {
            assert_eq!(thread.join().unwrap().unwrap(), [300 * amount; 64]);
        }
    });
    assert_eq!(shared.to_vec(&q)?, [3000; 64]);
    Ok(())
}
