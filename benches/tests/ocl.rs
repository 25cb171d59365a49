//! Sharing objects with code that uses ocl, which only this crate links.

use focal_runtime::{Buffer, Context, Queue, cl_kernels};
use ocl::core;

#[cl_kernels("bench.cl")]
mod kernels {}

type Outcome = Result<(), Box<dyn std::error::Error>>;

const DOUBLE: &str = "kernel void twice(global float* y) { y[get_global_id(0)] *= 2.0f; }";

#[test]
fn one_kernel_of_an_ocl_program_moves_to_focal() -> Outcome {
    // PoCL's first device query must not race with the other test's.
    focal_runtime::Device::all()?;
    let theirs = ocl::ProQue::builder().src(DOUBLE).dims(4).build()?;
    let y = theirs.buffer_builder::<f32>().fill_val(1.0).build()?;
    let twice = theirs.kernel_builder("twice").arg(&y).build()?;
    // SAFETY: the handles are live, and `twice` stays within its buffer.
    unsafe {
        let ctx = Context::from_raw(theirs.context().as_ptr())?;
        let q = Queue::from_raw(&ctx, theirs.queue().as_ptr())?;
        let ours = Buffer::from_raw(&ctx, y.as_ptr())?;
        twice.enq()?;
        kernels::Saxpy::new(&ctx)?.launch(&q, 4, 3.0, &Buffer::filled(&q, 4, 1.0)?, &ours)?;
        twice.enq()?;
    }
    let mut out = vec![0.0; 4];
    y.read(&mut out).enq()?;
    assert_eq!(out, [10.0; 4]);
    Ok(())
}

#[test]
fn an_ocl_kernel_runs_on_focals_objects() -> Outcome {
    let ctx = Context::new()?;
    let q = ctx.queue();
    let y = Buffer::filled(&q, 4, 3.0_f32)?;
    // SAFETY: the handles are live, and `twice` stays within its buffer.
    unsafe {
        let context = core::Context::from_raw_copied_ptr(ctx.raw());
        let queue = core::CommandQueue::from_raw_copied_ptr(q.raw());
        let mem = core::Mem::from_raw_copied_ptr(y.raw()?);
        let program = ocl::Program::builder().src(DOUBLE).build(&context.into())?;
        let twice = core::create_kernel(&program, "twice")?;
        core::set_kernel_arg(&twice, 0, core::ArgVal::mem(&mem))?;
        core::enqueue_kernel(
            &queue,
            &twice,
            1,
            None,
            &[4, 1, 1],
            None,
            None::<core::Event>,
            None::<&mut core::Event>,
        )?;
    }
    assert_eq!(y.to_vec(&q)?, [6.0; 4]);
    Ok(())
}
