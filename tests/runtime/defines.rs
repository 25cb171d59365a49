//! With run-time defines, the checks describe what the device compiles.

use focal_runtime::ErrorKind::{Build, OutOfBounds, SignatureMismatch};
use focal_runtime::{Buffer, BuildOptions, Local, NdRange, Queue, Result};

use crate::support::lacking::Capability::{Doubles, Timer};
use crate::support::{refused, start};

#[focal_runtime::cl_kernels("tests/runtime/kernels/settled/*.cl")]
mod settled {}
use settled::*;

fn define(name: &str, value: impl std::fmt::Display) -> BuildOptions {
    BuildOptions::new().define(name, value)
}

#[test]
fn bounds_follow_the_defines() -> Result<()> {
    let (ctx, q) = start();
    for (options, per_item) in [
        (define("UNUSED", 1), 1),
        (define("PER_ITEM", 5), 5),
        (BuildOptions::new().option("-DPER_ITEM=3 -cl-mad-enable"), 3),
    ] {
        let fill = FillTiles::with_options(&ctx, &options)?;
        let out = Buffer::zeroed(&q, 7 * per_item)?;
        let short = out.slice(..out.len() - 1)?;
        refused(fill.launch(&q, 7, &short), OutOfBounds, &["`out`"]);
        fill.launch(&q, 7, &out)?;
        assert_eq!(out.to_vec(&q)?, vec![per_item as i32; out.len()]);
    }
    Ok(())
}

#[test]
fn a_constant_is_that_of_the_build() -> Result<()> {
    let (ctx, _) = start();
    let plain = FillTiles::new(&ctx)?;
    let wide = FillTiles::with_options(&ctx, &define("PER_ITEM", "(2 + 3)"))?;
    for (name, of_plain, of_wide) in [
        ("PER_ITEM", Some(1), Some(5)),
        ("TWICE", Some(2), Some(10)),
        ("THRICE", Some(3), Some(15)),
        ("WIDTH", Some(1), Some(1)),
        ("TAU", None, None),
        ("HUGE_MASK", None, None),
        ("NO_SUCH", None, None),
    ] {
        assert_eq!(plain.constant(name), of_plain, "{name}");
        assert_eq!(wide.constant(name), of_wide, "{name}");
    }
    Ok(())
}

#[test]
fn the_devices_own_macros_are_asked_for() -> Result<()> {
    let (ctx, q) = start();
    let report = Report::with_options(&ctx, &BuildOptions::new())?;
    let out = Buffer::zeroed(&q, 5)?;
    refused(
        report.launch(&q, 1, &out.slice(..4)?),
        OutOfBounds,
        &["`out`", "at least 5"],
    );
    report.launch(&q, 1, &out)?;
    let seen = out.to_vec(&q)?;
    for kernel in [report, Report::new(&ctx)?] {
        assert_eq!(kernel.constant("HAS_HALF"), Some(seen[0].into()));
        assert_eq!(kernel.constant("GENERATION"), Some(seen[1].into()));
        assert_eq!(kernel.constant("REACH"), Some(4));
    }
    Ok(())
}

#[test]
fn a_pointer_may_have_another_vector_width() -> Result<()> {
    let (ctx, q) = start();
    let numbers: Vec<f32> = (0..24).map(|i| i as f32).collect();
    let x = Buffer::from_slice(&q, &numbers)?;
    for width in [1, 4, 8] {
        let double = DoubleVectors::with_options(&ctx, &define("WIDTH", width))?;
        let y = Buffer::zeroed(&q, 24)?;
        let short = y.slice(..23)?;
        refused(
            double.launch(&q, 24 / width, &x, &short),
            OutOfBounds,
            &["`y`", "23"],
        );
        double.launch(&q, 24 / width, &x, &y)?;
        let doubled: Vec<f32> = numbers.iter().map(|number| 2.0 * number).collect();
        assert_eq!(y.to_vec(&q)?, doubled);
    }
    Ok(())
}

#[test]
fn local_memory_is_counted_in_the_elements_that_rust_gives() -> Result<()> {
    let (ctx, q) = start();
    let through = ThroughLocal::with_options(&ctx, &define("WIDTH", 4))?;
    let y = Buffer::filled(&q, 16, 1.0)?;
    let range = NdRange::new(4).local(2);
    refused(
        through.launch(&q, range, Local::new(7), &y),
        OutOfBounds,
        &["`scratch`"],
    );
    through.launch(&q, range, Local::new(8), &y)?;
    assert_eq!(y.to_vec(&q)?, [2.0; 16]);
    Ok(())
}

