//! The many ways to spell a kernel and its parameters.

use focal_syntax::{Options, ParamKind, Std};

use crate::support::{accepted, assert_binds, assert_refused, read, read_with, signatures};

#[track_caller]
fn assert_parameter(before: &str, written: &str, resolved: &str) {
    assert_binds(
        &format!("{before}\nkernel void k({written}) {{}}"),
        &format!("k({resolved})"),
    );
}

#[test]
fn words_come_in_any_order() {
    for (written, resolved) in [
        ("unsigned n", "uint n"),
        ("int long unsigned const n", "ulong n"),
        ("signed char c, short signed int s", "char c, short s"),
        (
            "float const __global * __restrict__ const p",
            "global const float* p",
        ),
        ("volatile local int* p", "local int* p"),
        ("const constant half* p", "constant half* p"),
        ("__private const int n, register int m", "int n, int m"),
        (
            "global float* __attribute__((aligned(16))) p, __attribute__((unused)) int n",
            "global float* p, int n",
        ),
        (
            "global void* p, global size_t* q, global bool* b",
            "global void* p, global ulong* q, global bool* b",
        ),
        (
            "image2d_t a, image3d_t __write_only b, const sampler_t s",
            "read_only image2d_t a, write_only image3d_t b, sampler_t s",
        ),
        ("void", ""),
    ] {
        assert_parameter("", written, resolved);
    }
}

#[test]
fn arrays_become_pointers() {
    assert_parameter(
        "",
        "global float a[], global const int b[static restrict 4]",
        "global float* a, global const int* b",
    );
    assert_parameter(
        "",
        "local float t[8][2 + 2], global int (*u)[3]",
        "local float[4]* t, global int[3]* u",
    );
    assert_parameter(
        "typedef float row[4];",
        "global const row r, global row* s",
        "global const float* r, global float[4]* s",
    );
}

#[test]
fn typedefs_are_resolved() {
    let before =
        "typedef float real, *unused; typedef global const real* input; typedef global real cell;
        typedef write_only image2d_t target; typedef int quad __attribute__((ext_vector_type(4)));
        typedef __typeof__(sizeof(int) + 1.0f) sum; typedef enum { A } mode;";
    assert_parameter(
        before,
        "const input a, cell* b",
        "global const float* a, global float* b",
    );
    assert_parameter(
        before,
        "target t, quad q, sum s, mode m",
        "write_only image2d_t t, int4 q, float s, enum m",
    );
    assert_parameter(before, "int real, unsigned cell", "int real, uint cell");
}

#[test]
fn a_struct_may_hold_the_type_of_an_earlier_pointer() {
    let before = "struct view { global int* data; };";
    assert_parameter(
        before,
        "global int* p, struct view v",
        "global int* p, struct{8,8} v",
    );
    assert_refused(
        &format!("{before} kernel void k(struct view v) {{}}"),
        "holds a pointer",
    );
}

#[test]
fn kernels_are_marked_in_many_ways() {
    for source in [
        "void __kernel k(int n) {}",
        "__attribute__((vec_type_hint(float4))) extern kernel __attribute__((noinline)) void \
        (k)(int (n)) {};",
        "kernel void k(int); kernel void never_defined(void); kernel void k(int n) {}",
        "kernel void k(int first); void k(int n) {}",
        "kernel_exec(64, float4) void k(int n) {}",
        "typedef void nothing; kernel nothing k(n) int n; {}",
    ] {
        assert_binds(source, "k(int n)");
    }
}

#[test]
fn what_no_signature_needs_may_be_unreadable() {
    let source = "typedef vendor_type other; struct bits { int a : 3; }; \
        constant int table[MISSING] = { 1 };
        vendor_type helper(vendor_type x) { asm volatile(\"\" ::: \"memory\"); return x; }
        constant sampler_t nearest = CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP;
        constant struct { int a; } pairs[] = { { 1 }, [3] = { .a = 2 } }; _Static_assert(1, \"}\");
        kernel void k(int n) { int (^block)(void) = ^{ return '}'; }; struct own { int x; } \
        y = ({ 1; }); }";
    assert_binds(source, "k(int n)");
}

#[test]
fn version_2_has_atomics_and_more_access() {
    let source =
        "kernel void k(global atomic_int* a, read_write image2d_t b, global int* global* c) {}";
    let program = accepted(read_with(source, &Options::new().std(Std::Cl20)));
    assert_eq!(
        signatures(&program),
        "k(global atomic_int* a, read_write image2d_t b, global pointer* c)"
    );
    assert_binds(
        "kernel void k(int pipe, int generic, int queue_t) {}",
        "k(int pipe, int generic, int queue_t)",
    );
}

#[test]
fn a_kernel_keeps_its_comment_spelling_and_group_size() {
    let program = read(
        "// Licence.\n\ntypedef float real;\n/**\n * Scales.\n *\n *     x *= 2\n */
        kernel __attribute__((reqd_work_group_size(2 * 4, 2, 1))) void scale(global  real \
        *restrict x) {}",
    );
    let kernel = &program.kernels()[0];
    assert_eq!(kernel.doc(), "Scales.\n\n    x *= 2");
    assert_eq!(kernel.written(), "scale(global real *restrict x)");
    assert_eq!(kernel.required_group_size(), Some([8, 2, 1]));
    assert_eq!(kernel.place().line(), 9);
    let ParamKind::Pointer(pointer) = kernel.params()[0].kind() else {
        panic!("`x` is not a pointer")
    };
    assert!(pointer.is_restrict() && !pointer.is_const());
}
