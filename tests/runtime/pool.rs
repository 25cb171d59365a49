//! Reusing the memory of dropped buffers.

use std::time::Duration;

use focal_runtime::{Buffer, Queue, Result, UserEvent};

use crate::support::start;

#[test]
fn reused_memory_is_zeroed_capped_and_trimmed() -> Result<()> {
    let (ctx, q) = start();
    let part = Buffer::filled(&q, 1000, 7_u8)?.slice(..1)?;
    assert_eq!(ctx.pooled_bytes(), 0, "a slice keeps its memory");
    drop(part);
    assert_eq!(ctx.pooled_bytes(), 1000);
    let reused = Buffer::<f32>::zeroed(&q, 250)?;
    assert_eq!(ctx.pooled_bytes(), 0);
    assert_eq!(reused.to_vec(&q)?, vec![0.0; 250]);

    ctx.set_pool_limit(2500);
    for len in [1001, 1002, 1003, 3000] {
        Buffer::<u8>::zeroed(&q, len)?;
    }
    assert_eq!(ctx.pooled_bytes(), 1002 + 1003);
    ctx.trim_pool();
    assert_eq!(ctx.pooled_bytes(), 0);
    Ok(())
}

#[test]
fn memory_that_is_still_to_be_read_goes_to_no_other_queue() -> Result<()> {
    let (ctx, q) = start();
    let old = Buffer::filled(&q, 64, 1)?;
    let copy = Buffer::zeroed(&q, 64)?;
    let gate = UserEvent::new(&ctx)?;
    copy.copy_from(&q.after(&[&gate.event()]), &old)?;
    drop(old);
    let other = Queue::new(&ctx)?;
    let elsewhere = Buffer::filled(&other, 64, 2)?;
    let behind = Buffer::filled(&q, 64, 3)?;
    assert_eq!(elsewhere.to_vec(&other)?, vec![2; 64]);
    assert_eq!(ctx.pooled_bytes(), 0);
    gate.complete()?;
    assert_eq!(copy.to_vec(&q)?, [1; 64]);
    assert_eq!(behind.to_vec(&q)?, [3; 64]);
    Ok(())
}

#[test]
fn a_scratch_buffer_from_the_pool_is_not_filled_and_is_mapped_as_a_copy() -> Result<()> {
    let (ctx, q) = start();
    let old = Buffer::filled(&q, 64, 7_u8)?;
    let in_place = old.map(&q)?.as_ptr();
    drop(old);
    let scratch = Buffer::<u8>::scratch(&q, 64)?;
    assert_eq!(ctx.pooled_bytes(), 0);
    let mapped = scratch.map(&q)?;
    assert_eq!(mapped[..], [7; 64]);
    if ctx.device().shares_host_memory() {
        assert_ne!(mapped.as_ptr(), in_place);
    }
    Ok(())
}

#[test]
fn a_scratch_buffer_follows_the_old_users_of_its_memory_on_any_queue() -> Result<()> {
    let (ctx, q) = start();
    let other = Queue::new(&ctx)?;
    let old = Buffer::filled(&q, 64, 1)?;
    let gate = UserEvent::new(&ctx)?;
    let copy = old.duplicate(&q.after(&[&gate.event()]))?;
    old.fill(&q, 2)?;
    drop(old);
    assert_eq!(ctx.pooled_bytes(), 256);
    let scratch = Buffer::scratch(&q, 64)?;
    assert_eq!(ctx.pooled_bytes(), 0);

    let filled = scratch.fill(&other, 3)?;
    assert!(!filled.wait_timeout(Duration::from_millis(20))?);
    gate.complete()?;
    assert_eq!(copy.to_vec(&q)?, [1; 64]);
    assert_eq!(scratch.to_vec(&q)?, [3; 64]);
    Ok(())
}