#[test]
fn loaded_source_may_have_the_width_that_the_defines_give() -> Result<()> {
    let (ctx, q) = start();
    let text = "kernel void double_vectors(global const float4* x, global float4* y) { *y = *x; }";
    let options = define("WIDTH", 4).source(text);
    let copy = DoubleVectors::with_options(&ctx, &options)?;
    let x = Buffer::filled(&q, 4, 3.0)?;
    let y = Buffer::zeroed(&q, 4)?;
    refused(
        copy.launch(&q, 1, &x, &y.slice(..3)?),
        OutOfBounds,
        &["`y`"],
    );
    copy.launch(&q, 1, &x, &y)?;
    assert_eq!(y.to_vec(&q)?, [3.0; 4]);

    let other = DoubleVectors::with_options(&ctx, &options.define("WIDTH", 8));
    refused(other, SignatureMismatch, &["differs from the bound one"]);
    Ok(())
}

#[test]
fn any_other_change_of_a_signature_names_the_parameter() {
    let (ctx, _) = start();
    for (width, ty) in [(3, "float3"), (0, "int")] {
        refused(
            DoubleVectors::with_options(&ctx, &define("WIDTH", width)),
            SignatureMismatch,
            &["`double_vectors`", "parameter `x`", ty],
        );
    }
    refused(
        VectorValue::with_options(&ctx, &define("WIDTH", 4)),
        SignatureMismatch,
        &["parameter `step`", "`float step`", "`float4 step`"],
    );
    refused(
        Optional::with_options(&ctx, &define("WITH_BIAS", 1)),
        SignatureMismatch,
        &["adds parameter `bias`"],
    );
    refused(
        Subtract::with_options(&ctx, &define("SWAP", 1)),
        SignatureMismatch,
        &["moves parameter `b`"],
    );
}

#[test]
fn a_float_stays_a_float_of_its_type() -> Result<()> {
    let (ctx, q) = start();
    let out = Buffer::zeroed(&q, 3)?;
    let described = |options: BuildOptions| {
        DescribeTau::with_options(&ctx, &options)?.launch(&q, 1, &out)?;
        out.to_vec(&q)
    };
    assert_eq!(described(define("TAU", 2.0_f32))?, [2.0, 0.5, 4.0]);
    let borrowed: &f32 = &-4.0;
    assert_eq!(described(define("TAU", borrowed))?, [-4.0, -0.25, 4.0]);
    for number in [0.1, 1e30, f32::MAX, f32::NEG_INFINITY] {
        let [value, _, size] = described(define("TAU", number))?[..] else {
            unreachable!()
        };
        assert_eq!([value, size], [number, 4.0]);
    }
    assert!(described(define("TAU", f32::NAN))?[0].is_nan());
    assert_eq!(described(define("TAU", 2))?, [2.0, 0.0, 4.0]);

    // Without doubles, a compiler takes the literal as a `float`.
    let size = if Doubles.is_offered_by(ctx.device()) {
        8.0
    } else {
        4.0
    };
    assert_eq!(described(define("TAU", 2.0_f64))?, [2.0, 0.5, size]);
    Ok(())
}

#[test]
fn a_define_that_the_text_replaces_after_using_it_is_allowed() -> Result<()> {
    let (ctx, q) = start();
    let options = define("PER_ITEM", 2).define("LATE_DEFAULT", 1);
    let out = Buffer::zeroed(&q, 2)?;
    FillTiles::with_options(&ctx, &options)?.launch(&q, 1, &out)?;
    assert_eq!(out.to_vec(&q)?, [2, 2]);
    Ok(())
}

#[test]
fn a_define_that_is_only_tested_in_order_to_replace_it_has_no_effect() -> Result<()> {
    let (ctx, _) = start();
    let forced = Count::with_options(&ctx, &define("FORCED", 2));
    refused(
        forced,
        Build,
        &["`FORCED` would have no effect", "choices.cl:20"],
    );
    let debug = Count::with_options(&ctx, &define("DEBUG", 1))?;
    assert_eq!(debug.constant("LEVEL"), Some(2));
    Ok(())
}

#[test]
fn a_define_that_names_a_header_which_is_not_embedded_is_refused() -> Result<()> {
    let (ctx, _) = start();
    let wide = define("WIDE", 1);
    refused(
        Count::with_options(&ctx, &wide),
        Build,
        &["choices.cl:7", "\"wide.h\"", "`source_file`"],
    );
    let narrow = Count::with_options(&ctx, &define("UNUSED", 1))?;
    assert_eq!(narrow.constant("SIDE"), Some(2));

    let from_file = wide.source_file("tests/runtime/kernels/settled/choices.cl");
    assert_eq!(
        Count::with_options(&ctx, &from_file)?.constant("SIDE"),
        Some(9)
    );
    Ok(())
}

