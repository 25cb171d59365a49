//! Sharing objects with code that uses opencl3. The same for ocl is in `benches/tests`.
#![allow(unsafe_code, reason = "adopting a handle is unsafe")]

use std::mem::ManuallyDrop;
use std::ptr::null_mut;

use focal_runtime::ErrorKind::{InvalidInput, WrongContext};
use focal_runtime::{Buffer, Context, Event, Queue};
use opencl3::command_queue::CommandQueue;
use opencl3::memory::{CL_MEM_READ_WRITE, ClMem};

use crate::kernels::Add;
use crate::support::{refused, start};

#[test]
fn we_adopt_their_context_queue_buffer_and_event() -> Result<(), Box<dyn std::error::Error>> {
    let context = opencl3::context::Context::from_device(&start().0.device().raw().into())?;
    let (queue, mut out) = (CommandQueue::create_default(&context, 0)?, [0_u32; 4]);
    // SAFETY: the objects are live, and the read blocks.
    let (q, x) = unsafe {
        let mut buffer = opencl3::memory::Buffer::<u32>::create(&context, CL_MEM_READ_WRITE, 4, null_mut())?;
        let filled = queue.enqueue_fill_buffer(&mut buffer, &[5], 0, 16, &[])?;

        let ctx = Context::from_raw(context.get())?;
        let (q, x) = (Queue::from_raw(&ctx, queue.get())?, Buffer::from_raw(&ctx, buffer.get())?);
        let add = Add::new(&ctx)?;
        add.launch_after(&ctx.queue(), &[&Event::from_raw(&ctx, filled.get())?], x.len(), 1, &x)?;
        add.launch(&q, x.len(), 10, &x)?;

        queue.enqueue_read_buffer(&buffer, 1, 0, &mut out, &[])?;
        (q, x)
    };
    assert_eq!(out, [16; 4]);
    drop((queue, context));
    assert_eq!(x.to_vec(&q)?, [16; 4]);
    Ok(())
}

#[test]
fn they_use_our_context_buffer_and_event() -> Result<(), Box<dyn std::error::Error>> {
    let (ctx, q) = start();
    let (x, mut out) = (Buffer::filled(&q, 4, 2)?, [0_u32; 4]);
    let added = Add::new(&ctx)?.launch(&q, 4, 1, &x)?;

    // opencl3's wrappers release a handle that they never retained, so they must not be dropped.
    let context = ManuallyDrop::new(opencl3::context::Context::new(ctx.raw(), &[ctx.device().raw()]));
    let buffer = ManuallyDrop::new(opencl3::memory::Buffer::<u32>::new(x.raw()?));
    let queue = CommandQueue::create_default(&context, 0)?;
    // SAFETY: the objects are live, and the read blocks.
    unsafe { queue.enqueue_read_buffer(&buffer, 1, 0, &mut out, &[added.raw()?]) }?;
    assert_eq!(out, [3; 4]);
    drop(x);
    assert_eq!(ctx.pooled_bytes(), 0, "a buffer whose handle was given out went to the pool");
    Ok(())
}

#[test]
fn null_and_foreign_handles_are_refused() -> focal_runtime::Result<()> {
    let ((ctx, q), (other, _)) = (start(), start());
    let bytes = Buffer::<u8>::zeroed(&q, 6)?;
    // SAFETY: each handle is live or null.
    unsafe {
        refused(Context::from_raw(null_mut()), InvalidInput, &["null"]);
        refused(Queue::from_raw(&other, q.raw()), WrongContext, &["queue"]);
        refused(Buffer::<u8>::from_raw(&other, bytes.raw()?), WrongContext, &["buffer"]);
        refused(Event::from_raw(&other, q.marker()?.raw()?), WrongContext, &["event"]);
        refused(Buffer::<u32>::from_raw(&ctx, bytes.raw()?), InvalidInput, &["6 bytes"]);
    }
    Ok(())
}
