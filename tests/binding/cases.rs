//! Awkward files bind with the right signatures, raise no warning, and run on the device.

#![forbid(unsafe_code)]
#![deny(missing_docs, unreachable_pub, unused_qualifications, clippy::pedantic)]

use focal_runtime::{
    Buffer, ClType, Context, Float2, Float3, Float4, Half, Local, Result, Short8, Signature,
    Uchar4, cl_kernels,
};

/// Every case that needs no option.
#[cl_kernels("tests/cases/*.cl", exclude = ["tests/cases/version2.cl"])]
pub mod cases {}

#[cl_kernels("tests/cases/includes/main.cl", include = ["tests/cases/includes/common"], define = ["SCALAR=float2"])]
mod includes {}

#[cl_kernels("tests/cases/version2.cl", std = "CL2.0")]
mod version2 {}

#[track_caller]
fn check(all: &[Signature], file: &str, expected: &[&str]) {
    let mut found: Vec<String> = all
        .iter()
        .filter(|it| it.file().ends_with(file))
        .map(|it| format!("{it:#}"))
        .collect();
    found.sort();
    assert_eq!(found, expected);
}

fn one<T: ClType>(ctx: &Context) -> Result<Buffer<T>> {
    Buffer::zeroed(&ctx.queue(), 1)
}

#[test]
fn signatures_are_those_that_clang_sees() {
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
    check(
        cases::SIGNATURES,
        "images.cl",
        &[
            "defaults_to_read(read_only image2d_t source, sampler_t sampler, write_only image2d_t target)",
            "shapes(read_only image1d_t a, read_only image1d_array_t b, read_only image1d_buffer_t c, read_only image2d_array_t d, read_only image3d_t e)",
        ],
    );
    check(
        cases::SIGNATURES,
        "layouts.cl",
        &[
            "by_pointer(global const struct{48,16}* bodies, global struct{32,8}* tagged, constant struct{144,16}* nested, local struct{32,16}* scratch)",
            "by_value(struct{48,16} body, union{8,4} word, enum cell)",
            "unusual(global struct{7,1}* a, global struct{64,32}* b, global struct{32,4}* c, global struct{10,2}* d)",
        ],
    );
    check(
        cases::SIGNATURES,
        "macros.cl",
        &[
            "blend(global float* top_data, int top_stride, global float* bottom_data, int bottom_stride, global const uchar4* mask, int count)",
            "fill_char(global char* out, char value)",
            "fill_float4(global float4* out, float4 value)",
            "fill_int(global int* out, int value)",
            "fill_ulong(global ulong* out, ulong value)",
            "wide(short8 v)",
        ],
    );
    check(
        cases::SIGNATURES,
        "pointers.cl",
        &[
            "arrays(global float* a, global const int* b, global float[4]* c, global float[4]* d)",
            "storage_only(global half* h, global const float3* p, global bool* flags, global ulong* offsets)",
            "untyped(global void* out, global const void* in, local void* scratch)",
        ],
    );
    check(
        cases::SIGNATURES,
        "rust-names.cl",
        &[
            "_2d(int a)",
            "buffer(int N, int n)",
            "launch(int q, int queue, int range, int events, int args, int Self, int None)",
            "match(global const float* in, int type, int ref, int self, int crate, int super, int _)",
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
            "integer_names(uint a, uint b, long c, ulong d, short e, char f, uchar g, ushort h, int i)",
            "no_parameters()",
            "return_type_first(global const float* a, global int* b)",
        ],
    );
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
            "counters(global atomic_int* hits, local atomic_uint* group_hits, read_write image2d_t canvas)",
        ],
    );
    let many: Vec<String> = (1..130).map(|i| format!("int a{i}")).collect();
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
        .find(|it| it.name() == "optional_bias")
        .unwrap();
    assert_eq!(
        biased.to_string(),
        "optional_bias(global const real* x, global const real* bias, global real* y)"
    );
    assert_eq!(biased.file(), "tests/cases/conditionals.cl");
}

#[test]
fn kernels_made_by_macros_run() -> Result<()> {
    let ctx = Context::new()?;
    let q = ctx.queue();
    if let Err(error) = cases::FillInt::new(&ctx) {
        // OpenCL C 1.2 leaves variadic macros to the vendor. NVIDIA refuses them, and the user must be told where.
        let message = error.to_string();
        assert!(ctx.device().vendor().contains("NVIDIA"), "{message}");
        assert!(
            message.contains("variadic") && message.contains("tests/cases/macros.cl:"),
            "{message}"
        );
        return Ok(());
    }
    let (ints, vectors, chars, longs) = (one(&ctx)?, one(&ctx)?, one(&ctx)?, one(&ctx)?);
    cases::FillInt::new(&ctx)?.launch(&q, 1, &ints, -7)?;
    cases::FillFloat4::new(&ctx)?.launch(&q, 1, &vectors, Float4::from([1.0, 2.0, 3.0, 4.0]))?;
    cases::FillChar::new(&ctx)?.launch(&q, 1, &chars, -128)?;
    cases::FillUlong::new(&ctx)?.launch(&q, 1, &longs, u64::MAX)?;
    assert_eq!(
        (ints.to_vec(&q)?, chars.to_vec(&q)?, longs.to_vec(&q)?),
        (vec![-7], vec![-128], vec![u64::MAX])
    );
    assert_eq!(vectors.to_vec(&q)?, [Float4::from([1.0, 2.0, 3.0, 4.0])]);
    cases::Wide::new(&ctx)?.launch(&q, 1, Short8::splat(1))?;
    cases::Blend::new(&ctx)?
        .launch(
            &q,
            1,
            &one(&ctx)?,
            1,
            &one(&ctx)?,
            2,
            &one::<Uchar4>(&ctx)?,
            3,
        )?
        .wait()
}

