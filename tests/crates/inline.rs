//! Inline source works in a doctest, in a Rust file from Windows, and in one that was generated.

use crate::Crate;

const LIB: &str = r##"//! A library.
//!
//! ```
//! #[focal_runtime::cl_kernels(source = r#"
//!     #define TILE 16
//!     kernel void documented(global int* x) { *x = TILE; }
//! "#)]
//! mod kernels {}
//! # fn main() {
//! assert_eq!(kernels::source::TILE, 16);
//! kernels::Documented::new(&focal_runtime::Context::new().unwrap()).unwrap();
//! # }
//! ```

#[focal_runtime::cl_kernels(source = "
    #include \"beside.h\"
    enum { LINE = __LINE__ };
    kernel void own(T x) {}")]
mod kernels {}

include!(concat!(env!("OUT_DIR"), "/generated.rs"));

#[test]
fn places() {
    assert_eq!(kernels::source::LINE, 17);
    assert_eq!(kernels::SIGNATURES[0].file(), "src/lib.rs");
    assert!(generated::SIGNATURES[0].file().ends_with("/generated.rs"));
}
"##;

const BUILD: &str = r##"
fn main() {
    let path = std::env::var("OUT_DIR").unwrap() + "/generated.rs";
    let code = r#"#[focal_runtime::cl_kernels(source = "kernel void k() {}")] mod generated {}"#;
    std::fs::write(path, code).unwrap();
}
"##;

#[test]
fn it_binds_wherever_the_rust_comes_from() {
    let user = Crate::new("inline");
    user.write(
        "src/lib.rs",
        format!("\u{feff}{}", LIB.replace('\n', "\r\n")),
    );
    user.write("src/beside.h", "typedef int T;");
    user.write("build.rs", BUILD);
    let printed = user.cargo("test");
    assert_eq!(printed.matches("ok. 1 passed").count(), 2, "{printed}");
}
