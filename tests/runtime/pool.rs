//! Reusing the memory of dropped buffers.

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
    assert_eq!(
        (ctx.pooled_bytes(), reused.to_vec(&q)?),
        (0, vec![0.0; 250])
    );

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
    let (old, copy, gate) = (
        Buffer::filled(&q, 64, 1)?,
        Buffer::zeroed(&q, 64)?,
        UserEvent::new(&ctx)?,
    );
    copy.copy_from(&q.after(&[&gate.event()]), &old)?;
    drop(old);
    let other = Queue::new(&ctx)?;
    let (elsewhere, behind) = (Buffer::filled(&other, 64, 2)?, Buffer::filled(&q, 64, 3)?);
    assert_eq!(
        (elsewhere.to_vec(&other)?, ctx.pooled_bytes()),
        (vec![2; 64], 0)
    );
    gate.complete()?;
    assert_eq!([copy.to_vec(&q)?, behind.to_vec(&q)?], [[1; 64], [3; 64]]);
    Ok(())
}
