//! The usual mistakes that show only at run time. Numbers 1 to 13 are compile errors, in
//! `tests/ui`. Number 24 needs a process of its own, so it is in `tests/process`.

use focal_runtime::ErrorKind::{Build, OutOfBounds, OutOfMemory, WorkSize, WrongContext};
use focal_runtime::{Buffer, Context, Local, NdRange, Queue, Result, UserEvent};

use crate::kernels::*;
use crate::support::{refused, start};

#[focal_runtime::cl_kernels("tests/runtime/kernels/broken/body.cl")]
mod broken {}

fn still_works(ctx: &Context) -> Result<()> {
    let q = ctx.queue();
    let x = Buffer::filled(&q, 3, 1)?;
    Add::new(ctx)?.launch(&q, 3, 1, &x)?;
    assert_eq!(x.to_vec(&q)?, [2; 3]);
    Ok(())
}

#[test]
fn m14_an_error_in_a_body_names_the_users_file_and_line() -> Result<()> {
    let (ctx, _) = start();
    let words = [
        "tests/runtime/kernels/broken/helper.h:2:",
        "tests/runtime/kernels/broken/body.cl:4:",
        "missing_in_body",
        "`broken`",
    ];
    refused(broken::Broken::new(&ctx), Build, &words);
    still_works(&ctx)
}

#[test]
fn m15_a_work_size_larger_than_the_buffer() -> Result<()> {
    let (ctx, q) = start();
    let saxpy = Saxpy::new(&ctx)?;
    let x = Buffer::filled(&q, 1000, 1.0)?;
    let y = Buffer::zeroed(&q, 999)?;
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
    let indices = Indices::new(&ctx)?;
    let most = ctx.device().max_group_size();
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
    let kernel = MaybeScratch::new(&ctx)?;
    let out = Buffer::zeroed(&q, 1)?;
    let most = ctx.device().local_memory();
    let own = kernel.info(ctx.device())?.local_memory();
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
    let (ctx, q) = start();
    let (_, foreign_q) = start();
    let add = Add::new(&ctx)?;
    let own = Buffer::zeroed(&q, 4)?;
    let foreign = Buffer::zeroed(&foreign_q, 4)?;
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

/// A transfer owns its host memory, so a program can't free that memory too early. The nearest
/// that it can do is to drop or forget the transfer.
#[test]
fn m20_a_read_whose_handle_is_dropped_or_forgotten_corrupts_nothing() -> Result<()> {
    let (ctx, q) = start();
    let x = Buffer::filled(&q, 4096, 9_u8)?;
    let gate = UserEvent::new(&ctx)?;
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
    let saxpy = Saxpy::new(&ctx)?;
    let second = Queue::new(&ctx)?;
    let n = 1 << 22;
    let x = Buffer::zeroed(&first, n)?;
    let y = Buffer::zeroed(&first, n)?;
    let gate = UserEvent::new(&ctx)?;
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
    let empty = Buffer::<i32>::from_slice(&q, &[])?;
    let answer = Buffer::filled(&q, 1, 5)?;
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
    let add = Add::new(&ctx)?;
    let shared = Buffer::zeroed(&q, 64)?;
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
        let mut threads = Vec::new();
        for amount in 1..=4 {
            threads.push(scope.spawn(move || work(amount)));
        }
        for (amount, thread) in (1..).zip(threads) {
            assert_eq!(thread.join().unwrap().unwrap(), [300 * amount; 64]);
        }
    });
    assert_eq!(shared.to_vec(&q)?, [3000; 64]);
    Ok(())
}
