//! The cases' kernels run on the device.

use focal_runtime::{
    Buffer, ClType, Context, Float2, Float3, Float4, Half, Local, Result, Short8, Uchar4,
};

use super::{cases, includes};
use crate::support::lacking::Capability::Doubles;

fn buffer_of_one<T: ClType>(ctx: &Context) -> Result<Buffer<T>> {
    Buffer::zeroed(&ctx.queue(), 1)
}

#[test]
fn kernels_made_by_macros_run() -> Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    if let Err(error) = cases::FillInt::new(&ctx) {
        // OpenCL C 1.2 leaves variadic macros to the vendor. NVIDIA refuses them, and the error
        // must then name the user's file.
        let message = error.to_string();
        assert!(ctx.device().vendor().contains("NVIDIA"), "{message}");
        assert!(
            message.contains("variadic") && message.contains("tests/cases/macros.cl:"),
            "{message}"
        );
        return Ok(());
    }
    let ints = buffer_of_one(&ctx)?;
    let vectors = buffer_of_one(&ctx)?;
    let chars = buffer_of_one(&ctx)?;
    let longs = buffer_of_one(&ctx)?;
    cases::FillInt::new(&ctx)?.launch(&queue, 1, &ints, -7)?;
    cases::FillFloat4::new(&ctx)?.launch(
        &queue,
        1,
        &vectors,
        Float4::from([1.0, 2.0, 3.0, 4.0]),
    )?;
    cases::FillChar::new(&ctx)?.launch(&queue, 1, &chars, -128)?;
    cases::FillUlong::new(&ctx)?.launch(&queue, 1, &longs, u64::MAX)?;
    assert_eq!(ints.to_vec(&queue)?, vec![-7]);
    assert_eq!(chars.to_vec(&queue)?, vec![-128]);
    assert_eq!(longs.to_vec(&queue)?, vec![u64::MAX]);
    assert_eq!(
        vectors.to_vec(&queue)?,
        [Float4::from([1.0, 2.0, 3.0, 4.0])]
    );
    cases::Wide::new(&ctx)?.launch(&queue, 1, Short8::splat(1))?;
    cases::Blend::new(&ctx)?
        .launch(
            &queue,
            1,
            &buffer_of_one(&ctx)?,
            1,
            &buffer_of_one(&ctx)?,
            2,
            &buffer_of_one::<Uchar4>(&ctx)?,
            3,
        )?
        .wait()
}

#[test]
fn every_spelling_runs() -> Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let out = buffer_of_one(&ctx)?;
    let floats = buffer_of_one(&ctx)?;
    cases::DeclaredFirst::new(&ctx)?.launch(&queue, 1, &out, 42)?;
    assert_eq!(out.to_vec(&queue)?, [42]);
    cases::TwoHeads::new(&ctx)?.launch(&queue, 1, &out, 0)?;
    assert_eq!(out.to_vec(&queue)?, [1]);
    if let Some(optional_bias) = Doubles.needed_for(&ctx, cases::OptionalBias::new(&ctx))? {
        let doubles = buffer_of_one::<f64>(&ctx)?;
        optional_bias.launch(&queue, 1, &doubles, &doubles, &buffer_of_one(&ctx)?)?;
    }
    cases::ReturnTypeFirst::new(&ctx)?.launch(&queue, 1, &floats, &out)?;
    cases::NoParameters::new(&ctx)?.launch(&queue, 1)?;
    cases::EmptyList::new(&ctx)?.bind(1).launch(&queue)?;
    cases::IntegerNames::new(&ctx)?.launch(
        &queue, 1, 1_u32, 2_u32, 3_i64, 4_u64, 5_i16, 6_i8, 7_u8, 8_u16, 9_i32,
    )?;
    cases::AttributeBefore::new(&ctx)?.launch(&queue, [8, 8], &floats)?;
    cases::AttributeBetween::new(&ctx)?.launch(&queue, 1, &buffer_of_one(&ctx)?)?;
    cases::AttributeOnParameter::new(&ctx)?.launch(
        &queue,
        1,
        &floats,
        &buffer_of_one(&ctx)?,
        Local::new(1),
    )?;
    cases::ConstPointerIsWritable::new(&ctx)?.launch(
        &queue,
        1,
        &floats,
        &buffer_of_one(&ctx)?.into_read_only(),
    )?;
    queue.finish()
}

