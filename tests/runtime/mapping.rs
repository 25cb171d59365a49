//! Mapped ranges, and the commands that conflict with them.

use focal_runtime::ErrorKind::Conflict;
use focal_runtime::{Buffer, Queue, Result};

use crate::kernels::{Add, MixIn, SlowAdd};
use crate::support::{refused, start};

#[test]
fn a_mapping_sees_earlier_commands_and_later_ones_see_it() -> Result<()> {
    let (ctx, q) = start();
    let x = Buffer::zeroed(&q, 4)?;
    let other = Queue::new(&ctx)?;
    SlowAdd::new(&ctx)?.launch(&q, 4, 1_000_000, 1, &x)?;
    let mut middle = x.slice(1..3)?.map_mut(&other)?;
    assert_eq!(middle[..], [1, 1]);
    middle[1] = 7;
    middle.unmap()?;
    Add::new(&ctx)?.launch(&q, 4, 1, &x)?;
    assert_eq!(x.map(&other)?[..], [2, 2, 8, 2]);
    Ok(())
}

#[test]
fn only_commands_that_conflict_with_a_mapping_are_refused() -> Result<()> {
    let (ctx, q) = start();
    let mix = MixIn::new(&ctx)?;
    let x = Buffer::filled(&q, 4, 1)?;
    let y = Buffer::zeroed(&q, 4)?;
    let reading = x.map(&q)?;
    mix.launch(&q, 4, 0, &x, &y)?;
    assert_eq!(x.map(&q)?[0], 1);
    assert_eq!(y.to_vec(&q)?[0], 1);
    refused(
        mix.launch(&q, 4, 0, &y, &x.clone()),
        Conflict,
        &["`mix_in`", "`to`", "mapped for reading"],
    );
    refused(x.map_mut(&q), Conflict, &["16 bytes"]);
    drop(reading);

    let writing = x.slice(..2)?.map_mut(&q)?;
    x.slice(2..)?.fill(&q, 5)?;
    refused(
        x.cast::<u8>()?.slice(7..)?.to_vec(&q),
        Conflict,
        &["1 bytes", "mapped for writing"],
    );
    refused(y.copy_from(&q, &x), Conflict, &[]);
    drop(writing);
    assert_eq!(x.to_vec(&q)?, [1, 1, 5, 5]);
    Ok(())
}

#[test]
fn a_forgotten_guard_keeps_its_range_mapped() -> Result<()> {
    let (_, q) = start();
    let x = Buffer::<i32>::zeroed(&q, 4)?;
    std::mem::forget(x.map_mut(&q)?);
    refused(x.fill(&q, 1), Conflict, &["mapped"]);
    drop(x);
    assert_eq!(Buffer::filled(&q, 4, 2)?.to_vec(&q)?, [2; 4]);
    Ok(())
}
