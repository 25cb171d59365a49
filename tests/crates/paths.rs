//! A program holds no absolute path of its crates, unless it asks for one to load source again.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::{Crate, ROOT, target};

/// A dependency with every kind of path. Some leave its folder.
const LIBRARY: &str = r##"
use focal_runtime::{Buffer, BuildOptions, Context, Result, cl_kernels};

#[cl_kernels("../shared/*.cl", include = ["headers"], prelude = ["../prelude.cl"])]
mod kernels {}

const EDITED: &str =
    "#include \"beside.h\"\nkernel void sum(global int* out) { *out = A + B + C; }";

#[inline]
pub fn plain(ctx: &Context) -> Result<()> {
    print!("{} ", kernels::SIGNATURES[0].file());
    run(ctx, kernels::Sum::new(ctx)?)
}

#[inline]
pub fn with_define(ctx: &Context) -> Result<()> {
    run(ctx, kernels::Sum::with_options(ctx, &BuildOptions::new().define("UNUSED", 1))?)
}

#[inline]
pub fn edited(ctx: &Context) -> Result<()> {
    run(ctx, kernels::Sum::with_options(ctx, &BuildOptions::new().source(EDITED))?)
}

fn run(ctx: &Context, sum: kernels::Sum) -> Result<()> {
    let out = Buffer::zeroed(&ctx.queue(), 1)?;
    sum.launch(&ctx.queue(), 1, &out)?;
    print!("{}", out.to_vec(&ctx.queue())?[0]);
    Ok(())
}
"##;

const FILES: [(&str, &str); 4] = [
    (
        "shared/sum.cl",
        "#include \"beside.h\"\nkernel void sum(global int* out) { *out = A + B + C + 1000; }",
    ),
    ("shared/beside.h", "#include <listed.h>\n#define A 1"),
    ("library/headers/listed.h", "#define B 20"),
    ("prelude.cl", "#define C 300"),
];

/// A crate with one program for each function of the library. A program's name is `name`, a dash
/// and the function's name.
fn user_of_library(name: &str) -> Crate {
    let user = Crate::new(name);
    let manifest = fs::read_to_string(user.0.join("Cargo.toml")).unwrap();
    let dependency = format!("dependencies.{name}-library.path = 'library'");
    user.write("Cargo.toml", format!("{dependency}\n{manifest}"));
    let runtime = PathBuf::from(ROOT).join("focal-runtime");
    user.write(
        "library/Cargo.toml",
        format!(
            "package = {{ name = '{name}-library', edition = '2024' }}
            lib.name = 'library'
            dependencies.focal-runtime.path = {runtime:?}"
        ),
    );
    user.write("library/src/lib.rs", LIBRARY);
    for (path, text) in FILES {
        user.write(path, text);
    }
    for function in ["plain", "with_define", "edited"] {
        user.write(
            &format!("src/bin/{name}-{function}.rs"),
            format!(
                "fn main() {{
                    let ctx = focal_runtime::Context::new().unwrap();
                    library::{function}(&ctx).unwrap_or_else(|error| print!(\"{{error}}\"));
                }}"
            ),
        );
    }
    user
}

fn program(name: &str) -> PathBuf {
    target().join(format!("debug/{name}{EXE_SUFFIX}"))
}

/// Whether the program `name` holds the start of its crate's path, which no escape would change.
fn holds_path(name: &str) -> bool {
    let (crate_name, _) = name.split_once('-').unwrap();
    let folder = target().with_file_name(crate_name);
    let bytes = fs::read(program(name)).unwrap();
    String::from_utf8_lossy(&bytes).contains(folder.to_str().unwrap())
}

/// Runs the program `name` without Cargo, and returns what it prints.
fn run_in(folder: PathBuf, name: &str) -> String {
    let mut command = Command::new(program(name));
    command.env_remove("CARGO_MANIFEST_DIR").current_dir(folder);
    String::from_utf8(command.output().unwrap().stdout).unwrap()
}

#[test]
fn without_the_feature_no_program_holds_a_path() {
    let user = user_of_library("lean");
    user.cargo("build");
    for name in ["lean-plain", "lean-with_define", "lean-edited"] {
        assert!(!holds_path(name), "{name}");
    }
    assert_eq!(run_in(target(), "lean-plain"), "../shared/sum.cl 1321");
    assert_eq!(run_in(target(), "lean-with_define"), "1321");
    assert_eq!(run_in(user.0.join("library"), "lean-edited"), "321");
    let lost = run_in(target(), "lean-edited");
    assert!(
        lost.contains("prelude.cl") && lost.contains("feature `reload`"),
        "{lost}"
    );
}

#[test]
fn with_the_feature_source_is_read_where_the_crate_was_built() {
    let user = user_of_library("reloading");
    user.cargo("build --features focal-runtime/reload");
    assert!(!holds_path("reloading-plain"));
    assert!(holds_path("reloading-edited"));

    let run = "run --features focal-runtime/reload --bin reloading-edited";
    assert_eq!(user.cargo(run), "321");
    user.write("library/headers/listed.h", "#define B 50");
    assert_eq!(run_in(target(), "reloading-edited"), "351");
}
