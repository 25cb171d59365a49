//! The attribute's options reach both the macro and the device.

use focal_runtime::{
    self as renamed, Buffer, BuildOptions, Context, Result, cl_interface, cl_kernels,
};

#[cl_kernels(
    "tests/kernels/options/*.cl",
    exclude = ["tests/kernels/options/old*"],
    prelude = ["tests/kernels/options/common.cl"],
    include = ["tests/kernels/options/include"],
    define = ["ELEMENT=unsigned short", "TWICE(x)=(2 * (x))", "OFFSET"],
    crate = renamed
)]
mod spelt_out {}

#[cl_kernels(
    "tests/kernels/options/sums.cl",
    prelude = "tests/kernels/options/common.cl",
    options = "-I tests/kernels/options/include -DELEMENT=long -D 'TWICE(x)=(x + x)' -D OFFSET=5 \
               -cl-std=CL1.1 -cl-fast-relaxed-math",
    crate = crate::options::nested::runtime
)]
mod as_flags {}

mod nested {
    pub use focal_runtime as runtime;
}

#[cl_kernels("tests/kernels/strict.cl", strict)]
mod strict {}

#[test]
fn options_change_what_is_bound_and_what_runs() -> Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let out = Buffer::<u16>::zeroed(&queue, 3)?;
    spelt_out::Total::new(&ctx)?.launch(&queue, 1, &out, 100)?;
    assert_eq!(out.to_vec(&queue)?, [121, 120, 0]);
    assert_eq!(spelt_out::SIGNATURES.len(), 1);
    assert_eq!(spelt_out::sums::FACTOR, 10);
    Ok(())
}

#[test]
fn compiler_flags_mean_what_the_options_do() -> Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let out = Buffer::<i64>::zeroed(&queue, 3)?;
    as_flags::Total::new(&ctx)?.launch(&queue, 1, &out, 100)?;
    assert_eq!(out.to_vec(&queue)?, [125, 110, 1]);
    Ok(())
}

fn total_with(name: &str, value: &str) -> Result<u16> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let out = Buffer::zeroed(&queue, 3)?;
    spelt_out::Total::with_options(&ctx, &BuildOptions::new().define(name, value))?
        .launch(&queue, 1, &out, 0)?;
    Ok(out.to_vec(&queue)?[0])
}

#[test]
fn a_run_time_define_changes_the_body() {
    assert_eq!(total_with("EXTRA", "1000").unwrap(), 1021);
}

#[test]
fn a_run_time_define_that_changes_a_signature_is_refused() {
    // A `float` has the size of an `int`, so the driver would not notice the change.
    let message = total_with("COUNT", "float").unwrap_err().to_string();
    assert!(
        message.contains("`total`") && message.contains("signature"),
        "{message}"
    );
}

#[test]
fn a_build_error_points_at_the_header_and_its_line() {
    let message = total_with("BREAK", "1").unwrap_err().to_string();
    assert!(
        message.contains("tests/kernels/options/include/factor.h:4:"),
        "{message}"
    );
    assert!(message.contains("undeclared"), "{message}");
}

#[test]
fn strict_keeps_a_proved_kernel_safe() -> Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let clear = strict::Clear::new(&ctx)?;
    let x = Buffer::from_slice(&queue, &[1.0; 4])?;
    assert!(clear.launch(&queue, 5, &x).is_err());
    clear.launch(&queue, 3, &x)?;
    assert_eq!(x.to_vec(&queue)?, [0.0, 0.0, 0.0, 1.0]);
    Ok(())
}

#[test]
#[allow(unsafe_code)]
fn strict_launches_an_unproved_kernel_in_an_unsafe_block() -> Result<()> {
    #[cl_interface]
    struct Indexed {
        at: &Buffer<u32>,
    }

    let ctx = Context::new()?;
    let queue = ctx.queue();
    let gather = strict::Gather::new(&ctx)?;
    let x = Buffer::from_slice(&queue, &[10.0, 20.0])?;
    let y = Buffer::zeroed(&queue, 2)?;
    // SAFETY: both indices are within `x`.
    unsafe { gather.launch(&queue, 2, &Buffer::from_slice(&queue, &[1, 0])?, &x, &y) }?;
    assert_eq!(y.to_vec(&queue)?, [20.0, 10.0]);
    // SAFETY: the indices of the one launch below are within `x` too.
    let indexed = Indexed::new(&unsafe { gather.trusted() }, (&x, &y));
    indexed.launch(&queue, 2, &Buffer::from_slice(&queue, &[1, 1])?)?;
    assert_eq!(y.to_vec(&queue)?, [20.0, 20.0]);
    Ok(())
}
