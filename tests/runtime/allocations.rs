//! A launch takes nothing from the heap.
#![allow(unsafe_code, reason = "an allocator that counts")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use focal_runtime::{Buffer, Local, NdRange, Result};

use crate::kernels::{Saxpy, SumSquares};
use crate::support::start;

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call goes on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn launches_allocate_nothing_even_when_everything_changes() -> Result<()> {
    let (ctx, q) = start();
    let saxpy = Saxpy::new(&ctx)?;
    let squares = SumSquares::new(&ctx)?;
    let floats = [Buffer::zeroed(&q, 100_003)?, Buffer::zeroed(&q, 100_003)?];
    let ints = Buffer::zeroed(&q, 64)?;
    let sums = Buffer::zeroed(&q, 8)?;
    let mut stored = saxpy.bind(64, 0.0, &floats[0], &floats[1]);
    let mut round = |i: usize| {
        let turn = i % 2;
        let size = [64, 100_003][turn];
        let x = &floats[turn];
        let y = &floats[1 - turn];
        saxpy.launch(&q, size, i as f32, x, y)?;

        let groups = NdRange::new(64).local(8);
        squares.launch(&q, groups, &ints, Local::new(8 + turn), &sums)?;

        stored.set_a(i as f32);
        stored.set_x(x);
        stored.launch(&q)?.wait()
    };
    // The first launch of each shape may allocate.
    round(0)?;
    round(1)?;

    let before = ALLOCATIONS.get();
    for i in 0..100 {
        round(i)?;
    }
    assert_eq!(ALLOCATIONS.get(), before);
    drop(std::hint::black_box(Box::new(0)));
    assert_eq!(ALLOCATIONS.get(), before + 1, "the allocator doesn't count");
    Ok(())
}
