//! Many slices of one buffer. The runtime's unit tests count the steps of ordering them.

use std::collections::VecDeque;

use focal_runtime::{Buffer, Queue, Result, UserEvent};

use crate::control::{failing, library, report};
use crate::kernels::AddTo;
use crate::process::watched;
use crate::support::start;

#[test]
fn the_calls_for_held_slices_are_linear_in_their_number() {
    let mut child = watched(|| {
        let (ctx, q) = start();
        let other = Queue::new(&ctx)?;
        let calls_for = |count: usize| -> Result<usize> {
            let x = Buffer::zeroed(&q, count)?;
            let gate = UserEvent::new(&ctx)?;
            q.after(&[&gate.event()]).marker()?;
            let (outcome, report) = failing(0, 0, || -> Result<()> {
                for at in 0..count {
                    x.slice(at..=at)?.fill(&q, 1)?;
                    x.slice(at / 2..=at)?.fill(&other, 2)?;
                }
                Ok(())
            });
            outcome?;
            gate.complete()?;
            assert_eq!(x.to_vec(&q)?, vec![2; count]);
            Ok(report.calls)
        };
        let few = calls_for(500)?;
        let many = calls_for(5_000)?;
        assert!(
            many < 12 * few,
            "{few} calls for 500 slices, and {many} for 5,000"
        );
        Ok(())
    });
    child.env("OPENCL_DYLIB_PATH", library()).run();
}

#[test]
fn a_sliding_window_keeps_a_bounded_number_of_sub_buffers() {
    let mut child = watched(|| {
        const STEPS: usize = 5_000;
        let (ctx, q) = start();
        let step = ctx.device().slice_alignment() / 4;
        let x = Buffer::filled(&q, (STEPS + 2) * step, 1)?;
        let sums = Buffer::zeroed(&q, 1)?;
        let add_to = AddTo::new(&ctx)?;
        // Each slice overlaps the next, and the newest ones are always alive.
        let mut window = VecDeque::new();
        for at in 0..STEPS {
            window.push_back(x.slice(at * step..(at + 2) * step)?);
            if window.len() > 3 {
                window.pop_front();
            }
            for slice in &window {
                add_to.launch(&q, 1, slice, &sums)?;
            }
            // On PoCL 7, a sub-buffer stays for as long as a launch in flight holds it.
            if at % 50 == 0 {
                q.finish()?;
            }
            assert!(report().handles < 400, "{:?} after {at} steps", report());
        }
        assert_eq!(sums.to_vec(&q)?, [3 * STEPS as u32 - 3]);
        Ok(())
    });
    child.env("OPENCL_DYLIB_PATH", library()).run();
}

#[test]
fn a_stored_launch_outlives_the_release_of_its_sub_buffer() {
    let mut child = watched(|| {
        let (ctx, q) = start();
        let step = ctx.device().slice_alignment() / 4;
        let x = Buffer::filled(&q, 1000 * step, 1)?;
        let sums = Buffer::zeroed(&q, 1)?;
        let stored = AddTo::new(&ctx)?.bind(1, &sums, &x.slice(..step)?);
        let other = AddTo::new(&ctx)?;
        for at in 1..1000 {
            other.launch(&q, 1, &x.slice(at * step..)?, &sums)?;
            if at % 333 == 0 {
                stored.launch(&q)?;
            }
        }
        assert_eq!(x.to_vec(&q)?[0], 1 + 333 + 666 + 999);
        Ok(())
    });
    child.run();
}

/// For a command on the whole buffer, PoCL 7 visits all its sub-buffers, without a lock.
#[test]
fn the_whole_buffer_is_used_while_its_sub_buffers_go() {
    let mut child = watched(|| {
        const SLICES: usize = 300;
        const ROUNDS: usize = 30;
        // Long enough for the device to lag, so that launches hold the idle sub-buffers.
        const LEN: usize = 1 << 17;
        let (ctx, q) = start();
        let step = ctx.device().slice_alignment() / 4;
        let x = Buffer::filled(&q, SLICES * ROUNDS * step + LEN, 1)?;
        let sums = Buffer::zeroed(&q, LEN)?;
        let add_to = AddTo::new(&ctx)?;
        for round in 0..ROUNDS {
            for at in round * SLICES..(round + 1) * SLICES {
                add_to.launch(&q, LEN, &x.slice(at * step..at * step + LEN)?, &sums)?;
            }
            assert_eq!(x.slice(..1)?.to_vec(&q)?, [1]);
        }
        assert_eq!(sums.to_vec(&q)?[0], (SLICES * ROUNDS) as u32);
        Ok(())
    });
    child.run();
}
