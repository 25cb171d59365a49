//! What a library needs to work on its callers' types and slices.

use focal_runtime::{
    Buffer, BuildOptions, Context, Error, ErrorKind, Program, Result, args, cl_kernels,
};

use crate::support::{refused, start};

#[cl_kernels(source = "
    kernel void twice(global void* bytes, ulong offset) {
        ((global element*)((global uchar*)bytes + offset))[get_global_id(0)] *= 2;
    }")]
mod library {}

#[test]
fn a_kernel_takes_any_slice_of_a_declared_type() -> Result<()> {
    let (ctx, q) = start();
    let options = BuildOptions::new().declare_type::<i16>("element");
    let twice = library::Twice::with_options(&ctx, &options)?;
    let x = Buffer::filled(&q, 5000, 1_i16)?;
    let mut expected = vec![1; 5000];
    for range in [0..5000, 1..4, 2047..2050, 4096..5000, 77..77] {
        let (bytes, offset) = x.slice(range.clone())?.aligned_bytes();
        assert!(offset < ctx.device().slice_alignment());
        assert_eq!(bytes.len() - offset, 2 * range.len());
        twice.launch(&q, range.len(), &bytes, offset as u64)?;
        expected[range].iter_mut().for_each(|value| *value *= 2);
    }
    assert_eq!(x.to_vec(&q)?, expected);
    Ok(())
}

#[test]
fn a_program_checks_its_arguments_against_a_declared_type() -> Result<()> {
    let (ctx, q) = start();
    let text = "kernel void clear(global element* x) { *x = 0; }";
    let options = BuildOptions::new().declare_type::<f32>("element");
    let clear = Program::from_source(&ctx, text, &options)?.kernel("clear")?;
    clear.launch(&q, 1, &args![&Buffer::filled(&q, 1, 1.0_f32)?])?;
    let wrong = clear.launch(&q, 1, &args![&Buffer::filled(&q, 1, 1_u8)?]);
    refused(wrong, ErrorKind::SignatureMismatch, &["`x`"]);

    let no_name = BuildOptions::new().declare_type::<f32>("a; b");
    let outcome = Program::from_source(&ctx, text, &no_name);
    refused(
        outcome,
        ErrorKind::InvalidInput,
        &["not the name of a type"],
    );
    Ok(())
}

#[test]
fn a_context_keeps_one_kernel_for_equal_options() -> Result<()> {
    let (ctx, _) = start();
    let load = |ctx: &Context, options: BuildOptions| library::Twice::with_options(ctx, &options);
    let plain = || BuildOptions::new().declare_type::<i16>("element");
    let kept = load(&ctx, plain().kept())?;
    assert_eq!(load(&ctx, plain().kept())?.raw(), kept.raw());
    for other in [
        load(&ctx, plain())?,
        load(&ctx, plain().named("other").kept())?,
        load(&ctx, plain().declare_type::<u16>("element").kept())?,
        load(&Context::new()?, plain().kept())?,
    ] {
        assert_ne!(other.raw(), kept.raw());
    }
    Ok(())
}

#[test]
fn buffers_tell_whether_they_share_memory() -> Result<()> {
    let (_, q) = start();
    let x = Buffer::<u32>::zeroed(&q, 10)?;
    let middle = x.slice(3..6)?;
    for (other, overlaps, is_same) in [
        (x.slice(3..6)?, true, true),
        (x.slice(5..)?, true, false),
        (x.slice(6..)?, false, false),
        (x.slice(4..4)?, false, false),
        (x.duplicate(&q)?.slice(3..6)?, false, false),
    ] {
        let bytes = other.cast::<u8>()?;
        assert_eq!(middle.overlaps(&bytes), overlaps);
        assert_eq!(middle.is_same_memory(&bytes), is_same);
    }
    Ok(())
}

#[test]
fn a_library_makes_errors_of_its_own() {
    let error = Error::new(ErrorKind::InvalidInput, "no bins").during("counting");
    assert_eq!(error.code(), None);
    refused::<()>(Err(error), ErrorKind::InvalidInput, &["counting: no bins"]);
}
