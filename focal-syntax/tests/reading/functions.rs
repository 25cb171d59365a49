//! Plain functions: what is bound of them, and the text that is written out for one.

use focal_syntax::functions::{Callable, Lookup};
use focal_syntax::late::{self, Answers, Extraction, Text};
use focal_syntax::{Errors, Options, Program};

use crate::support::{accepted, read_with};

fn lookup(source: &str) -> Lookup {
    accepted(read_with(source, &Options::new().function("f"))).lookups()[0].clone()
}

#[track_caller]
fn bound(source: &str) -> Callable {
    match lookup(source) {
        Lookup::Bound(callable) => *callable,
        other => panic!("{other:?}"),
    }
}

/// Writes out the function `f`.
pub fn extract(source: &str, options: Options) -> Result<Program, Errors> {
    let extraction = Extraction {
        prefix: "P_".into(),
        wrapper: "call".into(),
        parameter_types: vec!["In".into()],
        result_type: "Out".into(),
    };
    let text = Text::Given("test.cl".as_ref(), source);
    late::read(text, &options.extract("f", extraction), &[], Answers::new()).outcome
}

/// The text for `f` up to its checks, on one line and without any `#line`.
#[track_caller]
fn written(source: &str) -> String {
    let program = accepted(extract(source, Options::new()));
    let lines = program.source().lines();
    let own = lines.take_while(|line| !line.contains("<check of"));
    let words = own
        .filter(|line| !line.starts_with("#line"))
        .flat_map(str::split_whitespace);
    words.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_signature_has_its_comment_text_and_layout() {
    let function = bound(
        "typedef struct { char c; float x; } S;
        // Tests one.
        static inline bool f(const S* s, size_t n, uint3 v) { return 1; }",
    );
    assert_eq!(function.doc(), "Tests one.");
    assert_eq!(
        function.written(),
        "static inline bool f(const S* s, size_t n, uint3 v)"
    );
    assert_eq!(
        function.layout(),
        "(struct(8,4){c@0: char; x@4: float;}, ulong, uint3) -> bool"
    );
}

#[test]
fn what_cannot_be_bound_says_why() {
    for (source, reason) in [
        ("typedef int Row[2]; int f(const Row r) {}", "an array"),
        ("int f(const int (*rows)[2]) {}", "no pointer but"),
        ("int f(const void* p) {}", "no pointer but"),
        ("int f(constant int* p) {}", "no pointer but"),
        ("struct S; int f(const struct S* s) {}", "not defined"),
        ("struct { int a; } f(int a) {}", "has no name"),
        ("int f(sampler_t s) {}", "sampler"),
        ("int f(event_t e) {}", "`event_t`"),
        ("int f(a) int a; {}", "the old way"),
        ("int f(int a, ...) {}", "expected a type"),
        ("int f(int a) junk {}", "found `junk`"),
    ] {
        match lookup(source) {
            Lookup::Refused(text) => assert!(text.contains(reason), "{text}"),
            other => panic!("{source}: {other:?}"),
        }
    }
    assert!(matches!(lookup("constant int f = 1;"), Lookup::Missing));
    assert!(matches!(lookup("int f(int);"), Lookup::Prototype(_)));
    assert!(matches!(lookup("kernel void f() {}"), Lookup::Kernel(_)));
}

#[test]
fn the_fingerprint_covers_only_what_the_function_needs() {
    let fingerprint = |needed: u8, other: u8| {
        let source = format!(
            "int g(void) {{ return {needed}; }} int h(void) {{ return {other}; }}
            int f(int a) {{ return g(); }}"
        );
        bound(&source).fingerprint()
    };
    assert_eq!(fingerprint(1, 1), fingerprint(1, 2));
    assert_ne!(fingerprint(1, 1), fingerprint(2, 1));
}

#[test]
fn only_what_is_needed_is_written_and_no_macro_is_left() {
    let source = "
        #define MINUS -
        constant double unused = 1.0;
        kernel void sum(global int* a) { local int tile[4]; }
        inline int g(int a);
        int f(int a) { int sum = g(a); return MINUS-sum; }
        inline int g(int a) { return a; }
        kernel void broken(int* a) {}";
    assert_eq!(
        written(source),
        "int P_g(int a); int P_f(int a) { int sum = P_g(a); return - -sum; } \
         int P_g(int a) { return a; }"
    );
}

#[test]
fn only_names_at_file_scope_and_tags_get_the_prefix() {
    for (source, expected) in [
        (
            "enum { x, aligned = 8 };
            struct length { int x[x + 1] __attribute__((aligned(aligned))); };
            int f(float2 v) { struct length l = { .x = {x} }; return length(v) + v.x; }",
            "enum { P_x, P_aligned = 8 }; \
             struct P_length { int x[P_x + 1] __attribute__((aligned(P_aligned))); }; \
             int P_f(float2 v) { struct P_length l = { .x = {P_x} }; return length(v) + v.x; }",
        ),
        (
            "typedef int T; typedef struct N N; struct N { T T; N* next; };
            int f(int a) { return __builtin_offsetof(N, T); }",
            "typedef int P_T; typedef struct P_N P_N; struct P_N { P_T T; P_N* next; }; \
             int P_f(int a) { return __builtin_offsetof(P_N, T); }",
        ),
        (
            "int intrinsic(int); uint g(void) { return 1; } typedef unsigned uint;
            uint f(int a) { return intrinsic(g()); }",
            "int intrinsic(int); uint P_g(void) { return 1; } typedef unsigned P_uint; \
             P_uint P_f(int a) { return intrinsic(P_g()); }",
        ),
        (
            "kernel __attribute__((reqd_work_group_size(1, 1, 1))) void k(int a) {}
            int f(int a) { k(a); return a; }",
            "void P_k(int a) {} int P_f(int a) { P_k(a); return a; }",
        ),
    ] {
        assert_eq!(written(source), expected);
    }
}

#[test]
fn pragmas_hold_for_the_function_and_not_after_it() {
    let source = "
        #pragma OPENCL EXTENSION cl_khr_fp16 : enable
        #pragma OPENCL FP_CONTRACT OFF
        kernel void k(int a) {
            #pragma OPENCL FP_CONTRACT ON
        }
        #pragma pack(push, 2)
        struct S { char c; int i; };
        int f(struct S s) {
            #define ROUNDS 2
            #pragma unroll ROUNDS
            for (;;);
        }
        #pragma OPENCL EXTENSION cl_khr_fp16 : disable";
    assert_eq!(
        written(source),
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable #pragma pack(2) \
         struct P_S { char c; int i; }; int P_f(struct P_S s) { #pragma OPENCL FP_CONTRACT OFF \
         #pragma unroll 2 for (;;); } #pragma pack()"
    );
}

#[test]
fn each_line_keeps_its_place() {
    let source = format!(
        "constant int k = 1;\n\nint unused;{}int f(int a) {{\n\n  return k;\n}}",
        "\n".repeat(20)
    );
    let program = accepted(extract(&source, Options::new()));
    let text = "#line 23 \"test.cl\"\nint P_f(int a) {\n\n  return P_k;\n}\n";
    assert!(program.source().contains(text), "{}", program.source());
}

#[test]
fn text_that_the_devices_may_read_differently_is_refused() {
    let source = "int f(int a) {\n#ifdef cl_khr_fp16\na++;\n#endif\nreturn a; }";
    let refusal = extract(source, Options::new()).unwrap_err().to_string();
    assert!(refusal.contains("the devices' macros differ"), "{refusal}");
}

#[test]
fn a_function_may_not_depend_on_the_launch() {
    for call in ["get_global_id(0)", "get_num_groups(0)", "(barrier(0), 1)"] {
        let source =
            format!("int helper() {{ return {call}; }} int f(int x) {{ return helper(); }}");
        let Lookup::Refused(message) = lookup(&source) else {
            panic!("{call} is bound")
        };
        assert!(message.contains("only the library knows"), "{message}");
    }
    bound(
        "int get_local_mass(int x) { return x; }
        int f(int barrier) { return get_local_mass(barrier); }
        kernel void k(global int* x) { x[get_global_id(0)] = 0; }",
    );
}

#[test]
fn a_hint_for_a_loop_stays_unless_it_names_a_constant_of_the_file() {
    let with = |count: &str| {
        written(&format!(
            "enum {{ N = 4 }}; int f(int x) {{\n#pragma unroll {count}\nfor (;;) return x; }}"
        ))
    };
    assert!(with("4").contains("#pragma unroll 4"));
    assert!(!with("N").contains("#pragma unroll"));
}
