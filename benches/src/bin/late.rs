//! What source that is settled at run time costs: a `DynKernel`'s launch against a typed one, and
//! reading a text again against the driver's build of it.

#[path = "../times.rs"]
mod times;

use std::time::{Instant, UNIX_EPOCH};

use focal_runtime::{
    Buffer, BuildOptions, Context, DynKernel, Event, Program, Queue, args, cl_kernels,
};
use times::{Times, three_digits};

#[cl_kernels("bench.cl", "tiled.cl", "variant.cl")]
mod kernels {}

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
type Launch<'a> = &'a dyn Fn(f32) -> focal_runtime::Result<Event>;

const ITEMS: usize = 64;
const LAUNCH_ROUNDS: usize = 201;
const LAUNCHES: usize = 1000;
const BUILD_ROUNDS: usize = 15;

fn main() -> Outcome {
    let ctx = Context::new()?;
    println!(
        "{}, driver {}\n",
        ctx.device(),
        ctx.device().driver_version()
    );
    println!("| Work | Time | Compared with | Its time | Ratio |\n|---|--:|---|--:|--:|");
    launches(&ctx)?;
    readings(&ctx)?;
    first_question(&ctx)
}

fn print(work: &str, other: &str, times: &Times) {
    let ratio = three_digits(times.ratio(1));
    println!(
        "| {work} | {} | {other} | {} | {ratio} |",
        times.cell(0),
        times.cell(1)
    );
}

fn launches(ctx: &Context) -> Outcome {
    let q = ctx.queue();
    let program = Program::from_source(ctx, include_str!("../../bench.cl"), &BuildOptions::new())?;
    let x = Buffer::filled(&q, ITEMS, 1.0_f32)?;
    let y = Buffer::<f32>::zeroed(&q, ITEMS)?;

    let dynamic: DynKernel = program.kernel("saxpy")?;
    let typed = kernels::Saxpy::new(ctx)?;
    let times = time_launches(
        &q,
        &y,
        [&|a| dynamic.launch(&q, ITEMS, &args![a, &x, &y]), &|a| {
            typed.launch(&q, ITEMS, a, &x, &y)
        }],
    )?;
    print("`DynKernel` launch, 3 arguments", "a typed launch", &times);

    let dynamic: DynKernel = program.kernel("wide")?;
    let typed = kernels::Wide::new(ctx)?;
    let times = time_launches(
        &q,
        &y,
        [
            &|a| {
                dynamic.launch(
                    &q,
                    ITEMS,
                    &args![&y, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a],
                )
            },
            &|a| typed.launch(&q, ITEMS, &y, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a),
        ],
    )?;
    print("`DynKernel` launch, 16 arguments", "a typed launch", &times);
    Ok(())
}

/// Each launch adds its value to `y`.
fn time_launches(q: &Queue, y: &Buffer<f32>, contenders: [Launch<'_>; 2]) -> Outcome<Times> {
    y.fill(q, 0.0)?.wait()?;
    let times = Times::take(contenders.len(), LAUNCH_ROUNDS, |who| {
        let start = Instant::now();
        for _ in 0..LAUNCHES {
            contenders[who](1.0)?;
        }
        q.finish()?;
        Ok(start.elapsed().as_secs_f64() / LAUNCHES as f64)
    })?;
    let expected = (contenders.len() * LAUNCH_ROUNDS * LAUNCHES) as f32;
    if y.to_vec(q)? != [expected; ITEMS] {
        return Err("the launches gave a wrong sum".into());
    }
    Ok(times)
}

/// A number that no cache has seen in a text.
fn unique() -> Outcome<u32> {
    Ok((UNIX_EPOCH.elapsed()?.as_micros() % (1 << 30)) as u32)
}

fn seconds<T>(work: impl FnOnce() -> focal_runtime::Result<T>) -> Outcome<(T, f64)> {
    let start = Instant::now();
    let made = work()?;
    Ok((made, start.elapsed().as_secs_f64()))
}

fn readings(ctx: &Context) -> Outcome {
    let small = time_reading(
        ctx,
        "VALUE",
        kernels::Variant::new,
        kernels::Variant::with_options,
    )?;
    print(
        "Reading a one-line kernel again",
        "the driver's build",
        &small,
    );
    let tiled = time_reading(
        ctx,
        "OFFSET",
        kernels::Product::new,
        kernels::Product::with_options,
    )?;
    print(
        "Reading a tiled product again",
        "the driver's build",
        &tiled,
    );
    Ok(())
}

/// A kernel from a plain `new` reads its text at the first `constant`, and does nothing else then.
/// The driver's build is what `with_options` takes beyond that.
fn time_reading<K: std::ops::Deref<Target = focal_runtime::Kernel>>(
    ctx: &Context,
    define: &str,
    new: fn(&Context) -> focal_runtime::Result<K>,
    with_options: fn(&Context, &BuildOptions) -> focal_runtime::Result<K>,
) -> Outcome<Times> {
    let mut times = Times::new(2);
    for _ in 0..BUILD_ROUNDS {
        let fresh = Context::with_devices(ctx.devices())?;
        let plain = new(&fresh)?;
        let (default, reading) = seconds(|| Ok(plain.constant(define)))?;

        let value = unique()?;
        let options = BuildOptions::new().define(define, value);
        let (variant, loading) = seconds(|| with_options(&fresh, &options))?;
        if default != Some(0) || variant.constant(define) != Some(value.into()) {
            return Err(format!("`{define}` was misread").into());
        }
        times.push(0, reading);
        times.push(1, loading - reading);
    }
    Ok(times)
}

/// A text that tests a macro of the device, when the answer is in no cache yet.
fn first_question(ctx: &Context) -> Outcome {
    let times = Times::take(2, BUILD_ROUNDS, |who| {
        let value = unique()?;
        let prefix = ["cl_", "OWN_"][who];
        let text = format!(
            "#ifndef {prefix}{value}\n#define OFFSET {value}\n#endif\n{}",
            include_str!("../../tiled.cl")
        );
        let (program, time) = seconds(|| Program::from_source(ctx, &text, &BuildOptions::new()))?;
        if program.constant("OFFSET") != Some(value.into()) {
            return Err("`OFFSET` was misread".into());
        }
        Ok(time)
    })?;
    print(
        "A build that first asks for a device's macro",
        "one that doesn't",
        &times,
    );
    Ok(())
}
