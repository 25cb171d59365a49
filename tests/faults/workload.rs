//! A program that makes every kind of driver call, and checks its results.

use focal_runtime::*;

use crate::support::block_on;

#[cl_kernels("tests/faults/workload.cl")]
pub mod kernels {}

pub fn run() -> Result<()> {
    let ctx = Context::new()?;
    let q = ctx.queue();
    let add = kernels::Add::new(&ctx)?;
    let n = 10_007;
    let start = ctx.device().slice_alignment();
    let x = Buffer::from_slice(&q, &vec![1; start + n])?.slice(start..)?;
    add.launch(&q, n, 1, &x)?.wait()?;
    assert_eq!(x.to_vec(&q)?, vec![2; n]);

    let timed = Queue::builder(&ctx)
        .profiling(true)
        .out_of_order(ctx.device().supports_out_of_order())
        .build()?;
    let gate = UserEvent::new(&ctx)?;
    let held = add.launch_after(&timed, &[&gate.event()], n, 1, &x)?;
    let download = x.read_async(&q, Pinned::zeroed(&ctx, n)?)?;
    let mut waiting = (&held).into_future();
    let mut task = std::task::Context::from_waker(std::task::Waker::noop());
    let first_poll = std::pin::Pin::new(&mut waiting).poll(&mut task);
    if let std::task::Poll::Ready(early) = first_poll {
        return Err(early.unwrap_err());
    }
    gate.complete()?;
    block_on(waiting)?;
    assert_eq!(download.wait()?[..], vec![3; n]);
    let has_timer = ctx.device().supports_profiling();
    if has_timer {
        held.duration()?;
    }

    x.write_async(&timed, vec![4; n])?;
    timed.barrier()?;
    let mut mapped = x.map_mut(&q)?;
    mapped[0] = 5;
    mapped.unmap()?;
    // A slice is copied, and a whole buffer is mapped in place.
    let whole = Buffer::filled(&q, 2, 1)?;
    let mut mapped = whole.map_mut(&timed)?;
    mapped[1] = 2;
    mapped.unmap()?;
    assert_eq!(whole.map(&q)?[..], [1, 2]);

    x.slice(1..4)?.copy_from(&q, &x.slice(..3)?)?;
    let column = |at| Rect::new([1, 2]).at([at, 0]).within([4, 2]);
    let mut corner = [0; 6];
    x.write_rect(&q, column(3), &[6, 7])?;
    x.copy_rect_from(&timed, column(2), &x, column(3))?;
    x.read_rect(&q, Rect::new([3, 2]).within([4, 2]), &mut corner)?;
    assert_eq!(corner, [5, 5, 6, 4, 4, 7]);
    assert_eq!(
        Buffer::filled(&q, 2, [1, 2, 3])?.to_vec(&q)?,
        [[1, 2, 3]; 2]
    );

    let image = Image2D::from_slice(&q, [1, 1], &[[8_u32; 4]])?;
    let copy = Image2D::zeroed(&q, [1, 1])?;
    copy.copy_from(&q, &image)?;
    copy.copy_to_buffer(&q, &x.slice(..4)?)?;
    let sampler = Sampler::new(&ctx, Addressing::Clamp, Filter::Nearest)?;
    kernels::AddPixel::new(&ctx)?.launch(&timed, 1, &copy, &sampler, Local::new(1), &x)?;
    assert_eq!((x.to_vec(&q)?[0], copy.to_vec(&q)?[0][0]), (16, 8));
    timed.finish()?;
    if has_timer {
        ctx.profile()?;
    }
    Ok(())
}

#[cl_kernels("tests/guards/bins.cl", guarded)]
mod guarded {}

/// Whichever call fails, a stray write must not pass for a success.
pub fn run_guarded() -> Result<()> {
    let ctx = Context::new()?;
    let q = ctx.queue();
    let scatter = guarded::Scatter::new(&ctx)?;
    let at = Buffer::from_slice(&q, &[1, 70])?;
    let out = Buffer::zeroed(&q, 2)?;
    scatter.launch(&q, 1, &at, &out)?.wait()?;
    scatter.launch(&q, 2, &at, &out)?;
    let error = q.finish().unwrap_err();
    if error.kind() != ErrorKind::OutOfBounds {
        return Err(error);
    }
    assert_eq!(out.to_vec(&q)?, [0, 77]);
    Ok(())
}
