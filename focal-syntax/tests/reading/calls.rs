//! The functions that a file defines, and those that it only calls.

use crate::support::read;

#[test]
fn a_call_is_undefined_unless_the_file_has_the_functions_body() {
    let program = read(
        "typedef int number;
        int declared(int x);
        int later(int x);
        #define TWICE(x) (2 * missing(x))
        kernel void k(global int* out) {
            if (sizeof(number)) out[0] = TWICE(1) + missing(2) + declared(3) + later(4);
        }
        int later(int x) { return abs(x); }",
    );
    assert_eq!(program.functions(), ["k", "later"]);
    assert_eq!(program.undefined_calls(), ["missing", "declared", "abs"]);
}
