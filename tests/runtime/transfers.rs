//! Rectangular, large and non-blocking transfers.

use focal_runtime::ErrorKind::OutOfBounds;
use focal_runtime::{Buffer, Context, Pinned, Queue, Rect, Result};

use crate::kernels::Add;
use crate::support::{refused, start};

#[test]
fn boxes_are_read_written_and_copied_within_any_slice() -> Result<()> {
    let (_, q) = start();
    let grid = Buffer::from_slice(&q, &(-5..24).collect::<Vec<i32>>())?.slice(5..)?;
    let mut corner = [0; 8];
    grid.read_rect(
        &q,
        Rect::new([2, 2, 2]).at([2, 1, 0]).within([4, 3, 2]),
        &mut corner,
    )?;
    assert_eq!(corner, [6, 7, 10, 11, 18, 19, 22, 23]);

    let column = |x| Rect::new([1, 3]).at([x, 0]).within([4, 3]);
    grid.write_rect(&q, column(3), &[70, 80, 90])?;
    grid.copy_rect_from(&q, column(0), &grid, column(3))?;
    assert_eq!(
        grid.to_vec(&q)?[..13],
        [70, 1, 2, 70, 80, 5, 6, 80, 90, 9, 10, 90, 12]
    );
    let packed = Buffer::zeroed(&q, 3)?;
    packed.copy_rect_from(&q, Rect::new([1, 3]), &grid, column(1))?;
    assert_eq!(packed.to_vec(&q)?, [1, 5, 9]);
    Ok(())
}

#[test]
fn boxes_outside_their_grid_change_nothing() -> Result<()> {
    let (_, q) = start();
    let x = Buffer::filled(&q, 6, 1)?;
    let square = Rect::new([2, 2]);
    refused(
        x.write_rect(&q, square.at([2, 0]).within([3, 2]), &[0; 4]),
        OutOfBounds,
        &["at [2, 0]", "[3, 2]"],
    );
    refused(
        x.write_rect(&q, square.within([3, 3]), &[0; 4]),
        OutOfBounds,
        &["[3, 3]", "6 elements"],
    );
    refused(
        x.write_rect(&q, square.within([usize::MAX, 3]), &[0; 4]),
        OutOfBounds,
        &["6 elements"],
    );
    refused(
        x.write_rect(&q, square, &[0; 3]),
        OutOfBounds,
        &["3 elements", "4 are needed"],
    );
    refused(
        x.copy_rect_from(&q, square, &x, Rect::new([1, 2])),
        OutOfBounds,
        &["[1, 2]", "[2, 2]"],
    );
    x.write_rect(&q, Rect::new([0, 2]).within([3, 2]), &[])?;
    assert_eq!(x.to_vec(&q)?, [1; 6]);
    Ok(())
}

/// The transfer is large enough that a GPU gets it in chunks, through pinned memory.
#[test]
fn a_large_uneven_transfer_keeps_its_place_in_the_order() -> Result<()> {
    let (ctx, q) = start();
    let add = Add::new(&ctx)?;
    let n = 10_000_019;
    let data: Vec<u32> = (0..n as u32).collect();
    for other in [q.clone(), Queue::new(&ctx)?] {
        let x = Buffer::filled(&q, n + 1, 5)?;
        x.slice(1..)?.write(&other, &data)?;
        add.launch(&q, n + 1, 2, &x)?;
        let result = x.to_vec(&other)?;
        assert_eq!(result[0], 7);
        assert!(result[1..].iter().copied().eq(2..n as u32 + 2));
    }
    Ok(())
}

#[test]
fn non_blocking_transfers_give_their_memory_back() -> Result<()> {
    let (ctx, q) = start();
    let x = Buffer::zeroed(&q, 3)?;
    let upload = x.write_async(&q, Pinned::from_slice(&ctx, &[1, 2, 3])?)?;
    Add::new(&ctx)?.launch(&q, 3, 10, &x)?;
    let download = x.read_async(&q, upload.wait()?)?;
    assert_eq!(download.wait()?[..], [11, 12, 13]);

    let refusal = x.write_async(&q, vec![4, 5]).unwrap_err();
    refused::<()>(
        Err(refusal.error().clone()),
        OutOfBounds,
        &["2 elements", "3 are needed"],
    );
    assert_eq!(refusal.into_memory(), Some(vec![4, 5]));
    Ok(())
}

#[test]
fn pinned_memory_outlives_its_context() -> Result<()> {
    let first = Context::new()?;
    let mut pinned = Pinned::from_slice(&first, &[1, 2, 3])?;
    drop(first);
    pinned[0] = 4;
    let (_, q) = start();
    assert_eq!(Buffer::from_slice(&q, &pinned)?.to_vec(&q)?, [4, 2, 3]);
    Ok(())
}

#[test]
fn rectangles_of_any_grids_are_copied_within_one_buffer() -> Result<()> {
    let (_, q) = start();
    let x = Buffer::from_slice(&q, &(0..16).collect::<Vec<i32>>())?;
    let square = Rect::new([2, 2]);
    x.slice(9..)?.copy_rect_from(
        &q,
        square.within([3, 2]),
        &x.slice(..8)?,
        square.at([1, 0]).within([4, 2]),
    )?;
    assert_eq!(x.to_vec(&q)?[8..], [8, 1, 2, 11, 5, 6, 14, 15]);
    Ok(())
}