#[test]
fn every_spelling_runs() -> Result<()> {
    let ctx = Context::new()?;
    let q = ctx.queue();
    let (out, floats) = (one(&ctx)?, one(&ctx)?);
    cases::DeclaredFirst::new(&ctx)?.launch(&q, 1, &out, 42)?;
    assert_eq!(out.to_vec(&q)?, [42]);
    cases::TwoHeads::new(&ctx)?.launch(&q, 1, &out, 0)?;
    assert_eq!(out.to_vec(&q)?, [1]);
    cases::OptionalBias::new(&ctx)?.launch(&q, 1, &one::<f64>(&ctx)?, &one(&ctx)?, &one(&ctx)?)?;
    cases::ReturnTypeFirst::new(&ctx)?.launch(&q, 1, &floats, &out)?;
    cases::NoParameters::new(&ctx)?.launch(&q, 1)?;
    cases::EmptyList::new(&ctx)?.bind(1).launch(&q)?;
    cases::IntegerNames::new(&ctx)?.launch(
        &q, 1, 1_u32, 2_u32, 3_i64, 4_u64, 5_i16, 6_i8, 7_u8, 8_u16, 9_i32,
    )?;
    cases::AttributeBefore::new(&ctx)?.launch(&q, [8, 8], &floats)?;
    cases::AttributeBetween::new(&ctx)?.launch(&q, 1, &one(&ctx)?)?;
    cases::AttributeOnParameter::new(&ctx)?.launch(&q, 1, &floats, &one(&ctx)?, Local::new(1))?;
    cases::ConstPointerIsWritable::new(&ctx)?.launch(
        &q,
        1,
        &floats,
        &one(&ctx)?.into_read_only(),
    )?;
    q.finish()
}

#[test]
fn every_kind_of_pointer_runs() -> Result<()> {
    let ctx = Context::new()?;
    let q = ctx.queue();
    let rows = one::<[f32; 4]>(&ctx)?;
    cases::Arrays::new(&ctx)?.launch(
        &q,
        1,
        &one::<f32>(&ctx)?,
        &Buffer::<i32>::zeroed(&q, 16)?,
        &rows,
        &rows,
    )?;
    cases::Untyped::new(&ctx)?.launch(&q, 1, &rows, &one::<u8>(&ctx)?, Local::<u64>::new(2))?;
    let (halves, flags) = (one::<Half>(&ctx)?, one::<focal_runtime::Bool>(&ctx)?);
    cases::StorageOnly::new(&ctx)?
        .launch(
            &q,
            1,
            &halves,
            &one::<Float3>(&ctx)?,
            &flags,
            &one::<u64>(&ctx)?,
        )?
        .wait()
}

#[test]
fn files_run_as_editors_saved_them() -> Result<()> {
    let ctx = Context::new()?;
    cases::saved_on_windows::Windows::new(&ctx)?.launch(&ctx.queue(), 1, &one(&ctx)?, 1)?;
    cases::_3d_latin1::Latin1::new(&ctx)?
        .launch(&ctx.queue(), 1, &one(&ctx)?)?
        .wait()
}

#[test]
fn headers_are_embedded() -> Result<()> {
    use includes::types::{Limits, Sample};
    let ctx = Context::new()?;
    let q = ctx.queue();
    let limits = Limits { low: 1, high: 2 };
    let samples = Buffer::from_slice(
        &q,
        &[Sample {
            value: Float2::splat(1.0),
            limits,
            ..Sample::default()
        }],
    )?;
    includes::UsesHeaders::new(&ctx)?.launch(&q, 1, &samples, 1_u64, limits)?;
    includes::FromAHeader::new(&ctx)?
        .launch(&q, 1, &one(&ctx)?)?
        .wait()
}

#[test]
fn structs_have_the_layouts_that_the_device_checks() -> Result<()> {
    use cases::types::{Body, Cell, Word};
    let ctx = Context::new()?;
    let q = ctx.queue();
    cases::ByPointer::new(&ctx)?.launch(
        &q,
        1,
        &one(&ctx)?,
        &one(&ctx)?,
        &one(&ctx)?,
        Local::new(1),
    )?;
    cases::ByValue::new(&ctx)?.launch(&q, 1, Body::default(), Word::default(), Cell::FLUID)?;
    cases::Unusual::new(&ctx)?
        .launch(&q, 1, &one(&ctx)?, &one(&ctx)?, &one(&ctx)?, &one(&ctx)?)?
        .wait()
}

