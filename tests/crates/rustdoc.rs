//! Generated items are documented, and a kernel's comment stays text there.

use std::fs;

use crate::{Crate, target};

const LIB: &str = r#"
//! A library of kernels.
#![deny(missing_docs)]

/// Its kernels.
#[focal_runtime::cl_kernels("commented.cl", generic(real = [f32, f64]), guarded)]
pub mod kernels {}
"#;

const KERNEL: &str = "
#define TILE 16 // Cells [per] side.
typedef enum { WALL } Cell;
typedef struct { Cell cell; union { real x; int bits; }; } Body;

/// Reads x[i], <b>a*b*c</b>, https://example.com and a fence:
/// ```
/// not Rust
/// ```
///
///     nor is this
/// @requires len(weights) >= 256
kernel void gather(global const uint* at, global const real* x, constant real* weights,
                   global Body* y) {
    y[get_global_id(0)].x = x[at[get_global_id(0)]] * weights[at[0]];
}

kernel void assembled() { asm(\"\"); }";

#[test]
fn a_kernels_page_has_its_comment_signature_and_bounds() {
    let user = Crate::new("documented");
    user.write("src/lib.rs", LIB);
    user.write("commented.cl", KERNEL);
    assert!(user.cargo("test --doc").contains("running 0 tests"));
    user.cargo("doc --no-deps");
    let folder = target().join("doc/documented/kernels/commented");
    let page = fs::read_to_string(folder.join("struct.Gather.html")).unwrap();
    for text in [
        "Reads x[i], &lt;b&gt;a*b*c&lt;/b&gt;, https://example.com and a fence:",
        "kernel void gather(global const uint* at, global const real* x, constant real* weights, \
         global Body* y)",
        "<code>at</code>: proved",
        "<code>x</code>: unknown",
        "<code>weights</code>: declared",
        "method.launch_after",
    ] {
        assert!(page.contains(text), "{text} is not in {page}");
    }
    let page = fs::read_to_string(folder.join("struct.Assembled.html")).unwrap();
    for text in ["be wholly guarded", "commented.cl:18: inline assembly"] {
        assert!(page.contains(text), "{text} is not in {page}");
    }
}
