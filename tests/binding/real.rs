//! `focal_runtime::Real`, the one bound for every module that lists `f32` and `f64`.

use focal_runtime::{Buffer, Context, Float2, Real, Result, cl_kernels};

use crate::support::lacking::Capability::Doubles;

#[cl_kernels("tests/kernels/generic/particles.cl", generic(real = [f32, f64], index = [u16]))]
mod usual {}

#[cl_kernels(
    "tests/kernels/generic/particles.cl",
    generic(index = [u64, u8], real = [i32, f64, u8, f32])
)]
mod mixed {}

#[cl_kernels("tests/kernels/generic/number.cl", generic(number = [f64, Float2, f32, Half]))]
mod with_vector {}

fn launch_in_three_modules<R: Real>() -> Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let x = Buffer::from_slice(&queue, &[R::ZERO])?;
    let y = Buffer::from_slice(&queue, &[R::ONE])?;
    let kernels = usual::particles::Kernels::<R, u16>::new(&ctx)?;
    let lanes = R::Vector4::from([1.0, 2.0, 4.0, 8.0].map(R::from_f64));
    kernels.sum_lanes.launch(&queue, 1, lanes, &x)?;
    let args = mixed::AxpyArgs {
        a: R::from(2.0),
        x: &x,
        y: &y,
    };
    mixed::Axpy::<u8, R>::new(&ctx)?.launch_named(&queue, 1, args)?;
    with_vector::Twice::<R>::new(&ctx)?.launch(&queue, 1, &y)?;
    assert_eq!(y.to_vec(&queue)?[0].to_f64(), 62.0);

    mixed::SumLanes::<u8, R>::new(&ctx)?.launch(&queue, 1, -lanes * R::from(2.0) + lanes, &x)?;
    assert_eq!(x.to_vec(&queue)?[0].to_f64(), -15.0);

    let mut holder = mixed::types::Holder::<u64, R>::default();
    holder.first.mass = R::from_f64(2.0);
    let holders = Buffer::from_slice(&queue, &[holder])?;
    let word = *mixed::types::Word::<R>::default().set_value(R::ONE);
    mixed::Label::<u64, R>::new(&ctx)?.launch(&queue, 1, &holders, 5, word)?;
    assert_eq!(holders.to_vec(&queue)?[0].first.pair[1].to_f64(), 3.0);
    Ok(())
}

#[test]
fn one_bound_serves_several_modules() -> Result<()> {
    launch_in_three_modules::<f32>()?;
    Doubles.needed_for(&Context::new()?, launch_in_three_modules::<f64>())?;
    Ok(())
}

#[test]
fn the_further_choices_keep_their_own_kernels() -> Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let bytes = Buffer::zeroed(&queue, 1)?;
    mixed::SumLanes::<u8, u8>::new(&ctx)?.launch(&queue, 1, [1, 2, 3, 4].into(), &bytes)?;
    assert_eq!(bytes.to_vec(&queue)?, [10]);
    let pairs = Buffer::from_slice(&queue, &[Float2::new([1.0, 2.0])])?;
    with_vector::Twice::<Float2>::new(&ctx)?.launch(&queue, 1, &pairs)?;
    assert_eq!(pairs.to_vec(&queue)?, [Float2::new([2.0, 4.0])]);
    Ok(())
}

#[test]
fn it_has_the_arithmetic_of_its_type() {
    fn compute<R: Real>() -> String {
        let sides = [R::from_f64(-3.0), R::from_f64(4.0)];
        let mut length = sides.iter().map(|side| side.powi(2)).sum::<R>().sqrt();
        length -= sides.iter().sum();
        length /= sides[0].abs().min(R::MAX) - R::ONE;
        assert!(-length < R::default() && R::NAN.is_nan());
        format!("{length} {}", R::PI)
    }
    assert_eq!(compute::<f32>(), "2 3.1415927");
    assert_eq!(compute::<f64>(), "2 3.141592653589793");
}

mod with_a_hosts_struct {
    use focal_runtime::{Buffer, ClType, Context, Real, Result, cl_kernels};

    #[derive(Clone, Copy, ClType)]
    #[repr(C)]
    struct State<R: kernels::Real> {
        weight: R,
    }

    #[cl_kernels(
        source = "
            #define PASTE(a, b) a##b
            #define VECTOR(type, lanes) PASTE(type, lanes)
            kernel void weigh(global state* s, VECTOR(real, 2) by) { s->weight *= by.y; }",
        generic(real = [f32, f64, i32]),
        types(state = State<real>)
    )]
    mod kernels {}

    fn with_the_modules_bound<R: kernels::Real>(weight: R, by: R::Vector2) -> Result<R> {
        let ctx = Context::new()?;
        let queue = ctx.queue();
        let s = Buffer::from_slice(&queue, &[State { weight }])?;
        let args = kernels::WeighArgs { s: &s, by };
        kernels::Weigh::<R>::new(&ctx)?.launch_named(&queue, 1, args)?;
        Ok(s.to_vec(&queue)?[0].weight)
    }

    fn with_the_runtimes_bound<R: Real>(by: R::Vector2) -> Result<R> {
        with_the_modules_bound(R::from_f64(2.0), by)
    }

    #[test]
    fn the_struct_may_require_the_modules_trait() -> Result<()> {
        assert_eq!(with_the_runtimes_bound::<f32>([0.0, 4.0].into())?, 8.0);
        assert_eq!(with_the_modules_bound::<i32>(3, [0, 4].into())?, 12);
        Ok(())
    }
}

mod older_programs {
    use focal_runtime::*;

    use super::usual;

    trait Described {
        fn to_f64(&self) -> Option<f64>;
    }

    impl<R: usual::Real> Described for R {
        fn to_f64(&self) -> Option<f64> {
            Some(1.0)
        }
    }

    impl Described for Bool {
        fn to_f64(&self) -> Option<f64> {
            None
        }
    }

    #[test]
    fn their_own_traits_still_work() {
        assert_eq!(0.5_f32.to_f64(), Some(1.0));
        assert_eq!(Bool::TRUE.to_f64(), None);
        assert_eq!(
            <f32 as usual::Real>::Vector2::splat(1.0),
            Float2::splat(1.0)
        );
    }
}
