//! Kernels whose types the host supplies.

use focal_runtime::{Bool, Buffer, ClType, Context, Double4, Float2, Result, cl_kernels};

use crate::support::lacking::Capability::{Doubles, PackedArguments};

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

/// Launches each kernel with these choices. `size` is that of a `Holder` on the device.
fn launch_each_kernel<R, I>(first_id: I, size: u8) -> Result<()>
where
    R: particles::Real + From<f32>,
    I: particles::Index,
{
    use particles::types::{Holder, Particle, Word};
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let x = Buffer::from_slice(&queue, &[R::from(3.0)])?;
    let y = Buffer::from_slice(&queue, &[R::from(1.0)])?;
    particles::Axpy::<R, I>::new(&ctx)?.launch(&queue, 1, 2.0.into(), &x, &y)?;
    assert_eq!(y.to_vec(&queue)?, [7.0.into()]);

    let lanes = R::Vector4::from([1.0, 2.0, 4.0, 8.0].map(R::from));
    particles::SumLanes::<R, I>::new(&ctx)?
        .bind(1, lanes, &y)
        .launch(&queue)?;
    assert_eq!(y.to_vec(&queue)?, [15.0.into()]);

    let first = Particle::<R, I> {
        mass: 2.0.into(),
        ..Default::default()
    };
    let holders = Buffer::from_slice(
        &queue,
        &[Holder {
            first,
            ..Default::default()
        }],
    )?;
    let word = *Word::<R>::default().set_value(0.5.into());
    particles::Label::<R, I>::new(&ctx)?.launch(&queue, 1, &holders, first_id, word)?;
    let first = Particle {
        id: first_id,
        pair: [0.0.into(), 2.5.into()],
        ..first
    };
    assert_eq!(
        holders.to_vec(&queue)?,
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
    launch_each_kernel::<f32, u16>(u16::MAX, 24)?;
    launch_each_kernel::<f32, u64>(u64::MAX, 32)?;
    let ctx = Context::new()?;
    Doubles.needed_for(&ctx, launch_each_kernel::<f64, u16>(1, 48))?;
    Doubles.needed_for(&ctx, launch_each_kernel::<f64, u64>(2, 48))?;
    Ok(())
}

#[test]
fn a_chosen_type_gives_concrete_parameters() -> Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let doubles = Buffer::<f64>::zeroed(&queue, 1)?;
    if let Some(sum) = Doubles.needed_for(&ctx, particles::SumLanes::<f64, u16>::new(&ctx))? {
        sum.launch(&queue, 1, Double4::splat(0.1), &doubles)?;
        assert_eq!(doubles.to_vec(&queue)?, [0.4]);
    }
    assert_eq!(particles::SIGNATURES.len(), 12);
    assert_eq!(particles::particles::SLOTS, 2);
    Ok(())
}

#[test]
fn names_may_be_pasted_from_a_generic_type() -> Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let doubles = Buffer::<f64>::zeroed(&queue, 1)?;
    let longs = Buffer::<i64>::zeroed(&queue, 1)?;
    let Some(widen_floats) = Doubles.needed_for(&ctx, pasted::Widen::<f32>::new(&ctx))? else {
        return Ok(());
    };
    widen_floats.launch(&queue, 1, Float2::splat(1.25), &doubles)?;
    pasted::Widen::<f64>::new(&ctx)?.launch(&queue, 1, [1.25, 1.25].into(), &longs)?;
    assert_eq!(doubles.to_vec(&queue)?, vec![2.5]);
    assert_eq!(longs.to_vec(&queue)?, vec![2]);

    let size = Buffer::zeroed(&queue, 1)?;
    pasted::SizeOfDouble::new(&ctx)?.launch(&queue, 1, &size)?;
    assert_eq!(size.to_vec(&queue)?, [8]);
    Ok(())
}

/// Two states that start at `x`, after one launch of the kernel `age`.
fn aged<R: states::Real>(x: R) -> Result<Vec<State<R>>>
where
    State<R>: ClType,
{
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let all = Buffer::from_slice(
        &queue,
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
        &queue,
        2,
        &all,
        states::Settings {
            by,
            inner,
            stride: 3,
            padding: [0; 2],
        },
    )?;
    all.to_vec(&queue)
}

#[test]
fn the_hosts_structs_are_declared_for_the_device() -> Result<()> {
    let flags = [false, false, true, false].map(Bool::from);
    let ctx = Context::new()?;
    let Some(singles) = PackedArguments.needed_for(&ctx, aged(0.5_f32))? else {
        return Ok(());
    };
    assert_eq!(
        singles,
        [State {
            steps: 4,
            flags,
            x: 1.5
        }; 2]
    );
    if let Some(doubles) = Doubles.needed_for(&ctx, aged(0.1_f64))? {
        assert_eq!(
            doubles,
            [State {
                steps: 4,
                flags,
                x: 1.1
            }; 2]
        );
    }
    Ok(())
}
