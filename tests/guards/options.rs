//! Turning guards on and off, and what they leave as it was.
#![allow(unsafe_code, reason = "`unchecked` is unsafe")]

use focal_runtime::ErrorKind::OutOfBounds;
use focal_runtime::{Buffer, BuildOptions, ClType, Program, Queue, Result, args, cl_kernels};

use crate::guarded;
use crate::support::{refused, start};

#[cl_kernels("tests/guards/bins.cl")]
mod plain {}

#[derive(ClType, Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Tally {
    counts: [f32; 3],
}

#[cl_kernels(
    source = "kernel void tally(global const int* at, global state* states, real step) {
        states[at[0]].counts[at[1]] += step * SCALE;
    }",
    define = ["SCALE=2"],
    generic(real = [f32, i32]),
    types(state = crate::options::Tally),
    guarded
)]
mod supplied {}

#[test]
fn options_guard_a_plain_module_and_follow_its_new_source() -> Result<()> {
    let (ctx, q) = start();
    let at = Buffer::from_slice(&q, &[3])?;
    let out = Buffer::zeroed(&q, 3)?;
    let options = BuildOptions::new().guarded();
    plain::Scatter::with_options(&ctx, &options)?.launch(&q, 1, &at, &out)?;
    refused(q.finish(), OutOfBounds, &["index 3 of 3"]);

    let source =
        "kernel void scatter(global const int* at, global int* out) { out[*at + SHIFT] = 1; }";
    let options = options.source(source).define("SHIFT", 2);
    plain::Scatter::with_options(&ctx, &options)?.launch(&q, 1, &at, &out)?;
    refused(q.finish(), OutOfBounds, &["bins.cl:1", "index 5 of 3"]);
    Ok(())
}

#[test]
fn generic_types_host_types_and_defines_reach_the_guarded_text() -> Result<()> {
    let (ctx, q) = start();
    let tally = supplied::Tally::<f32>::new(&ctx)?;
    let states = Buffer::<Tally>::zeroed(&q, 2)?;
    let run = |at: [i32; 2]| {
        tally
            .launch(&q, 1, &Buffer::from_slice(&q, &at)?, &states, 1.5)?
            .wait()
    };
    run([1, 2])?;
    refused(run([2, 0]), OutOfBounds, &["`states`", "index 2 of 2"]);
    refused(run([0, 3]), OutOfBounds, &[".counts`", "index 3 of 3"]);
    assert_eq!(
        states.to_vec(&q)?,
        [[0.0; 3], [0.0, 0.0, 3.0]].map(|counts| Tally { counts })
    );
    Ok(())
}

#[test]
fn unchecked_turns_off_both_the_bounds_and_the_guards() -> Result<()> {
    let (ctx, q) = start();
    let whole = Buffer::filled(&q, 8, 1)?;
    let half = whole.slice(..4)?;
    refused(
        guarded::Clear::new(&ctx)?.launch(&q, 6, &half),
        OutOfBounds,
        &["`values`"],
    );
    // SAFETY: both launches stay within `whole`, which nothing else uses meanwhile.
    let options = unsafe { BuildOptions::new().guarded().unchecked() };
    guarded::Clear::with_options(&ctx, &options)?.launch(&q, 6, &half)?;
    let at = Buffer::from_slice(&q, &[7])?;
    guarded::Scatter::with_options(&ctx, &options)?.launch(&q, 1, &at, &half)?;
    assert_eq!(whole.to_vec(&q)?, [0, 0, 0, 0, 0, 0, 1, 77]);
    Ok(())
}

#[test]
fn a_gap_is_a_warning_and_the_rest_is_still_guarded() -> Result<()> {
    let (ctx, q) = start();
    let text = "int first(int* values) { return *values; }
        kernel void k(global const int* at, global int* out) {
            out[at[0]] = first((int[]){1, 2});
        }";
    let kernel = Program::from_source(&ctx, text, &BuildOptions::new().guarded())?.kernel("k")?;
    let log = kernel.build_log();
    assert!(
        log.contains(
            "kernel `k` is not wholly guarded: (source):3: a pointer to an object that has no name"
        ),
        "{log}"
    );
    kernel.launch(
        &q,
        1,
        &args![
            &Buffer::from_slice(&q, &[1])?,
            &Buffer::<i32>::zeroed(&q, 1)?
        ],
    )?;
    refused(q.finish(), OutOfBounds, &["index 1 of 1"]);
    Ok(())
}

#[test]
fn the_raw_kernel_keeps_the_users_signature() -> Result<()> {
    let (ctx, _) = start();
    let scatter = guarded::Scatter::new(&ctx)?;
    let count =
        opencl3::kernel::get_kernel_info(scatter.raw(), opencl3::kernel::CL_KERNEL_NUM_ARGS);
    assert_eq!(u32::from(count.unwrap()), 2);
    Ok(())
}

#[test]
fn a_guarded_launch_is_split_and_profiled_like_any_other() -> Result<()> {
    const PRIME: usize = 100_003;
    let (ctx, _) = start();
    let q = Queue::builder(&ctx).profiling(true).build()?;
    let at = Buffer::from_slice(&q, &Vec::from_iter(0..PRIME as i32))?;
    let out = Buffer::zeroed(&q, PRIME - 1)?;
    guarded::Scatter::new(&ctx)?.launch(&q, PRIME, &at, &out)?;
    refused(q.finish(), OutOfBounds, &["in work-item [100002]"]);
    assert!(out.to_vec(&q)?.iter().all(|&value| value == 77));
    let timer = crate::support::lacking::Capability::Timer;
    if let Some(profile) = timer.needed_for(&ctx, ctx.profile())? {
        assert!(profile.to_string().contains("scatter"), "{profile}");
    }
    Ok(())
}
