//! Making, filling, slicing, casting and copying buffers.

use std::fmt::Debug;

use focal_runtime::ErrorKind::{Conflict, InvalidInput, OutOfBounds, OutOfMemory, WrongContext};
use focal_runtime::{Buffer, ClType, Float3, Float4, Operation, Pinned, Queue, Result, UserEvent};

use crate::kernels::{Add, Indices, IsNull};
use crate::support::lacking::Capability;
use crate::support::{refused, start};

fn round_trips<T: ClType + PartialEq + Debug>(q: &Queue, of: fn(u8) -> T) -> Result<()> {
    let data: Vec<T> = (0..=100).map(of).collect();
    let buffer = Buffer::from_slice(q, &data)?;
    assert_eq!(buffer.len(), 101);
    assert_eq!(buffer.to_vec(q)?, data.clone());

    let mut pinned = Pinned::zeroed(q.context(), 101)?;
    buffer.fill(q, of(42))?;
    buffer.read(q, &mut pinned)?;
    assert_eq!(pinned[..], [of(42); 101]);

    buffer.write(q, &Pinned::from_slice(q.context(), &data)?)?;
    let copy = Buffer::zeroed(q, 101)?;
    copy.copy_from(q, &buffer)?;
    assert_eq!(copy.to_vec(q)?, data);

    copy.set(q, 100, of(7))?;
    assert_eq!(copy.get(q, 99)?, of(99));
    assert_eq!(copy.duplicate(q)?.get(q, 100)?, of(7));
    Ok(())
}

#[test]
fn round_trips_and_fills_of_each_type() -> Result<()> {
    let (_, q) = start();
    round_trips(&q, |i| i)?;
    round_trips(&q, |i| -i32::from(i))?;
    round_trips(&q, |i| f32::from(i) / 3.0)?;
    round_trips(&q, |i| f64::from(i) / 3.0)?;
    round_trips(&q, |i| Float3::from([f32::from(i), 1.0, 2.0]))?;
    // No driver fills with patterns of 12 or 48 bytes.
    round_trips(&q, |i| [f32::from(i), 1.0, 2.0])?;
    round_trips(&q, |i| {
        [1.0, 2.0, 3.0].map(|x| Float4::from([x, f32::from(i), 0.0, 0.0]))
    })
}

#[test]
fn a_fill_reaches_exactly_its_slice_at_any_start() -> Result<()> {
    let (_, q) = start();
    for (start, end) in [(0, 1), (1, 2), (3, 20_000), (32, 64), (7, 7)] {
        let words = Buffer::filled(&q, 20_001, 1_u16)?;
        let triples = Buffer::filled(&q, 20_001, [1_u32; 3])?;
        words.slice(start..end)?.fill(&q, 0x0203)?;
        triples.slice(start..end)?.fill(&q, [2, 3, 4])?;

        let mut expected_words = vec![1; 20_001];
        let mut expected_triples = vec![[1; 3]; 20_001];
        expected_words[start..end].fill(0x0203);
        expected_triples[start..end].fill([2, 3, 4]);
        assert!(words.to_vec(&q)? == expected_words, "{start}..{end}");
        assert!(triples.to_vec(&q)? == expected_triples, "{start}..{end}");
    }
    Ok(())
}

#[test]
fn a_kernel_takes_a_slice_of_a_slice_if_it_is_aligned() -> Result<()> {
    let (ctx, q) = start();
    let indices = Indices::new(&ctx)?;
    let step = ctx.device().slice_alignment() / 4;
    let whole = Buffer::filled(&q, 4 * step, -1)?;
    let unaligned = whole.slice(step + 1..)?;
    let aligned = unaligned.slice(step - 1..step + 2)?;
    indices.launch(&q, 3, &aligned)?;
    assert_eq!(
        whole.slice(2 * step - 1..=2 * step + 3)?.to_vec(&q)?,
        [-1, 0, 1, 2, -1]
    );

    let alignment = format!("multiple of {} bytes", 4 * step);
    refused(
        indices.launch(&q, 3, &whole.slice(1..)?),
        InvalidInput,
        &["`indices`", "`out`", &alignment],
    );
    Ok(())
}

#[test]
fn overlapping_copies_move_as_memmove_does() -> Result<()> {
    let (_, q) = start();
    let x = Buffer::from_slice(&q, &[1, 2, 3, 4, 5])?;
    x.slice(1..)?.copy_from(&q, &x.slice(..4)?)?;
    assert_eq!(x.to_vec(&q)?, [1, 1, 2, 3, 4]);
    x.slice(..3)?.copy_from(&q, &x.slice(2..)?)?;
    x.copy_from(&q, &x)?;
    assert_eq!(x.to_vec(&q)?, [2, 3, 4, 3, 4]);
    Ok(())
}

