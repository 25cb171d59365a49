//! Arguments of every kind can be stored: by `bind`, by a setter, and behind an interface.

use focal_runtime::{
    Addressing, Buffer, Context, Filter, Float2, Image2D, Local, NdRange, Queue, Result, Sampler,
    UserEvent, cl_interface, cl_kernels,
};
use kernels::types::Settings;

#[cl_kernels("tests/kernels/every_kind.cl")]
mod kernels {}

/// A position one pixel to the right of a 2 × 1 image.
const OUTSIDE: Float2 = Float2::new([2.5, 0.5]);

fn sampler(queue: &Queue, addressing: Addressing) -> Result<Sampler> {
    Sampler::new(queue.context(), addressing, Filter::Nearest)
}

/// A launch that writes 321 to the first element of `sums`. It holds the only handles to its other
/// arguments.
fn stored(queue: &Queue, sums: &Buffer<i32>) -> Result<kernels::AddUpLaunch> {
    let image = Image2D::<[i32; 4]>::from_slice(queue, [2, 1], &[[5; 4], [1; 4]])?;
    let sampler = sampler(queue, Addressing::ClampToEdge)?;
    let terms = Buffer::from_slice(queue, &[300])?;
    let kernel = kernels::AddUp::new(queue.context())?;
    Ok(kernel.bind(
        1,
        &image,
        &sampler,
        Settings { shift: 20 },
        OUTSIDE,
        &terms,
        Local::new(1),
        sums,
    ))
}

#[test]
fn each_setter_replaces_its_own_argument() -> Result<()> {
    let queue = Context::new()?.queue();
    let first = Buffer::zeroed(&queue, 1)?;
    let sums = Buffer::zeroed(&queue, 1)?;
    let mut step = stored(&queue, &first)?;
    let untouched = step.clone();
    let run =
        |step: &mut kernels::AddUpLaunch| step.launch(&queue).and_then(|_| sums.to_vec(&queue));
    assert_eq!(run(step.set_sums(&sums))?, [321]);
    assert_eq!(
        run(step.set_terms(&Buffer::from_slice(&queue, &[700])?.into_read_only()))?,
        [721]
    );
    assert_eq!(
        run(step
            .set_settings(Settings { shift: 40 })
            .set_scratch(Local::new(8)))?,
        [741]
    );
    assert_eq!(
        run(step.set_image(&Image2D::<[i32; 4]>::from_slice(
            &queue,
            [2, 1],
            &[[6; 4], [2; 4]]
        )?))?,
        [742]
    );
    assert_eq!(
        run(step.set_sampler(&sampler(&queue, Addressing::Clamp)?))?,
        [740]
    );
    assert_eq!(run(step.set_at(Float2::splat(0.5)))?, [746]);
    untouched.launch(&queue)?;
    assert_eq!(first.to_vec(&queue)?, [321]);
    Ok(())
}

#[test]
fn a_stored_launch_is_resized_read_back_and_made_to_wait() -> Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let gate = UserEvent::new(&ctx)?;
    let sums = Buffer::zeroed(&queue, 4)?;
    let mut step = stored(&queue, &sums)?;
    let range = step.resize(NdRange::new(2).local(1).offset(1)).range();
    assert_eq!(range.global(), &[2][..]);
    assert_eq!(range.local(), Some(&[1][..]));
    assert_eq!(range.offset(), &[1][..]);
    assert_eq!(step.name(), "add_up");
    assert_eq!(step.kernel().parameter_count(), 7);
    let done = step.launch_after(&queue, &[&gate.event()])?;
    assert!(!done.is_complete()?);
    gate.complete()?;
    assert_eq!(sums.to_vec(&queue)?, [0, 321, 321, 0]);
    Ok(())
}

#[test]
fn an_interface_passes_images_samplers_and_structs() -> Result<()> {
    #[cl_interface]
    struct Lookup {
        image: &Image2D<[i32; 4]>,
        sampler: &Sampler,
        settings: Settings,
    }
    fn shareable<T: Send + Sync>(value: T) -> T {
        value
    }

    let queue = Context::new()?.queue();
    let terms = Buffer::from_slice(&queue, &[300])?;
    let sums = Buffer::zeroed(&queue, 1)?;
    let lookup = Lookup::new(
        &kernels::AddUp::new(queue.context())?,
        (OUTSIDE, &terms, Local::new(1), &sums),
    );
    let image = Image2D::from_slice(&queue, [1, 1], &[[7; 4]])?;
    shareable(lookup).launch(
        &queue,
        1,
        &image,
        &sampler(&queue, Addressing::ClampToEdge)?,
        Settings { shift: 10 },
    )?;
    assert_eq!(sums.to_vec(&queue)?, [317]);
    Ok(())
}
