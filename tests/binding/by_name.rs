//! A file's kernels by name, in `Kernels`, and a kernel's arguments by name, in `launch_named`.

use focal_runtime::{
    Addressing, Buffer, BuildOptions, Context, ErrorKind, Filter, Float2, Image2D, Local, Result,
    Sampler, cl_kernels,
};

#[cl_kernels("tests/kernels/sets/first.cl", "tests/kernels/sets/second.cl")]
mod sets {}

#[cl_kernels("tests/kernels/every_kind.cl")]
mod every_kind {}

#[test]
fn kernels_are_fields_under_their_c_names() -> Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let x = Buffer::from_slice(&queue, &[2])?;
    let sets::first::Kernels {
        r#move,
        scaleBy: scale,
        ..
    } = sets::first::Kernels::new(&ctx)?;
    r#move.launch(&queue, 1, &x)?;
    scale.launch(&queue, 1, &x, 10)?;
    let options = BuildOptions::new().define("STEP", 4);
    let longer = sets::first::Kernels::with_options(&ctx, &options)?;
    longer.r#move.launch(&queue, 1, &x)?;
    assert_eq!(x.to_vec(&queue)?, [34]);
    Ok(())
}

#[test]
fn a_kernel_of_another_choice_is_not_loaded() -> Result<()> {
    #[cl_kernels("tests/kernels/generic/pasted.cl", generic(real = [f32, f64]))]
    mod generic {}
    let ctx = Context::new()?;
    let loaded = generic::pasted::Kernels::<f32>::new(&ctx);
    let doubles = crate::support::lacking::Capability::Doubles;
    if let Some(kernels) = doubles.needed_for(&ctx, loaded)? {
        assert_eq!(kernels.widen.name(), "widen");
        assert_eq!(kernels.size_of_float.unwrap().name(), "size_of_float");
        assert!(kernels.size_of_double.is_none());
    }
    Ok(())
}

#[test]
fn arguments_of_every_kind_go_by_name() -> Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let sums = Buffer::zeroed(&queue, 1)?;
    let args = every_kind::AddUpArgs {
        sums: &sums,
        scratch: Local::new(2),
        terms: &Buffer::from_slice(&queue, &[300])?.into_read_only(),
        at: Float2::splat(0.5),
        settings: every_kind::types::Settings { shift: 20 },
        sampler: &Sampler::new(&ctx, Addressing::Clamp, Filter::Nearest)?,
        image: &Image2D::<[i32; 4]>::from_slice(&queue, [1, 1], &[[1; 4]])?,
    };
    let add_up = every_kind::AddUp::new(&ctx)?;
    add_up.launch_named(&queue, 1, every_kind::AddUpArgs { ..args })?;
    assert_eq!(sums.to_vec(&queue)?, [321]);
    let overrun = add_up.launch_named(&queue, 2, args).unwrap_err();
    assert_eq!(overrun.kind(), ErrorKind::OutOfBounds);
    Ok(())
}

#[test]
fn any_list_of_parameters_has_a_struct() -> Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let kernels = sets::first::Kernels::new(&ctx)?;
    let x = Buffer::from_slice(&queue, &[0])?;
    let untyped = sets::CopyByteArgs {
        from: &Buffer::from_slice(&queue, &[7_u8])?,
        to: &x,
        scratch: Local::<u16>::new(1),
    };
    kernels.copy_byte.launch_named(&queue, 1, untyped)?;
    let by_three: sets::ScaleByArgs<'_> = sets::ScaleByArgs { x: &x, args: 3 };
    kernels.scaleBy.launch_named(&queue, 1, by_three)?;
    kernels.idle.launch_named(&queue, 1, sets::IdleArgs {})?;
    assert_eq!(x.to_vec(&queue)?, [21]);
    Ok(())
}

#[test]
fn the_names_yield_to_those_of_other_files_and_of_the_user() -> Result<()> {
    #[cl_kernels("tests/kernels/sets/*.cl")]
    mod all {
        pub struct NegateArgs(pub i32);
    }
    use all::first::*;
    use all::second::*;
    use all::taken::*;
    use all::types::*;

    let ctx = Context::new()?;
    let queue = ctx.queue();
    let x = Buffer::zeroed(&queue, 1)?;
    Kernels::new(&ctx)?.launch(&queue, 1, &x)?;
    let add = IdleArgs {
        by: all::NegateArgs(10).0,
    };
    MoveArgs::new(&ctx)?.launch_named(&queue, 1, MoveArgsArgs { x: &x, add })?;
    Move::new(&ctx)?.launch_named(&queue, 1, all::MoveArgs_2 { x: &x })?;
    let second = all::second::Kernels_2::new(&ctx)?;
    second
        .negate
        .launch_named(&queue, 1, NegateArgs_2 { x: &x })?;
    assert_eq!(x.to_vec(&queue)?, [-16]);
    Ok(())
}

mod beside {
    pub struct Kernels(pub i32);
    pub struct NegateArgs(pub i32);

    #[focal_runtime::cl_kernels("tests/kernels/sets/first.cl", "tests/kernels/sets/second.cl")]
    mod inner {
        use super::*;

        pub const OUTER: NegateArgs = NegateArgs(2);
    }

    #[test]
    fn glob_imports_keep_their_meaning() {
        use self::inner::{first::*, second::*};
        use super::beside::Kernels;
        assert_eq!(size_of::<Move>(), size_of::<Negate>());
        assert_eq!(Kernels(1).0 + inner::OUTER.0, 3);
    }
}
