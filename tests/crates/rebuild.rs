//! Editing a kernel's file, or anything that it includes, rebuilds the crate.

use crate::Crate;

const MAIN: &str = r#"
use focal_runtime::{Buffer, Context, Result, cl_kernels};

#[cl_kernels("my kernels/*.cl", include = ["headers"], prelude = ["prelude.cl"])]
mod kernels {}

fn main() -> Result<()> {
    let ctx = Context::new()?;
    let out = Buffer::zeroed(&ctx.queue(), 1)?;
    kernels::Sum::new(&ctx)?.launch(&ctx.queue(), 1, &out)?;
    print!("{}", out.to_vec(&ctx.queue())?[0]);
    Ok(())
}
"#;

/// Each file, and its text with `@` for a digit.
const FILES: [(&str, &str); 5] = [
    (
        "my kernels/sum.cl",
        "#include \"beside.h\"\nkernel void sum(global int* out) { *out = @ + A + B + C + D; }",
    ),
    ("my kernels/beside.h", "#include <nested.h>\n#define A @0"),
    // Only a device defines this macro, so the header is in a branch that the attribute skips.
    (
        "headers/nested.h",
        "#ifdef cl_khr_byte_addressable_store\n#include \"device.h\"\n#endif\n#define B @00",
    ),
    ("headers/device.h", "#define C @000"),
    ("prelude.cl", "#define D @0000"),
];

#[test]
fn each_edit_reaches_the_device() {
    let user = Crate::new("rebuild");
    user.write("src/main.rs", MAIN);
    for (path, text) in FILES {
        user.write(path, text.replace('@', "1"));
    }
    assert_eq!(user.cargo("run"), "11111");
    let sums = ["11112", "11122", "11222", "12222", "22222"];
    for ((path, text), sum) in FILES.into_iter().zip(sums) {
        user.write(path, text.replace('@', "2"));
        assert_eq!(user.cargo("run"), sum, "after an edit of {path}");
    }
}
