//! Macros, conditionals and pragmas, as the signatures and constants that they lead to.

use focal_syntax::{Number, Options, Scalar, Std};

use crate::support::{accepted, assert_binds, read, read_with, signatures};

/// Whether `#if condition` is taken after `before`.
#[track_caller]
fn holds(before: &str, condition: &str) -> bool {
    let source = format!(
        "{before}\n#if {condition}\nkernel void yes() {{}}\n#else\nkernel void no() {{}}\n#endif"
    );
    signatures(&read(&source)) == "yes()"
}

#[test]
fn macros_write_signatures() {
    for (source, expected) in [
        (
            "#define T float\n#define P(x) global T* x\nkernel void k(P(a), P(b)) {}",
            "k(global float* a, global float* b)",
        ),
        (
            "#define K(name, ...) kernel void name(__VA_ARGS__) {}\nK(a) K(b, int x, int y)",
            "a(); b(int x, int y)",
        ),
        (
            "#define K(t, rest...) kernel void k(t n, ## rest) {}\nK(int)",
            "k(int n)",
        ),
        (
            "#define B(a, b) b\n#define K(t, ...) B(t, ## __VA_ARGS__)\nkernel void k(K(int, )) {}",
            "k()",
        ),
        (
            "#define K(...) kernel void k(int n __VA_OPT__(,) __VA_ARGS__) {}\nK(char c)",
            "k(int n, char c)",
        ),
        (
            "#define J_(a, b) a##b\n#define J(a, b) J_(a, b)\n#define N 4\n\
            kernel void J_(k, N)(J(int, N) v) {}",
            "kN(int4 v)",
        ),
        (
            "#define J(a, b, c) a##b##c\nkernel void J(, k, )(J(u, , int) J(, , n)) {}",
            "k(uint n)",
        ),
        (
            "#define T int\n#undef T\n#define T short\nkernel void k(T x) {}",
            "k(short x)",
        ),
        (
            "#define x(a) a\nkernel void k(int x, int x\n(y)) {}",
            "k(int x, int y)",
        ),
        (
            "#define K(p) kernel void k p {}\nK((int a,\n#if 1\nint b\n#else\nchar b\n#endif\n))",
            "k(int a, int b)",
        ),
        (
            "#define J_(a, b) a##b\n#define J(a, b) J_(a, b)\n\
            kernel void J(k, __LINE__)(int J(n, __COUNTER__)) {}",
            "k3(int n0)",
        ),
        (
            "ker\\\nnel void k(in\\  \nt n) ??< ??>\nkernel void d(global int a<:2:>) <% %>",
            "k(int n); d(global int* a)",
        ),
        (
            "// hidden \\\nkernel void no() {}\n/**/ # /* here */ define K kernel\nK void k() {}",
            "k()",
        ),
    ] {
        assert_binds(source, expected);
    }
}

#[test]
fn rescanning_stops_at_a_macro_that_is_being_expanded() {
    assert_binds(
        "#define n n\n#define a b\n#define b a\nkernel void k(int n, int a, int b) {}",
        "k(int n, int a, int b)",
    );
    assert_binds(
        "#define f(x) x g\n#define g(x) f(x)\nkernel void k(f(const)(int)) {}",
        "k(int g)",
    );
    assert_binds(
        "#define CALL ID\n#define ID(x) x\nkernel void CALL(k)(ID(ID(int)) n) {}",
        "k(int n)",
    );
    let deferred =
        "#define NONE()\n#define LATER(m) m NONE()\n#define AGAIN(x) x\n#define T() uint\n";
    assert_binds(
        &format!("{deferred}kernel void k(AGAIN(LATER(T)()) n) {{}}"),
        "k(uint n)",
    );
}

#[test]
fn conditions_have_the_arithmetic_of_c() {
    for condition in [
        "1 + 2 * 3 == 7 && -7 / 2 == -3 && -7 % 2 == -1",
        "-1 > 0u && -1 < 0 && 0xffffffff + 1 == 0x100000000 && 1 << 40 > 1 << 39",
        "'A' == 65 && '\\n' == 10 && '\\377' < 0 && 010 == 8 && 0b11 == 3",
        "(1 || 1 / 0) && !(0 && 1 / 0) && (1 ? 2 : 1 / 0) == 2 && (0 ? 1u : -1) > 0",
        "UNDEFINED == 0 && !defined UNDEFINED && defined(ONE) && TWICE(ONE) == 2 && HAS_ONE",
        "true && !false",
    ] {
        assert!(
            holds(
                "#define ONE 1\n#define TWICE(x) (2 * (x))\n#define HAS_ONE defined(ONE)",
                condition
            ),
            "{condition}"
        );
    }
    assert!(!holds("", "2 > 3"));
}