#[test]
fn clones_casts_and_access_markers_share_the_memory() -> Result<()> {
    let (ctx, q) = start();
    let mut bytes = Buffer::filled(&q, 8, 1_u8)?;
    let mut other = Buffer::filled(&q, 2, 9_u8)?;
    Add::new(&ctx)?.launch(&q, 2, 0x0101_0101, &bytes.cast::<u32>()?.into_write_only())?;
    let read_only = bytes.clone().into_read_only();
    read_only.slice(..1)?.write(&q, &[7])?;
    std::mem::swap(&mut bytes, &mut other);
    assert_eq!(other.to_vec(&q)?, vec![7, 2, 2, 2, 2, 2, 2, 2]);
    assert_eq!(bytes.to_vec(&q)?, vec![9, 9]);
    assert_eq!(format!("{read_only:?}"), "Buffer<u8, ReadOnly> { len: 8 }");

    refused(bytes.cast::<u32>(), InvalidInput, &["2 bytes", "`u32`"]);
    refused(
        other.slice(1..5)?.cast::<u32>(),
        InvalidInput,
        &["4-byte alignment"],
    );
    Ok(())
}

#[test]
#[allow(clippy::reversed_empty_ranges)]
fn wrong_ranges_and_lengths_change_nothing() -> Result<()> {
    let (_, q) = start();
    let x = Buffer::from_slice(&q, &[1, 2, 3])?;
    let mut out = [9, 9];
    refused(x.slice(1..4), OutOfBounds, &["1..4", "3 elements"]);
    refused(x.slice(2..1), OutOfBounds, &["2..1"]);
    refused(x.slice(..=usize::MAX), OutOfBounds, &["3 elements"]);
    refused(
        x.write(&q, &[0; 4]),
        OutOfBounds,
        &["has 4 elements", "3 are needed"],
    );
    refused(
        x.read(&q, &mut out),
        OutOfBounds,
        &["has 2 elements", "3 are needed"],
    );
    refused(
        x.copy_from(&q, &x.slice(1..)?),
        OutOfBounds,
        &["the source has 2"],
    );
    assert_eq!(x.to_vec(&q)?, vec![1, 2, 3]);
    assert_eq!(out, [9, 9]);
    Ok(())
}

#[test]
fn sizes_beyond_any_memory_are_errors() -> Result<()> {
    let (ctx, q) = start();
    refused(
        Buffer::<f64>::zeroed(&q, usize::MAX / 4),
        OutOfMemory,
        &["overflows"],
    );
    refused(
        Buffer::<u8>::zeroed(&q, 1 << 50),
        OutOfMemory,
        &["1125899906842624", "too large"],
    );
    refused(
        Buffer::<f64>::scratch(&q, usize::MAX),
        OutOfMemory,
        &["overflows"],
    );
    refused(
        Buffer::<u8>::scratch(&q, 1 << 50),
        OutOfMemory,
        &["too large"],
    );
    refused(
        Pinned::<u8>::zeroed(&ctx, 1 << 50),
        OutOfMemory,
        &["1125899906842624"],
    );
    assert_eq!(Buffer::filled(&q, 1, 5)?.to_vec(&q)?, [5]);
    Ok(())
}

#[test]
fn kernels_take_equal_slices_and_any_number_of_different_ones() -> Result<()> {
    let (ctx, q) = start();
    let add = Add::new(&ctx)?;
    let step = ctx.device().slice_alignment() / 4;
    let x = Buffer::zeroed(&q, step + 700)?;
    let kept = x.slice(step..=step)?;
    for len in 1..=700 {
        add.launch(&q, 1, 1, &x.slice(step..step + len)?)?;
        add.launch(&q, 1, 1, &x.slice(step..step + len)?)?;
        add.launch(&q, 1, 1, &kept)?;
    }
    assert_eq!(kept.to_vec(&q)?, [2100]);
    Ok(())
}

#[test]
fn overlapping_slices_are_dropped_in_any_order() -> Result<()> {
    let (ctx, q) = start();
    ctx.set_pool_limit(0);
    let add = Add::new(&ctx)?;
    let step = ctx.device().slice_alignment() / 4;
    let x = Buffer::zeroed(&q, 40 * step)?;
    let mut expected = vec![0; 40 * step];
    let mut slices = Vec::new();
    for i in 0..2000 {
        // The factors only scatter the starts and lengths.
        let first = i * 7 % 20;
        let blocks = 1 + i * 13 % 19;
        let range = first * step..(first + blocks) * step - i % 3;
        let slice = x.slice(range.clone())?;
        add.launch(&q, range.len(), 1, &slice)?;
        slices.push(slice);
        for count in &mut expected[range] {
            *count += 1;
        }
        if slices.len() > i % 9 {
            slices.swap_remove(i % slices.len());
        }
    }
    assert_eq!(x.to_vec(&q)?, expected);
    Ok(())
}

