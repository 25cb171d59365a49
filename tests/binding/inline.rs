//! OpenCL C that is written in the attribute, with the `source` option.

use focal_runtime::{Buffer, Context, ErrorKind, Result, cl_kernels};

/// The value that the kernel `$kernel` writes.
macro_rules! written_by {
    ($kernel:ty) => {{
        let ctx = Context::new()?;
        let out = Buffer::<u32>::zeroed(&ctx.queue(), 1)?;
        <$kernel>::new(&ctx)?.launch(&ctx.queue(), 1, &out)?;
        out.to_vec(&ctx.queue())?[0]
    }};
}

#[test]
fn it_takes_every_option_and_keeps_its_checks() -> Result<()> {
    #[cl_kernels(
        "tests/kernels/sets/second.cl",
        source = r#"
            #include "../kernels/wrapped/precision.opencl"
            #define TILE 4
            kernel void add(global real* x, number n) { x[get_global_id(0)] += n * STEP; }
        "#,
        define = ["STEP=10"],
        generic(number = [i32, u8]),
        strict
    )]
    mod kernels {}

    let ctx = Context::new()?;
    let queue = ctx.queue();
    let x = Buffer::from_slice(&queue, &[1])?;
    let add = kernels::source::Kernels::<u8>::new(&ctx)?.add;
    add.launch(&queue, 1, &x, 2)?;
    assert_eq!(x.to_vec(&queue)?, [21]);
    let overrun = add.launch(&queue, 2, &x, 2).unwrap_err();
    assert_eq!(overrun.kind(), ErrorKind::OutOfBounds);
    assert_eq!(kernels::source::TILE, 4);
    let names = kernels::SIGNATURES.iter().map(|kernel| kernel.name());
    assert!(names.eq(["negate", "negate", "add", "add"]));
    Ok(())
}

#[test]
fn its_lines_are_those_of_the_rust_file() -> Result<()> {
    let start = line!();
    #[cl_kernels(source = "
        kernel void plain(global uint* out) {
            *out = __LINE__ * sizeof(\"\\t\") / 2;
        }")]
    mod plain {}
    #[cl_kernels(source = "\
        #define ONE 1\n\
        kernel void cont\
        inued(global uint* out) {\n\
            *out = ONE * __LINE__;\n\
        }")]
    mod continued {}
    assert_eq!(written_by!(plain::Plain), start + 3);
    assert_eq!(written_by!(continued::Continued), start + 10);
    assert_eq!(plain::SIGNATURES[0].file(), "tests/binding/inline.rs");
    Ok(())
}

#[test]
fn a_string_with_several_lines_on_one_counts_its_own() -> Result<()> {
    let start = line!();
    #[cl_kernels(source = "#define A 0\n\nkernel void k(global uint* out) { *out = __LINE__; }")]
    mod kernels {}
    assert_eq!(written_by!(kernels::K), 3);
    let label = format!("tests/binding/inline.rs (string at line {})", start + 1);
    assert_eq!(kernels::SIGNATURES[0].file(), label);
    Ok(())
}

#[test]
fn a_macro_may_pass_the_text_on() -> Result<()> {
    macro_rules! bind {
        ($module:ident, $text:expr) => {
            #[cl_kernels(source = $text)]
            mod $module {}
        };
    }
    let start = line!();
    bind!(kernels, "kernel void k(global uint* x) { *x = __LINE__; }");
    assert_eq!(written_by!(kernels::K), start + 1);
    Ok(())
}

#[test]
fn the_devices_errors_name_the_rust_line() -> Result<()> {
    let start = line!();
    #[cl_kernels(source = "
        kernel void k(global int* out) { *out = undeclared; }")]
    mod kernels {}
    let error = kernels::K::new(&Context::new()?).unwrap_err().to_string();
    let place = format!("tests/binding/inline.rs:{}", start + 2);
    assert!(error.contains(&place), "{error}");
    Ok(())
}
