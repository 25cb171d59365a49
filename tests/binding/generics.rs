//! Kernels whose types the host supplies.

use focal_runtime::{Bool, Buffer, ClType, Context, Double4, Float2, Result, cl_kernels};

#[cl_kernels("tests/kernels/generic/particles.cl", generic(real = [f32, f64], index = [u16, u64]))]
mod particles {}

#[cl_kernels("tests/kernels/generic/pasted.cl", generic(real = [f32, f64]))]
mod pasted {}

#[derive(Clone, Copy, Debug, PartialEq, ClType)]
#[repr(C)]
#[cl_type(instances(State<f32>, State<f64>))]
struct State<R> {
    steps: u32,
    flags: [Bool; 4],
    x: R,
}

#[cl_kernels(
    "tests/kernels/generic/states.cl",
    generic(real = [f32, f64]),
    types(state_type = crate::generics::State<real>, settings_type = Settings)
)]
mod states {
    use focal_runtime::{ClType, Float2};

    #[derive(Clone, Copy, ClType)]
    #[repr(C)]
    pub struct Settings {
        pub by: [Float2; 2],
        pub inner: Inner,
        pub stride: u8,
        pub padding: [u8; 2],
    }

    #[derive(Clone, Copy, ClType)]
    #[repr(C, packed)]
    pub struct Inner {
        pub tag: u8,
        pub global: i32,
    }
}

fn generic_host<R, I>(first_id: I, size: u8) -> Result<()>
where
    R: particles::Real + From<f32>,
    I: particles::Index,
{
    use particles::types::{Holder, Particle, Word};
    let ctx = Context::new()?;
    let q = ctx.queue();
    let (x, y) = (
        Buffer::from_slice(&q, &[R::from(3.0)])?,
        Buffer::from_slice(&q, &[R::from(1.0)])?,
    );
    particles::Axpy::<R, I>::new(&ctx)?.launch(&q, 1, 2.0.into(), &x, &y)?;
    assert_eq!(y.to_vec(&q)?, [7.0.into()]);

    let lanes = R::Vector4::from([1.0, 2.0, 4.0, 8.0].map(R::from));
    particles::SumLanes::<R, I>::new(&ctx)?
        .bind(1, lanes, &y)
        .launch(&q)?;
    assert_eq!(y.to_vec(&q)?, [15.0.into()]);

    let first = Particle::<R, I> {
        mass: 2.0.into(),
        ..Default::default()
    };
    let holders = Buffer::from_slice(
        &q,
        &[Holder {
            first,
            ..Default::default()
        }],
    )?;
    let word = *Word::<R>::default().set_value(0.5.into());
    particles::Label::<R, I>::new(&ctx)?.launch(&q, 1, &holders, first_id, word)?;
    let first = Particle {
        id: first_id,
        pair: [0.0.into(), 2.5.into()],
        ..first
    };
    assert_eq!(
        holders.to_vec(&q)?,
        [Holder {
            first,
            last: size,
            ..Default::default()
        }]
    );
    Ok(())
}

#[test]
fn generic_rust_launches_every_combination() -> Result<()> {
    generic_host::<f32, u16>(u16::MAX, 24)?;
    generic_host::<f32, u64>(u64::MAX, 32)?;
    generic_host::<f64, u16>(1, 48)?;
    generic_host::<f64, u64>(2, 48)
}

#[test]
fn a_chosen_type_gives_concrete_parameters() -> Result<()> {
    let ctx = Context::new()?;
    let q = ctx.queue();
    let doubles = Buffer::<f64>::zeroed(&q, 1)?;
    particles::SumLanes::<f64, u16>::new(&ctx)?.launch(&q, 1, Double4::splat(0.1), &doubles)?;
    assert_eq!(doubles.to_vec(&q)?, [0.4]);
    assert_eq!(
        (particles::SIGNATURES.len(), particles::particles::SLOTS),
        (12, 2)
    );
    Ok(())
}

#[test]
fn names_may_be_pasted_from_a_generic_type() -> Result<()> {
    let ctx = Context::new()?;
    let q = ctx.queue();
    let (doubles, longs) = (Buffer::<f64>::zeroed(&q, 1)?, Buffer::<i64>::zeroed(&q, 1)?);
    pasted::Widen::<f32>::new(&ctx)?.launch(&q, 1, Float2::splat(1.25), &doubles)?;
    pasted::Widen::<f64>::new(&ctx)?.launch(&q, 1, [1.25, 1.25].into(), &longs)?;
    assert_eq!(
        (doubles.to_vec(&q)?, longs.to_vec(&q)?),
        (vec![2.5], vec![2])
    );

    let size = Buffer::zeroed(&q, 1)?;
    pasted::SizeOfDouble::new(&ctx)?.launch(&q, 1, &size)?;
    assert_eq!(size.to_vec(&q)?, [8]);
    Ok(())
}

fn aged<R: states::Real>(x: R) -> Result<Vec<State<R>>>
where
    State<R>: ClType,
{
    let ctx = Context::new()?;
    let q = ctx.queue();
    let all = Buffer::from_slice(
        &q,
        &[State {
            steps: 1,
            flags: [Bool::FALSE; 4],
            x,
        }; 2],
    )?;
    let inner = states::Inner { tag: 0, global: 4 };
    let by = [Float2::default(), Float2::from([0.0, 0.25])];
    let age = states::Age::<R>::new(&ctx)?;
    assert!(
        !age.build_log().contains("host types"),
        "{}",
        age.build_log()
    );
    age.launch(
        &q,
        2,
        &all,
        states::Settings {
            by,
            inner,
            stride: 3,
            padding: [0; 2],
        },
    )?;
    all.to_vec(&q)
}

#[test]
fn the_hosts_structs_are_declared_for_the_device() -> Result<()> {
    let flags = [false, false, true, false].map(Bool::from);
    assert_eq!(
        aged(0.5_f32)?,
        [State {
            steps: 4,
            flags,
            x: 1.5
        }; 2]
    );
    assert_eq!(
        aged(0.1_f64)?,
        [State {
            steps: 4,
            flags,
            x: 1.1
        }; 2]
    );
    Ok(())
}
