//! Every C name and file name gets a Rust name, and a definition that files share is one Rust type.

use focal_runtime::{Buffer, Context, Float2, Result, cl_kernels};

#[cl_kernels("tests/kernels/names/**/*.cl", "tests/kernels/names/Größe [v2].cl")]
mod names {
    #![allow(missing_docs)]

    pub const LIMIT: i32 = 1000;
    pub struct Mine(pub i32);
}

#[cl_kernels("tests/kernels/shared/*.cl")]
mod shared {
    impl types::Body {
        pub fn of(mass: f32) -> Self {
            Self {
                mass,
                ..Self::default()
            }
        }
    }
}

/// What a kernel whose only parameter is `out` writes there.
macro_rules! written_by {
    ($kernel:ty) => {{
        let ctx = Context::global()?;
        let out = Buffer::zeroed(&ctx.queue(), 1)?;
        <$kernel>::new(&ctx)?.launch(&ctx.queue(), 1, &out)?;
        out.to_vec(&ctx.queue())?[0]
    }};
}

#[test]
fn every_file_gets_a_module() -> Result<()> {
    assert_eq!(written_by!(names::a_blur::Blur), 1);
    assert_eq!(written_by!(names::b_blur::Blur), 2);
    assert_eq!(written_by!(names::types_::InTypes), 3);
    assert_eq!(written_by!(names::r#mod::InMod), 4);
    assert_eq!(written_by!(names::größe_v2::Accented), 5);
    Ok(())
}

#[test]
fn kernels_and_the_users_items_keep_their_names() -> Result<()> {
    assert_eq!(written_by!(names::SumLaunch), 6);
    assert_eq!(written_by!(names::captures::Mine), names::Mine(7).0);
    Ok(())
}

#[test]
fn no_constant_captures_a_parameter() -> Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let out = Buffer::zeroed(&queue, 1)?;
    let step: names::SumLaunch_2 = names::Sum::new(&ctx)?.bind(
        1,
        &out,
        names::captures::N,
        names::LIMIT,
        1,
        2,
        4,
        8,
        names::types::Buffer { n: 16 },
    );
    step.launch(&queue)?;
    assert_eq!(out.to_vec(&queue)?, [1131]);
    Ok(())
}

#[test]
fn types_may_be_named_like_what_generated_code_uses() {
    // The union `f32` has a member `set_x`, so the setter of `x` can't have that name.
    let mut union = names::types::f32_2::default();
    union.set_x_2(names::types::value::ONE.0 as i32);
    assert_eq!(union.set_x(), 1);
}

#[test]
fn a_generic_types_trait_keeps_its_name() -> Result<()> {
    #[cl_kernels("tests/kernels/generic/clashes.cl", generic(real = [f32, f64]))]
    mod generic {}
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let out = Buffer::zeroed(&ctx.queue(), 1)?;
    let value: generic::types::Real_2<f32> = *generic::clashes::types::Real::default().set_x(0.1);
    generic::Real_2::<f32>::new(&ctx)?.launch(&queue, 1, value, &out)?;
    assert_eq!(out.to_vec(&queue)?, [0.1]);
    Ok(())
}

#[test]
fn a_shared_or_repeated_definition_is_one_type() -> Result<()> {
    use shared::types::{Body, Particle, Settings, Span};
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let bodies: Buffer<Particle> = Buffer::from_slice(&queue, &[Body::of(1.0), Body::of(2.0)])?;
    let span = Span { low: 100, high: 10 };
    let other: shared::types::Settings_2 = shared::second::types::Settings { rate: 0.5 };
    shared::Grow::new(&ctx)?.launch(&queue, 2, &bodies, Settings { steps: 3 }, span)?;
    shared::Drift::new(&ctx)?.launch(&queue, 2, &bodies, other, span)?;
    assert_eq!(
        bodies.to_vec(&queue)?[1],
        Body {
            at: Float2::splat(107.5),
            ..Body::of(15.0)
        }
    );
    Ok(())
}

#[test]
fn numeric_macros_are_constants_of_their_c_types() {
    use shared::first::*;
    assert_eq!(TILE, 16_i32);
    assert_eq!(AREA, 256_i32);
    assert_eq!(MASK, 255_u32);
    assert_eq!(BIG, -(1_i64 << 40));
    assert_eq!(SOFTENING, 1e-3_f32);
    assert_eq!(THIRD, 1.0_f64 / 3.0);
}

#[test]
fn the_attribute_works_inside_a_function() -> Result<()> {
    #[cl_kernels("tests/kernels/names/a/blur.cl")]
    mod inner {}
    assert_eq!(written_by!(inner::Blur), 1);
    Ok(())
}
