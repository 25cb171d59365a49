//! Generic types that the file defines itself.

use focal_syntax::Options;

use crate::support::{accepted, read_with, signatures};

const SOURCE: &str = "
    #if BITS == 32
    typedef float real;
    #elif BITS == 64
    #define real double
    #elif BITS == 3232
    typedef float2 real;
    #elif BITS == 1
    typedef struct { int x; } real;
    #else
    #define NO_REAL
    #endif
    #ifndef NO_REAL
    kernel void k(real x) {}
    #endif";

fn options(bits: &str, c_type: &str) -> Options {
    Options::new()
        .define("BITS", bits)
        .own_generic("real", c_type)
}

#[test]
fn a_typedef_or_a_macro_may_define_the_type() {
    for (bits, c_type) in [("32", "float"), ("64", "double"), ("3232", "float2")] {
        let program = accepted(read_with(SOURCE, &options(bits, c_type)));
        assert_eq!(signatures(&program), format!("k({c_type} x)"));
        assert!(!program.source().contains("<generic types>"));
    }
}

#[test]
fn any_other_outcome_is_named() {
    for (bits, outcome) in [
        ("64", "makes it `double`"),
        ("3232", "makes it `float2`"),
        ("1", "makes it another kind of type"),
        ("0", "defines no such type"),
    ] {
        let errors = read_with(SOURCE, &options(bits, "float")).unwrap_err();
        assert_eq!(
            errors.to_string(),
            format!(
                "the generic type `real` should be `float`, but with the defines given for that \
                 choice, test.cl {outcome}"
            )
        );
    }
}
