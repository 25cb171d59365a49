//! What some driver gets wrong by itself. Each gives the right result, or a clear refusal.

use std::time::Duration;

use focal_runtime::ErrorKind::WorkSize;
use focal_runtime::{Buffer, DeviceKind, Event, NdRange, Queue, Result};

use crate::kernels::types::{HoldsTight, Padded, Snug, Tight};
use crate::kernels::*;
use crate::support::lacking::Capability::{PackedArguments, PaddedArguments};
use crate::support::lacking::{self, out_of_order_if_offered};
use crate::support::{refused, start};

#[test]
fn a_struct_that_ends_in_padding_is_read_right_or_refused() -> Result<()> {
    let (ctx, q) = start();
    let out = Buffer::zeroed(&q, 1)?;
    let padded = Padded {
        narrow: 7,
        ..Default::default()
    };
    let launched = ReadPadded::new(&ctx)?.launch(&q, 1, padded, &out);
    if PaddedArguments.needed_for(&ctx, launched)?.is_some() {
        assert_eq!(out.to_vec(&q)?, [7]);
    }
    Ok(())
}

#[test]
fn a_packed_struct_is_read_right_or_refused() -> Result<()> {
    let (ctx, q) = start();
    let out = Buffer::zeroed(&q, 1)?;
    let tight = |value| Tight { tag: 9, value };
    let held = HoldsTight {
        pair: [tight(1), tight(2)],
        ..Default::default()
    };

    let alone = ReadTight::new(&ctx)?.launch(&q, 1, tight(3), &out);
    if PackedArguments.needed_for(&ctx, alone)?.is_some() {
        assert_eq!(out.to_vec(&q)?, [3]);
    }
    let nested = ReadHeld::new(&ctx)?.bind(1, held, &out).launch(&q);
    if let Err(error) = &nested {
        assert!(
            error.to_string().contains("`held.pair[0].value`"),
            "{error}"
        );
    }
    if PackedArguments.needed_for(&ctx, nested)?.is_some() {
        assert_eq!(out.to_vec(&q)?, [2]);
    }

    // Every driver reads a packed struct whose numbers are aligned, and any struct in a buffer.
    let mut snug = Snug::default();
    snug.set_lanes([10, 20, 30, 40].into());
    snug.last = 5;
    ReadSnug::new(&ctx)?.launch(&q, 1, snug, &out)?;
    assert_eq!(out.to_vec(&q)?, [25]);
    ReadThroughBuffer::new(&ctx)?.launch(&q, 1, &Buffer::from_slice(&q, &[held])?, &out)?;
    assert_eq!(out.to_vec(&q)?, [2]);
    Ok(())
}

#[test]
fn a_launch_beyond_32_bits_reaches_its_last_id_or_is_refused() -> Result<()> {
    let (ctx, q) = start();
    let size: u64 = (1 << 32) + 1024;
    let out = Buffer::zeroed(&q, 1)?;
    let platform = ctx.device().platform().name();
    let has_31_bit_ids = platform.starts_with("Intel(R)") && ctx.device().kind() == DeviceKind::Cpu;
    let has_31_bit_offsets = platform == "NVIDIA CUDA";
    let has_32_bit_sizes = platform == "rusticl" || platform.starts_with("AMD");
    let check = |launch: Result<Event>, is_refused: bool, expected: u64| {
        if is_refused {
            refused(launch, WorkSize, &["in dimension 0", "above the limit of"]);
            lacking::report("huge work sizes");
        } else {
            launch.unwrap();
            assert_eq!(out.to_vec(&q).unwrap(), [expected]);
        }
    };

    let top = NdRange::new(16).offset(1 << 31);
    let either = FindEitherId::new(&ctx)?.launch(&q, top, (1 << 31) + 15, &out);
    check(either, has_31_bit_ids || has_31_bit_offsets, 2);
    let in_pieces = FindId::new(&ctx)?.launch(&q, size as usize, size - 1, &out);
    check(in_pieces, has_31_bit_ids, size - 1);
    let prime: u64 = (1 << 31) + 1031;
    let awkward = FindId::new(&ctx)?.launch(&q, prime as usize, prime - 1, &out);
    check(awkward, has_31_bit_ids, prime - 1);
    let whole = FindSize::new(&ctx)?.launch(&q, size as usize, &out);
    check(whole, has_31_bit_ids || has_32_bit_sizes, size);
    Ok(())
}

#[test]
fn a_kernel_knows_its_grid_in_every_dimension() -> Result<()> {
    let (ctx, q) = start();
    let describe = DescribeLast::new(&ctx)?;
    let out = Buffer::zeroed(&q, 3)?;
    // NVIDIA's driver runs so many groups of a later dimension in pieces.
    let length: usize = 2 * 70_000;
    for dimension in 0..3 {
        let along = |long, others| [0, 1, 2].map(|d| if d == dimension { long } else { others });
        let range = NdRange::new(along(length, 1))
            .local(along(2, 1))
            .offset(along(5, 0));
        describe.launch(&q, range, dimension, &out)?;
        assert_eq!(out.to_vec(&q)?, [length as u64 + 4, length as u64, 5]);
    }
    Ok(())
}

#[test]
fn threads_finish_their_out_of_order_queues() -> Result<()> {
    let (ctx, _) = start();
    let add = Add::new(&ctx)?;
    let work = |q: Queue| {
        let x = Buffer::zeroed(&q, 512)?;
        for _ in 0..500 {
            add.launch(&q, 512, 1, &x)?;
            q.flush()?;
            add.launch(&q, 512, 1, &x)?;
            q.finish()?;
        }
        x.to_vec(&q)
    };
    std::thread::scope(|scope| {
        let mut workers = Vec::new();
        for _ in 0..4 {
            let q = out_of_order_if_offered(&ctx)?;
            workers.push(scope.spawn(|| work(q)));
        }
        for worker in workers {
            assert_eq!(worker.join().unwrap()?, [1000; 512]);
        }
        Ok(())
    })
}

#[test]
fn finish_waits_for_commands_that_were_flushed() -> Result<()> {
    let (ctx, _) = start();
    let q = Queue::builder(&ctx).profiling(true).build()?;
    let slow = SlowAdd::new(&ctx)?;
    let x = Buffer::zeroed(&q, 4)?;
    for _ in 0..10 {
        let launch = slow.launch(&q, 4, 50_000, 1, &x)?;
        q.flush()?;
        q.finish()?;
        assert!(launch.is_complete()?);
    }
    Ok(())
}

#[test]
fn a_read_is_whole_while_another_thread_flushes() -> Result<()> {
    let (_, q) = start();
    let x = Buffer::zeroed(&q, 1 << 16)?;
    std::thread::scope(|scope| {
        let reader = scope.spawn(|| {
            for value in 1..500 {
                x.fill(&q, value)?;
                assert_eq!(x.to_vec(&q)?.last(), Some(&value));
            }
            Ok(())
        });
        while !reader.is_finished() {
            q.flush()?;
            // Without a pause, NVIDIA's driver gives the reader hardly any turns.
            std::thread::sleep(Duration::from_micros(20));
        }
        reader.join().unwrap()
    })
}

#[test]
fn a_kernel_knows_the_local_memory_that_it_declares() -> Result<()> {
    let (ctx, _) = start();
    let info = DeclareLocal::new(&ctx)?.info(ctx.device())?;
    assert!(info.local_memory() >= 400, "{info:?}");
    Ok(())
}
