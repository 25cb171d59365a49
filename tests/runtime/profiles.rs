//! The profile's rows, table and trace.

use std::collections::BTreeSet;

use focal_runtime::ErrorKind::{Io, Unsupported};
use focal_runtime::{Buffer, Operation, Profile, Queue, Result};
use serde_json::Value;

use crate::kernels::Add;
use crate::support::lacking::Capability::Timer;
use crate::support::{refused, start};

/// The trace's slices. Each stands for one command.
fn slices(profile: &Profile) -> Result<Vec<Value>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    profile.write_trace(file.path())?;
    let trace: Value = serde_json::from_reader(file).unwrap();
    let mut events = trace["traceEvents"].as_array().unwrap().clone();
    events.retain(|event| event["ph"] == "X");
    Ok(events)
}

#[test]
fn rows_count_each_kernel_and_each_buffers_directions() -> Result<()> {
    let (ctx, untimed) = start();
    refused(ctx.profile(), Unsupported, &["no queue", "FOCAL_TRACE"]);
    let add = Add::new(&ctx)?;
    let q = Queue::builder(&ctx).profiling(true).build()?;
    let n = 1_000_003;
    let x = Buffer::from_slice(&q, &vec![0; n])?.named("x");
    for _ in 0..3 {
        add.launch(&q, n, 1, &x)?;
        x.slice(..10)?.to_vec(&q)?;
    }
    add.launch(&untimed, n, 1, &x)?;

    let Some(profile) = Timer.needed_for(&ctx, ctx.profile())? else {
        return Ok(());
    };
    let mut rows: Vec<_> = profile
        .rows()
        .iter()
        .map(|r| (r.name(), r.operation(), r.count(), r.bytes()))
        .collect();
    rows.sort_by_key(|&(_, _, _, bytes)| bytes);
    let expected = [
        ("add", Operation::Launch, 3, 0),
        ("x", Operation::Read, 3, 120),
        ("x", Operation::Write, 1, 4_000_012),
    ];
    assert_eq!(rows, expected);
    for row in profile.rows() {
        assert!(row.shortest() <= row.mean());
        assert!(row.mean() <= row.longest());
        assert!(row.longest() <= row.total());
        assert_eq!(row.kernel_info().is_some(), row.name() == "add");
    }
    let table = profile.to_string();
    for word in ["share", "private", "GB/s", "3.8 MiB", "7 commands"] {
        assert!(table.contains(word), "{word:?} is not in {table}");
    }
    Ok(())
}

#[test]
fn a_trace_has_a_track_for_each_queue_and_keeps_any_name() -> Result<()> {
    let (ctx, _) = start();
    let pool = Queue::builder(&ctx).profiling(true).build_pool(3)?;
    let name = "a \"b\" \\ \n\t\0 größe 🌡";
    let x = Buffer::zeroed(pool.next(), 10)?.named(name);
    for i in 0..5 {
        x.fill(pool.next(), i)?;
    }

    let Some(profile) = Timer.needed_for(&ctx, ctx.profile())? else {
        return Ok(());
    };
    let slices = slices(&profile)?;
    assert_eq!(slices.len(), 6);
    let mut tracks = BTreeSet::new();
    for slice in &slices {
        assert_eq!(slice["name"], name);
        assert_eq!(slice["args"]["bytes"], 40);
        tracks.insert(slice["tid"].as_u64());
    }
    assert_eq!(tracks.len(), 3);
    refused(
        profile.write_trace("no/such/folder/t.json"),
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
    let Some(profile) = Timer.needed_for(&ctx, ctx.profile())? else {
        return Ok(());
    };
    assert_eq!(
        profile.rows().iter().map(|row| row.count()).sum::<u64>(),
        3000
    );
    assert_eq!(slices(&profile)?.len(), 10);
    assert_eq!(profile.rows().len(), 1001);
    let table = profile.to_string();
    assert!(table.ends_with("the trace holds the first 10"));
    Ok(())
}