#[test]
fn structs_unions_and_enums_are_plain_data() {
    use cases::types::{Anonymous, Body, Cell, Grid, Packed, Pushed, Raised, Tagged, Word};
    assert_eq!(
        bytemuck::bytes_of(&Packed { a: 1, b: 2, c: 3 }),
        [1, 2, 0, 0, 0, 3, 0]
    );
    assert_eq!(
        bytemuck::bytes_of(&Pushed {
            a: 1,
            b: 2,
            ..Pushed::default()
        }),
        [1, 0, 2, 0, 0, 0, 0, 0, 0, 0]
    );
    assert_eq!((size_of::<Raised>(), align_of::<Raised>()), (64, 32));
    assert_eq!(
        (
            Tagged::default().parts.len(),
            cases::layouts::SLOTS,
            cases::layouts::LANES
        ),
        (7, 7, 3)
    );

    let mut anonymous = Anonymous {
        kind: 1,
        ..Anonymous::default()
    };
    anonymous.set_x(1.0).set_z(3.0);
    assert_eq!(anonymous.v(), Float4::from([1.0, 0.0, 3.0, 0.0]));
    assert_eq!(
        Word::default().set_value(1.0).bytes(),
        [0, 0, 0x80, 0x3f, 0, 0, 0, 0]
    );
    let not_a_number = *Word::default().set_bits(u32::MAX);
    assert_eq!(not_a_number, not_a_number);
    assert_ne!(not_a_number, Word::default());

    assert_eq!(
        format!("{:?}", [Cell::INLET, Cell(5), Cell(9)]),
        "[INLET, INLET, Cell(9)]"
    );
    assert!(
        bytemuck::pod_read_unaligned::<Grid>(&[0x7f; size_of::<Grid>()])
            .on
            .get()
    );
    let mut dirty = Body::default();
    bytemuck::bytes_of_mut(&mut dirty)[4] = 1;
    assert_eq!(dirty, Body::default(), "padding counts for nothing");
    assert_eq!(
        format!("{dirty:?}"),
        "Body { mass: 0.0, position: Float3([0.0, 0.0, 0.0]), alive: 0 }"
    );
}

#[test]
fn names_that_rust_also_wants_run() -> Result<()> {
    let ctx = Context::new()?;
    let q = ctx.queue();
    let mut step = cases::Match::new(&ctx)?.bind(1, &one(&ctx)?, 1, 2, 3, 4, 5, 6);
    step.set_in(&one(&ctx)?)
        .set_type(1)
        .set_self(3)
        .set__(6)
        .launch(&q)?;
    cases::Launch::new(&ctx)?.launch_after(&q, &[], 1, 1, 2, 3, 4, 5, 6, 7)?;
    let strings = Buffer::from_slice(
        &q,
        &[cases::types::String {
            r#type: 1,
            r#ref: 2,
            self_: 3,
        }],
    )?;
    cases::Result::new(&ctx)?.launch(&q, 1, &strings)?;
    cases::Option::new(&ctx)?.launch(&q, 1, 1, 2)?;
    cases::Buffer::new(&ctx)?.launch(&q, 1, 1, 2)?;
    cases::String::new(&ctx)?.launch(&q, 1, 1)?;
    assert_eq!(cases::ScanRows::new(&ctx)?.name(), "scanRows");
    assert_eq!(cases::ScanRows_2::new(&ctx)?.name(), "scan_rows");
    cases::_2d::new(&ctx)?.launch(&q, 1, 1)?.wait()
}

#[test]
fn a_kernel_of_130_parameters_runs() -> Result<()> {
    let ctx = Context::new()?;
    let q = ctx.queue();
    let out = one(&ctx)?;
    #[rustfmt::skip]
    let mut step = cases::Many::new(&ctx)?.bind(
        1, &out,
        1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27,
        28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52,
        53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63, 64, 65, 66, 67, 68, 69, 70, 71, 72, 73, 74, 75, 76, 77,
        78, 79, 80, 81, 82, 83, 84, 85, 86, 87, 88, 89, 90, 91, 92, 93, 94, 95, 96, 97, 98, 99, 100, 101,
        102, 103, 104, 105, 106, 107, 108, 109, 110, 111, 112, 113, 114, 115, 116, 117, 118, 119, 120, 121,
        122, 123, 124, 125, 126, 127, 128, 129,
    );
    step.launch(&q)?;
    assert_eq!(out.to_vec(&q)?, [1 + 64 + 129]);
    step.set_a129(0).launch(&q)?;
    assert_eq!(out.to_vec(&q)?, [1 + 64]);
    Ok(())
}
