//! Building programs: options, logs, and kernels that the device reads differently.

use focal_runtime::ErrorKind::{Build, InvalidInput, SignatureMismatch};
use focal_runtime::{Buffer, BuildOptions, Result};

use crate::kernels::{Saxpy, Step, Value};
use crate::support::{lacking, refused, start};

#[test]
fn each_set_of_defines_is_a_program_of_its_own() -> Result<()> {
    let (ctx, q) = start();
    let none = BuildOptions::new();
    let out = Buffer::zeroed(&q, 1)?;
    for (options, expected) in [
        (none.clone(), 1),
        (none.clone().define("VALUE", 32), 32),
        (
            none.clone().define("VALUE", 2).define("VALUE", "(1 + 2)"),
            3,
        ),
        (none.clone().option("-cl-mad-enable -D VALUE=4"), 4),
        (none, 1),
    ] {
        Value::with_options(&ctx, &options)?.launch(&q, 1, &out)?;
        assert_eq!(out.to_vec(&q)?, [expected]);
    }
    Ok(())
}

#[test]
fn options_that_would_mislead_are_refused() {
    let (ctx, _) = start();
    let define = |name, value| Value::with_options(&ctx, &BuildOptions::new().define(name, value));
    refused(
        define("ELEMENT", "float"),
        SignatureMismatch,
        &["`value`", "options.cl", "run-time define"],
    );
    refused(
        define("FIXED", "6"),
        Build,
        &["`FIXED` would have no effect", "options.cl:7"],
    );
    let quiet = BuildOptions::new().define("FIXED", 6).option("-w");
    refused(
        Value::with_options(&ctx, &quiet),
        Build,
        &["`FIXED` would have no effect"],
    );
    for flag in ["-I", "-D"] {
        refused(
            Value::with_options(&ctx, &BuildOptions::new().option(flag)),
            InvalidInput,
            &[flag, "nothing after it"],
        );
    }
    refused(define("two words", "1"), InvalidInput, &["two words"]);
    refused(
        define("VALUE", "1\n#error"),
        InvalidInput,
        &["`VALUE`", "one whole line"],
    );
    refused(
        Value::with_options(&ctx, &BuildOptions::new().option("-no-such")),
        Build,
        &["-no-such"],
    );
    refused(
        Value::with_options(&ctx, &BuildOptions::new().option("-w\0")),
        InvalidInput,
        &["NUL"],
    );
}

#[test]
fn a_kernel_that_a_define_removes_fails_alone() -> Result<()> {
    let (ctx, q) = start();
    let without = BuildOptions::new().define("WITHOUT_STEP", 1);
    let out = Buffer::zeroed(&q, 2)?;
    refused(
        Step::with_options(&ctx, &without),
        SignatureMismatch,
        &["`step`", "no such kernel"],
    );
    Value::with_options(&ctx, &without)?.launch(&q, 1, &out)?;
    assert_eq!(out.to_vec(&q)?, [1, 0]);
    Step::new(&ctx)?.launch(&q, 1, &out)?;
    assert_eq!(out.to_vec(&q)?, [7, 0]);
    Ok(())
}

#[test]
fn the_log_of_a_good_build_holds_only_the_users_warnings() -> Result<()> {
    let (ctx, _) = start();
    assert_eq!(Saxpy::new(&ctx)?.build_log(), "");
    // NVIDIA gives no log for a text that its own cache knows.
    let unique = std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos();
    let options = BuildOptions::new().define("NOISY", format!("at_{unique}"));
    let noisy = Value::with_options(&ctx, &options)?;
    let log = noisy.build_log();
    if ctx.device().platform().name() == "rusticl" {
        // This driver has a log only for a build that fails.
        assert_eq!(log, "");
        lacking::report("a log of warnings");
        return Ok(());
    }
    assert!(
        log.contains("tests/runtime/kernels/options.cl:10:") && log.contains("is noisy"),
        "{log}"
    );
    Ok(())
}

#[focal_runtime::cl_kernels("tests/runtime/kernels/apart/*.cl")]
mod apart {}

#[focal_runtime::cl_kernels(
    "tests/runtime/kernels/apart/*.cl",
    prelude = ["tests/runtime/kernels/apart/helpers.cl"]
)]
mod joined {}

#[test]
fn a_function_of_another_file_gets_a_hint_that_works() -> Result<()> {
    let (ctx, q) = start();
    let hint = [
        "`twice` is defined in",
        r#"`prelude = ["tests/runtime/kernels/apart/helpers.cl"]`"#,
    ];
    refused(apart::Calls::new(&ctx), Build, &hint);
    refused(apart::Declares::new(&ctx), Build, &hint);
    let options = BuildOptions::new().define("UNUSED", 1);
    refused(apart::Calls::with_options(&ctx, &options), Build, &hint);

    let x = Buffer::from_slice(&q, &[3])?;
    joined::Calls::new(&ctx)?.launch(&q, 1, &x)?;
    joined::Declares::new(&ctx)?.launch(&q, 1, &x)?;
    assert_eq!(x.to_vec(&q)?, [12]);
    Ok(())
}