#[test]
fn a_branch_that_is_not_taken_may_hold_anything() {
    let source = "#if 0\ndon't \" {{{ @\n#nonsense\n#if 1 / 0\n#error no\n#else\n#include <none>\n\
        #endif\n\
        #elif 1\nkernel void k() {}\n#elif 1 / 0\n#else\nkernel void other() {}\n#endif junk\n#\n\
        #warning fine";
    assert_binds(source, "k()");
}

#[test]
fn the_specifications_macros_are_defined_and_no_vendors() {
    assert!(holds(
        "",
        "__OPENCL_VERSION__ == CL_VERSION_1_2 && __ENDIAN_LITTLE__ && __IMAGE_SUPPORT__ && \
        cl_khr_fp64"
    ));
    assert!(holds(
        "",
        "INT_MAX == 2147483647 && CHAR_BIT == 8 && FLT_MANT_DIG == 24 && defined M_PI_F && \
        defined NULL"
    ));
    assert!(holds("", "defined __opencl_c_int64 && defined CLK_RGBA"));
    assert!(!holds(
        "",
        "defined __cplusplus || defined __NV_CL_C_VERSION || defined cl_amd_fp64 || defined \
        cl_khr_fp16"
    ));
    let source = "#if __OPENCL_C_VERSION__ >= 200\nkernel void new() {}\n#else\n\
        kernel void old() {}\n#endif";
    for (std, expected) in [
        (Std::Cl11, "old()"),
        (Std::Cl12, "old()"),
        (Std::Cl20, "new()"),
        (Std::Cl30, "new()"),
    ] {
        assert_eq!(
            signatures(&accepted(read_with(source, &Options::new().std(std)))),
            expected
        );
    }
}

#[test]
fn options_define_macros_and_types() {
    let options = Options::new()
        .define("PAIR(t)", "t##2")
        .generic("real", "double")
        .host_type("state");
    let source = "#ifndef real\n#define real float\n#endif\n\
        kernel void k(PAIR(int) a, real b, global state* c) {}";
    assert_eq!(
        signatures(&accepted(read_with(source, &options))),
        "k(int2 a, double b, global state* c)"
    );
}

#[test]
fn a_generic_type_can_be_pasted() {
    let source = "#define J_(a, b) a##b\n#define J(a, b) J_(a, b)\n\
        kernel void J(sum_, real)(J(real, 4) v, real s) {}";
    let program = accepted(read_with(source, &Options::new().generic("real", "double")));
    assert_eq!(signatures(&program), "sum_double(double4 v, double s)");
    assert!(program.source().contains("#define real double"));
}

#[test]
fn pragmas_save_macros() {
    let source = "#define T int\n#pragma push_macro(\"T\")\n#undef T\n#define T char\n\
        kernel void a(T x) {}\n\
        _Pragma(\"pop_macro(\\\"T\\\")\") kernel void b(T x) { _Pragma(\"unroll\") for (;;); }";
    assert_binds(source, "a(char x); b(int x)");
}

#[test]
fn macros_that_are_numbers_become_constants() {
    let program = read(
        "#define TILE 16 // Items a side.\n#define AREA (TILE * TILE)\n#define MASK 0xffffffff\n\
        #define HALF_PI (M_PI_F / 2)
        #define BYTES sizeof(float3)\n#define NAME \"text\"\n#define CALL(x) 1\n#define GONE 1\n\
        #undef GONE
        #ifdef __NV_CL_C_VERSION\n#define WARP 32\n#else\n#define WARP 64\n#endif",
    );
    let constants: Vec<_> = program
        .constants()
        .iter()
        .map(|constant| (constant.name(), constant.scalar(), constant.value()))
        .collect();
    let expected = [
        ("TILE", Scalar::Int, Number::Int(16)),
        ("AREA", Scalar::Int, Number::Int(256)),
        ("MASK", Scalar::UInt, Number::Int(0xffff_ffff)),
        (
            "HALF_PI",
            Scalar::Float,
            Number::Float(std::f32::consts::FRAC_PI_2.into()),
        ),
        ("BYTES", Scalar::ULong, Number::Int(16)),
    ];
    assert_eq!(constants, expected);
    assert_eq!(program.constants()[0].doc(), "Items a side.");
}
