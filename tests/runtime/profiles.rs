//! The profile's rows, table and trace.

use std::collections::BTreeSet;

use focal_runtime::ErrorKind::{Io, Unsupported};
use focal_runtime::{Buffer, Operation, Profile, Queue, Result};
use serde_json::Value;

use crate::kernels::Add;
use crate::support::{refused, start};

fn slices(profile: &Profile) -> Result<Vec<Value>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    profile.write_trace(file.path())?;
    let trace: Value = serde_json::from_reader(file).unwrap();
    Ok(trace["traceEvents"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|event| event["ph"] == "X")
        .cloned()
        .collect())
}

#[test]
fn rows_count_each_kernel_and_each_buffers_directions() -> Result<()> {
    let (ctx, untimed) = start();
    refused(ctx.profile(), Unsupported, &["no queue", "FOCAL_TRACE"]);
    let (add, q, n) = (
        Add::new(&ctx)?,
        Queue::builder(&ctx).profiling(true).build()?,
        1_000_003,
    );
    let x = Buffer::from_slice(&q, &vec![0; n])?.named("x");
    for _ in 0..3 {
        add.launch(&q, n, 1, &x)?;
        x.slice(..10)?.to_vec(&q)?;
    }
    add.launch(&untimed, n, 1, &x)?;

    let profile = ctx.profile()?;
    let mut rows: Vec<_> = profile
        .rows()
        .iter()
        .map(|r| (r.name(), r.operation(), r.count(), r.bytes()))
        .collect();
    rows.sort_by_key(|row| row.3);
    let expected = [
        ("add", Operation::Launch, 3, 0),
        ("x", Operation::Read, 3, 120),
        ("x", Operation::Write, 1, 4_000_012),
    ];
    assert_eq!(rows, expected);
    for row in profile.rows() {
        assert!(
            row.shortest() <= row.mean()
                && row.mean() <= row.longest()
                && row.longest() <= row.total()
        );
        assert_eq!(row.kernel_info().is_some(), row.name() == "add");
    }
    let table = profile.to_string();
    assert!(
        ["share", "private", "GB/s", "3.8 MiB", "7 commands"]
            .iter()
            .all(|word| table.contains(word)),
        "{table}"
    );
    Ok(())
}

#[test]
fn a_trace_has_a_track_for_each_queue_and_keeps_any_name() -> Result<()> {
    let (ctx, _) = start();
    let pool = Queue::builder(&ctx).profiling(true).build_pool(3)?;
    let name = "a \"b\" \\ \n\t\0 größe 🌡";
    let x = Buffer::zeroed(pool.next(), 10)?.named(name);
    (0..5).try_for_each(|i| x.fill(pool.next(), i).map(drop))?;

    let slices = slices(&ctx.profile()?)?;
    assert_eq!(slices.len(), 6);
    assert!(
        slices
            .iter()
            .all(|slice| slice["name"] == name && slice["args"]["bytes"] == 40)
    );
    assert_eq!(
        slices
            .iter()
            .map(|slice| slice["tid"].as_u64())
            .collect::<BTreeSet<_>>()
            .len(),
        3
    );
    refused(
        ctx.profile()?.write_trace("no/such/folder/t.json"),
        Io,
        &["no/such/folder/t.json"],
    );
    Ok(())
}

#[test]
fn a_long_run_is_counted_in_full_and_stored_in_part() -> Result<()> {
    let (ctx, _) = start();
    let q = Queue::builder(&ctx).profiling(true).build()?;
    ctx.set_trace_limit(10);
    for _ in 0..3000 {
        Buffer::<i32>::zeroed(&q, 1)?;
    }
    let profile = ctx.profile()?;
    assert_eq!(
        profile.rows().iter().map(|row| row.count()).sum::<u64>(),
        3000
    );
    assert_eq!((slices(&profile)?.len(), profile.rows().len()), (10, 1001));
    assert!(
        profile
            .to_string()
            .ends_with("the trace holds the first 10")
    );
    Ok(())
}