#[test]
fn a_launch_is_not_split_if_a_macros_body_is_unknown() -> Result<()> {
    let (ctx, q) = start();
    // The dimension is 0 whether or not the driver takes the quotes away.
    let options = BuildOptions::new().option("-DCOUNT=get_global_size(0*'0')");
    let count = Count::with_options(&ctx, &options)?;
    let log = count.build_log();
    assert!(log.contains("depend on `COUNT` are not checked"), "{log}");
    let out = Buffer::zeroed(&q, 100_003)?;
    count.launch(&q, out.len(), &out)?;
    assert!(out.to_vec(&q)?.iter().all(|&size| size == 100_003));
    Ok(())
}

#[test]
fn macros_past_the_limit_never_reach_the_compiler() {
    let (ctx, _) = start();
    let loaded = FillTiles::with_options(&ctx, &define("EXPLODE", 1));
    refused(loaded, Build, &["tiles.cl:59", "tokens"]);
}

#[test]
fn a_quoted_define_leaves_the_other_bounds_in_place() -> Result<()> {
    let (ctx, q) = start();
    let options = BuildOptions::new().option("-DSPILL='x'");
    let spill = Spill::with_options(&ctx, &options)?;
    let out = Buffer::zeroed(&q, 3)?;
    refused(spill.launch(&q, 3, &out), OutOfBounds, &["at least 4"]);
    spill.launch(&q, 2, &out)?;
    assert_eq!(out.to_vec(&q)?, [0, 1, 1]);
    Ok(())
}

#[test]
fn a_build_that_only_the_device_can_read_says_that_it_is_unchecked() -> Result<()> {
    let (ctx, q) = start();
    // We refuse the contract, which is only a comment to the device.
    let options = define("WITH_BROKEN_CONTRACT", 1);
    let fill = FillTiles::with_options(&ctx, &options)?;
    let log = fill.build_log();
    assert!(log.contains("`fill_tiles` are not checked"), "{log}");
    assert!(log.contains("no_such_parameter"), "{log}");
    let out = Buffer::zeroed(&q, 2)?;
    fill.launch(&q, 2, &out)?;
    assert_eq!(out.to_vec(&q)?, [1, 1]);
    Ok(())
}

#[test]
fn a_profile_shows_what_tells_the_builds_apart() -> Result<()> {
    let (ctx, untimed) = start();
    let q = Queue::builder(&ctx).profiling(true).build()?;
    let out = Buffer::zeroed(&untimed, 8)?;
    for per_item in [2, 4, 4] {
        let options = define("PER_ITEM", per_item).define("SHARED", 1);
        FillTiles::with_options(&ctx, &options)?.launch(&q, 1, &out)?;
    }
    Spill::with_options(&ctx, &define("PER_ITEM", 2).define("SHARED", 1))?.launch(&q, 1, &out)?;

    let Some(profile) = Timer.needed_for(&ctx, ctx.profile())? else {
        return Ok(());
    };
    let mut rows: Vec<_> = profile
        .rows()
        .iter()
        .map(|r| (r.name(), r.count()))
        .collect();
    rows.sort();
    let expected = [
        ("fill_tiles [PER_ITEM=2]", 1),
        ("fill_tiles [PER_ITEM=4]", 2),
        ("spill", 1),
    ];
    assert_eq!(rows, expected);
    Ok(())
}

#[focal_runtime::cl_kernels(
    source = "kernel void clear(global number* x) { x[get_global_id(0)] = 0; }",
    generic(number = [i32, f32])
)]
mod generic {}

#[test]
fn a_profile_shows_generic_types_apart_and_keeps_its_rows_few() -> Result<()> {
    let (ctx, untimed) = start();
    let q = Queue::builder(&ctx).profiling(true).build()?;
    let x = Buffer::zeroed(&untimed, 1)?;
    generic::Clear::<i32>::new(&ctx)?.launch(&q, 1, &x)?;
    generic::Clear::<f32>::new(&ctx)?.launch(&q, 1, &x.cast()?)?;
    for _ in 0..1000 {
        Buffer::<i32>::filled(&q, 1, 1)?;
    }
    for value in 0..2 {
        generic::Clear::<i32>::with_options(&ctx, &define("LATE", value))?.launch(&q, 1, &x)?;
    }
    FillTiles::new(&ctx)?.launch(&q, 1, &x)?;

    let Some(profile) = Timer.needed_for(&ctx, ctx.profile())? else {
        return Ok(());
    };
    let launches = profile.rows().iter().filter(|r| r.kernel_info().is_some());
    let mut rows: Vec<_> = launches.map(|r| (r.name(), r.count())).collect();
    rows.sort();
    let expected = [
        ("clear [number=float]", 1),
        ("clear [number=int]", 1),
        ("clear [other variants]", 2),
        ("fill_tiles", 1),
    ];
    assert_eq!(rows, expected);
    Ok(())
}