#[test]
fn every_kind_of_pointer_runs() -> Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let rows = buffer_of_one::<[f32; 4]>(&ctx)?;
    cases::Arrays::new(&ctx)?.launch(
        &queue,
        1,
        &buffer_of_one::<f32>(&ctx)?,
        &Buffer::<i32>::zeroed(&queue, 16)?,
        &rows,
        &rows,
    )?;
    cases::Untyped::new(&ctx)?.launch(
        &queue,
        1,
        &rows,
        &buffer_of_one::<u8>(&ctx)?,
        Local::<u64>::new(2),
    )?;
    let halves = buffer_of_one::<Half>(&ctx)?;
    let flags = buffer_of_one::<focal_runtime::Bool>(&ctx)?;
    cases::StorageOnly::new(&ctx)?
        .launch(
            &queue,
            1,
            &halves,
            &buffer_of_one::<Float3>(&ctx)?,
            &flags,
            &buffer_of_one::<u64>(&ctx)?,
        )?
        .wait()
}

#[test]
fn files_run_as_editors_saved_them() -> Result<()> {
    let ctx = Context::new()?;
    cases::saved_on_windows::Windows::new(&ctx)?.launch(
        &ctx.queue(),
        1,
        &buffer_of_one(&ctx)?,
        1,
    )?;
    cases::_3d_latin1::Latin1::new(&ctx)?
        .launch(&ctx.queue(), 1, &buffer_of_one(&ctx)?)?
        .wait()
}

#[test]
fn headers_are_embedded() -> Result<()> {
    use includes::types::{Limits, Sample};
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let limits = Limits { low: 1, high: 2 };
    let samples = Buffer::from_slice(
        &queue,
        &[Sample {
            value: Float2::splat(1.0),
            limits,
            ..Sample::default()
        }],
    )?;
    includes::UsesHeaders::new(&ctx)?.launch(&queue, 1, &samples, 1_u64, limits)?;
    includes::FromAHeader::new(&ctx)?
        .launch(&queue, 1, &buffer_of_one(&ctx)?)?
        .wait()
}

#[test]
fn structs_have_the_layouts_that_the_device_checks() -> Result<()> {
    use cases::types::{Body, Cell, Word};
    let ctx = Context::new()?;
    let queue = ctx.queue();
    cases::ByPointer::new(&ctx)?.launch(
        &queue,
        1,
        &buffer_of_one(&ctx)?,
        &buffer_of_one(&ctx)?,
        &buffer_of_one(&ctx)?,
        Local::new(1),
    )?;
    cases::ByValue::new(&ctx)?.launch(&queue, 1, Body::default(), Word::default(), Cell::FLUID)?;
    cases::Unusual::new(&ctx)?
        .launch(
            &queue,
            1,
            &buffer_of_one(&ctx)?,
            &buffer_of_one(&ctx)?,
            &buffer_of_one(&ctx)?,
            &buffer_of_one(&ctx)?,
        )?
        .wait()
}

#[test]
fn names_that_rust_also_wants_run() -> Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let mut step = cases::Match::new(&ctx)?.bind(1, &buffer_of_one(&ctx)?, 1, 2, 3, 4, 5, 6);
    step.set_in(&buffer_of_one(&ctx)?)
        .set_type(1)
        .set_self(3)
        .set__(6)
        .launch(&queue)?;
    cases::Launch::new(&ctx)?.launch_after(&queue, &[], 1, 1, 2, 3, 4, 5, 6, 7)?;
    let strings = Buffer::from_slice(
        &queue,
        &[cases::types::String {
            r#type: 1,
            r#ref: 2,
            self_: 3,
        }],
    )?;
    cases::Result::new(&ctx)?.launch(&queue, 1, &strings)?;
    cases::Option::new(&ctx)?.launch(&queue, 1, 1, 2)?;
    cases::Buffer::new(&ctx)?.launch(&queue, 1, 1, 2)?;
    cases::String::new(&ctx)?.launch(&queue, 1, 1)?;
    assert_eq!(cases::ScanRows::new(&ctx)?.name(), "scanRows");
    assert_eq!(cases::ScanRows_2::new(&ctx)?.name(), "scan_rows");
    cases::_2d::new(&ctx)?.launch(&queue, 1, 1)?.wait()
}

#[test]
fn a_kernel_of_130_parameters_runs() -> Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let out = buffer_of_one(&ctx)?;
    #[rustfmt::skip]
    let mut step = cases::Many::new(&ctx)?.bind(
        1, &out,
        1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25,
        26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48,
        49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63, 64, 65, 66, 67, 68, 69, 70, 71,
        72, 73, 74, 75, 76, 77, 78, 79, 80, 81, 82, 83, 84, 85, 86, 87, 88, 89, 90, 91, 92, 93, 94,
        95, 96, 97, 98, 99, 100, 101, 102, 103, 104, 105, 106, 107, 108, 109, 110, 111, 112, 113,
        114, 115, 116, 117, 118, 119, 120, 121, 122, 123, 124, 125, 126, 127, 128, 129,
    );
    step.launch(&queue)?;
    assert_eq!(out.to_vec(&queue)?, [1 + 64 + 129]);
    step.set_a129(0).launch(&queue)?;
    assert_eq!(out.to_vec(&queue)?, [1 + 64]);
    Ok(())
}
