//! Every place that takes an expression reads it the same way.

use focal_syntax::{Bound, Number};

use crate::support::{assert_binds, assert_refused, bound, read};

/// Expressions whose value doesn't depend on the width of `int`.
const EXPRESSIONS: [(&str, i128); 8] = [
    ("2 + 3 * 4 - 6 / 2", 11),
    ("20 - 5 - 3", 12),
    ("1 << 2 + 1", 8),
    ("7 & 3 | 8 ^ 1", 11),
    ("10 + -7 / 2 + -7 % 2", 6),
    ("10 + (-7 >> 1)", 6),
    ("(2 < 3) + (3 <= 3) + (2 > 3) + (2 >= 3) + (2 != 3)", 3),
    ("(1 || 0 && 0) + (2 && 3) + !0 + !5", 3),
];

#[test]
fn a_macro_a_condition_a_body_and_a_contract_agree() {
    for (expression, value) in EXPRESSIONS {
        let program = read(&format!(
            "#define VALUE {expression}
            #if ({expression}) == {value}
            /// @requires len(b) > ({expression})
            kernel void k(global int* a, global int* b) {{ a[{expression}] = 0; }}
            #endif"
        ));
        assert_eq!(program.constants()[0].value(), Number::Int(value));
        let bounds = program.kernels()[0].facts();
        assert_eq!(bounds.matches(&format!(";number {value};")).count(), 2);
    }
}

#[test]
fn a_macro_and_a_body_convert_alike() {
    for (expression, value) in [
        ("(uchar)300", 44),
        ("-1 < 0u", 0),
        ("1 << 33", 2),
        ("~0u >> 28", 15),
        ("0xffffffffffffffff * 0xfffffffffffffffd", 3),
        ("(char)200 + 60", 4),
    ] {
        let source =
            format!("#define VALUE {expression}\nkernel void k(global int* a) {{ a[VALUE] = 0; }}");
        assert_eq!(read(&source).constants()[0].value(), Number::Int(value));
        assert_eq!(bound(&source).1, format!("len(a) > {value}"));
    }
}

#[test]
fn a_variable_hides_a_constant_of_the_file_everywhere() {
    let kernel = |body: &str| {
        bound(&format!(
            "constant char at = 3; kernel void k(global int* a, int at) {{ {body} }}"
        ))
    };
    // As a `char`, 300 would be 44.
    assert_eq!(
        kernel("__typeof__(at) j = 300; a[j] = 0;").1,
        "len(a) > 300"
    );
    assert_eq!(kernel("a[(__typeof__(at))300] = 0;").1, "len(a) > 300");
    assert_eq!(kernel("a[(__typeof__(at + 0))300] = 0;").1, "");
}

#[test]
fn the_type_of_a_variable_that_depends_on_the_device_proves_nothing() {
    let types = "struct narrow { char x; }; struct wide { int x; };
        #ifdef __AMD__
        typedef struct narrow pair; typedef char index;
        #else
        typedef struct wide pair; typedef int index;
        #endif";
    for body in ["index v; __typeof__(v)", "pair v; __typeof__(v.x)"] {
        let kernel = format!("kernel void k(global int* a) {{ {body} j = 300; a[j] = 0; }}");
        let (bound, _) = bound(&format!("{types}\n;{kernel}"));
        assert_eq!(bound, Bound::Unknown, "{body}");
    }
}

#[test]
fn a_cause_is_reported_before_the_syntax_error_that_follows_from_it() {
    for (length, reason) in [
        ("(SIDE(2))", "unknown name `SIDE`"),
        ("((index)2)", "unknown name `index`"),
        ("(int2)(1, 2)", "can't be cast to this type"),
    ] {
        assert_refused(
            &format!("kernel void k(global int (*p)[{length}]) {{}}"),
            reason,
        );
    }
    for (contract, reason) in [
        ("len(a >= n", "expected `)`, found `>=`"),
        ("len(*a) >= n", "the name of a pointer parameter"),
        ("len(a) >= sizeof(int*)", "unknown function `sizeof`"),
        ("len(a) >= ((long)n)", "`long` is neither a parameter"),
        ("len(a) >= max(n 1)", "expected `,`, found `1`"),
        ("len(a) >= max(n)", "expected `,`, found `)`"),
        ("len(a) >= max(n, (1), 2)", "expected `)`, found `,`"),
    ] {
        assert_refused(
            &format!("// @requires {contract}\nkernel void k(global int* a, int n) {{}}"),
            reason,
        );
    }
}

#[test]
fn a_contract_may_end_inside_a_call() {
    for ending in ["len(", "len(a", "min(", "global_size(", "global_size(0"] {
        let kernel = "kernel void k(global int* a, global int*) {}";
        assert_refused(&format!("// @requires 0 < {ending}\n{kernel}"), "expected ");
    }
}

#[test]
fn a_constant_may_be_long_and_as_deep_as_the_limit() {
    let every_level = " * 1 + 0 << 0 < 2 == 1 & 1 ^ 0 | 0 && 1 || 0)";
    for length in [
        format!("1{}", " * 1".repeat(20_000)),
        format!("{}1{}", "(".repeat(110), every_level.repeat(110)),
        // Reading an operand of `sizeof` twice would take for ever here.
        format!("{}1{} / 8", "sizeof(".repeat(40), " + 1L)".repeat(40)),
    ] {
        assert_binds(
            &format!("kernel void k(global int (*p)[{length}]) {{}}"),
            "k(global int[1]* p)",
        );
    }
    let members = "->next".repeat(5000);
    assert_refused(
        &format!(
            "struct node {{ global struct node* next; }};
            kernel void k(global int (*p)[sizeof(((struct node*)0){members})]) {{}}"
        ),
        "deeper than the limit of 128",
    );
}
