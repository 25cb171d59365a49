//! The cases' signatures are those that clang sees.

use focal_runtime::Signature;

use super::{cases, includes, version2};

/// Checks the resolved signatures of the kernels of `file`, in sorted order.
#[track_caller]
fn check(all: &[Signature], file: &str, expected: &[&str]) {
    let mut found: Vec<String> = all
        .iter()
        .filter(|signature| signature.file().ends_with(file))
        .map(|signature| format!("{signature:#}"))
        .collect();
    found.sort();
    assert_eq!(found, expected);
}

#[test]
fn encodings_and_conditionals_are_read() {
    check(
        cases::SIGNATURES,
        "3d-latin1.cl",
        &["latin1(global int* a)"],
    );
    check(
        cases::SIGNATURES,
        "conditionals.cl",
        &[
            "optional_bias(global const double* x, global const double* bias, global double* y)",
            "two_heads(global int* out, int modern)",
        ],
    );
}

#[test]
fn images_and_structs_are_resolved() {
    check(
        cases::SIGNATURES,
        "images.cl",
        &[
            "defaults_to_read(read_only image2d_t source, sampler_t sampler, \
             write_only image2d_t target)",
            "shapes(read_only image1d_t a, read_only image1d_array_t b, \
             read_only image1d_buffer_t c, read_only image2d_array_t d, read_only image3d_t e)",
        ],
    );
    check(
        cases::SIGNATURES,
        "layouts.cl",
        &[
            "by_pointer(global const struct{48,16}* bodies, global struct{32,8}* tagged, \
             constant struct{144,16}* nested, local struct{32,16}* scratch)",
            "by_value(struct{48,16} body, union{8,4} word, enum cell)",
            "unusual(global struct{7,1}* a, global struct{64,32}* b, global struct{32,4}* c, \
             global struct{10,2}* d)",
        ],
    );
}

#[test]
fn macros_are_expanded() {
    check(
        cases::SIGNATURES,
        "macros.cl",
        &[
            "blend(global float* top_data, int top_stride, global float* bottom_data, \
             int bottom_stride, global const uchar4* mask, int count)",
            "fill_char(global char* out, char value)",
            "fill_float4(global float4* out, float4 value)",
            "fill_int(global int* out, int value)",
            "fill_ulong(global ulong* out, ulong value)",
            "wide(short8 v)",
        ],
    );
}

#[test]
fn every_kind_of_pointer_is_resolved() {
    check(
        cases::SIGNATURES,
        "pointers.cl",
        &[
            "arrays(global float* a, global const int* b, global float[4]* c, global float[4]* d)",
            "storage_only(global half* h, global const float3* p, global bool* flags, \
             global ulong* offsets)",
            "untyped(global void* out, global const void* in, local void* scratch)",
        ],
    );
}

#[test]
fn every_name_and_spelling_is_read() {
    check(
        cases::SIGNATURES,
        "rust-names.cl",
        &[
            "_2d(int a)",
            "buffer(int N, int n)",
            "launch(int q, int queue, int range, int events, int args, int Self, int None)",
            "match(global const float* in, int type, int ref, int self, int crate, int super, \
             int _)",
            "option(int Some, int Ok)",
            "result(global struct{12,4}* box)",
            "scanRows(int a)",
            "scan_rows(int a)",
            "string(int len)",
        ],
    );
    check(
        cases::SIGNATURES,
        "saved on windows.cl",
        &["windows(global float* a, int n)"],
    );
    check(
        cases::SIGNATURES,
        "spellings.cl",
        &[
            "attribute_before(global float* a)",
            "attribute_between(global float4* a)",
            "attribute_on_parameter(global float* a, constant float* b, local uchar16* c)",
            "const_pointer_is_writable(global float* a, global const float* b)",
            "declared_first(global int* out, int value)",
            "empty_list()",
            "integer_names(uint a, uint b, long c, ulong d, short e, char f, uchar g, ushort h, \
             int i)",
            "no_parameters()",
            "return_type_first(global const float* a, global int* b)",
        ],
    );
}

#[test]
fn options_are_applied() {
    check(
        includes::SIGNATURES,
        "main.cl",
        &[
            "from_a_header(global struct{4,2}* limits)",
            "uses_headers(global struct{16,8}* samples, ulong count, struct{4,2} limits)",
        ],
    );
    check(
        version2::SIGNATURES,
        "version2.cl",
        &[
            "counters(global atomic_int* hits, local atomic_uint* group_hits, \
             read_write image2d_t canvas)",
        ],
    );
}

#[test]
fn a_long_list_of_parameters_is_read() {
    let many: Vec<String> = (1..130).map(|number| format!("int a{number}")).collect();
    check(
        cases::SIGNATURES,
        "many-parameters.cl",
        &[&format!("many(global int* out, {})", many.join(", "))],
    );
}

#[test]
fn a_signature_prints_the_names_that_the_source_uses() {
    let biased = cases::SIGNATURES
        .iter()
        .find(|signature| signature.name() == "optional_bias")
        .unwrap();
    assert_eq!(
        biased.to_string(),
        "optional_bias(global const real* x, global const real* bias, global real* y)"
    );
    assert_eq!(biased.file(), "tests/cases/conditionals.cl");
}