#[test]
fn a_scratch_buffer_is_an_ordinary_one_without_the_fill() -> Result<()> {
    let (ctx, q) = start();
    let timed = Queue::builder(&ctx).profiling(true).build()?;
    let x = Buffer::<i32>::scratch(&timed, 4)?;
    assert_eq!(x.to_vec(&timed)?.len(), 4);
    if let Some(profile) = Capability::Timer.needed_for(&ctx, ctx.profile())? {
        let operations: Vec<Operation> = profile.rows().iter().map(|row| row.operation()).collect();
        assert_eq!(operations, [Operation::Read]);
    }

    Indices::new(&ctx)?.launch(&q, 4, &x)?;
    x.map_mut(&q)?[0] = 9;
    assert_eq!(x.to_vec(&q)?, [9, 1, 2, 3]);
    assert!(Buffer::<i32>::scratch(&q, 0)?.is_empty());
    Ok(())
}

#[test]
fn a_kernel_gets_an_empty_buffer_as_a_null_pointer() -> Result<()> {
    let (ctx, q) = start();
    let is_null = IsNull::new(&ctx)?;
    let answer = Buffer::scratch(&q, 1)?;
    let empty = Buffer::empty(&ctx);
    let full = Buffer::zeroed(&q, 1)?;
    for (maybe, expected) in [(&empty, 1), (&full, 0), (&empty.duplicate(&q)?, 1)] {
        is_null.launch(&q, 1, maybe, &answer)?;
        assert_eq!(answer.get(&q, 0)?, expected);
    }
    assert_eq!(empty.len(), 0);
    assert!(empty.to_vec(&q)?.is_empty());
    assert!(empty.raw()?.is_null());
    Ok(())
}

#[test]
fn an_index_counts_from_the_start_of_its_slice_and_stays_within_it() -> Result<()> {
    let (ctx, q) = start();
    let whole = Buffer::from_slice(&q, &[1, 2, 3, 4, 5])?;
    let part = whole.slice(1..4)?;
    part.set(&q, 2, 9)?;
    assert_eq!(part.get(&q, 0)?, 2);

    // The last two would wrap round to the slice, or to the element before it.
    for index in [3, usize::MAX / 4 + 1, usize::MAX] {
        let words = [&format!("index {index} "), "3 elements"];
        refused(part.get(&q, index), OutOfBounds, &words);
        refused(part.set(&q, index, 0), OutOfBounds, &words);
    }
    let empty = Buffer::<i32>::empty(&ctx);
    refused(empty.get(&q, 0), OutOfBounds, &["index 0 ", "0 elements"]);
    assert_eq!(whole.to_vec(&q)?, [1, 2, 3, 9, 5]);
    Ok(())
}

#[test]
fn a_kernel_may_write_the_duplicate_of_any_slice() -> Result<()> {
    let (ctx, q) = start();
    let x = Buffer::from_slice(&q, &[1, 2, 3, 4])?.into_read_only();
    let copy = x.slice(1..3)?.duplicate(&q)?;
    Add::new(&ctx)?.launch(&q, 2, 10, &copy)?;
    assert_eq!(copy.to_vec(&q)?, [12, 13]);
    assert_eq!(x.to_vec(&q)?, [1, 2, 3, 4]);
    assert!(x.slice(2..2)?.duplicate(&q)?.is_empty());
    Ok(())
}

#[test]
fn a_duplicate_keeps_its_place_among_commands_without_blocking() -> Result<()> {
    let (ctx, q) = start();
    let other = Queue::new(&ctx)?;
    let x = Buffer::filled(&q, 4, 1)?;
    let gate = UserEvent::new(&ctx)?;
    x.fill(&q.after(&[&gate.event()]), 2)?;
    let copy = x.duplicate(&other)?;
    x.fill(&q, 3)?;
    gate.complete()?;
    assert_eq!(copy.to_vec(&q)?, [2; 4]);
    assert_eq!(x.get(&other, 3)?, 3);
    Ok(())
}

#[test]
fn elements_and_duplicates_need_the_right_context_and_unmapped_memory() -> Result<()> {
    let (ctx, q) = start();
    let (_, foreign) = start();
    let x = Buffer::from_slice(&q, &[1, 2])?;
    refused(x.get(&foreign, 0), WrongContext, &["reading an element"]);
    refused(x.set(&foreign, 0, 5), WrongContext, &["writing an element"]);
    for source in [&x, &Buffer::empty(&ctx)] {
        refused(source.duplicate(&foreign), WrongContext, &["the source"]);
    }

    let _first = x.slice(..1)?.map_mut(&q)?;
    refused(x.get(&q, 0), Conflict, &["mapped"]);
    refused(x.set(&q, 0, 5), Conflict, &["mapped"]);
    refused(x.duplicate(&q), Conflict, &["mapped"]);
    assert_eq!(x.get(&q, 1)?, 2);
    Ok(())
}
