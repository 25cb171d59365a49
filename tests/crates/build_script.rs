//! A path may start with one of Cargo's variables, so a build script can write kernels.

use crate::Crate;

/// Each folder's name would mean something else as a pattern.
const BUILD: &str = r##"
use std::{env, fs, path::Path};

fn main() {
    let out = env::var("OUT_DIR").unwrap();
    let write = |name: &str, text: &str| {
        let path = Path::new(&out).join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    };
    write("sum.cl", "#include <a.h>\n#include <b.h>
        kernel void sum(global int* out) { *out = A + B + C + D; }");
    write("broken.cl", "kernel void");
    write("headers/a.h", "#define A 1");
    write("more/b.h", "#define B 20");
    write("prelude.h", "#define C 300");
    println!("cargo::rerun-if-changed=build.rs");
}
"##;

const MAIN: &str = r#"
use focal_runtime::{Buffer, Context, Result, cl_kernels};

#[cl_kernels(
    "$OUT_DIR/*.cl",
    "$FOCAL_TEST_FOLDER/*.cl",
    "$LITERAL/*.cl",
    exclude = ["$OUT_DIR/broken.cl"],
    include = ["$OUT_DIR/headers"],
    options = "-I$OUT_DIR/more",
    prelude = ["$OUT_DIR/prelude.h", "$FOCAL_TEST_FOLDER/d.h"]
)]
mod kernels {}

fn main() -> Result<()> {
    let ctx = Context::new()?;
    let out = Buffer::zeroed(&ctx.queue(), 1)?;
    kernels::Sum::new(&ctx)?.launch(&ctx.queue(), 1, &out)?;
    let mut names: Vec<_> = kernels::SIGNATURES.iter().map(|kernel| kernel.name()).collect();
    names.sort();
    print!("{} {}", out.to_vec(&ctx.queue())?[0], names.join(" "));
    Ok(())
}
"#;

#[test]
fn what_a_build_script_writes_is_bound() {
    let user = Crate::new("generated");
    user.write("build.rs", BUILD);
    user.write("src/main.rs", MAIN);
    user.write("$LITERAL/literal.cl", "kernel void literal(void) {}");
    user.write("[ab]/own.cl", "kernel void brackets(void) {}");
    user.write("[ab]/d.h", "#define D 4000");
    user.write("a/own.cl", "kernel void plain(void) {}");
    user.write("a/d.h", "#define D 5000");

    let run_with = |folder| user.cargo_with("run", &[("FOCAL_TEST_FOLDER", folder)]);
    assert_eq!(run_with("[ab]"), "4321 brackets literal sum");
    assert_eq!(run_with("a"), "5321 literal plain sum");
}
