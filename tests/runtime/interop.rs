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
    let device = Context::new()?.device().raw();
    let context = opencl3::context::Context::from_device(&device.into())?;
    let queue = CommandQueue::create_default(&context, 0)?;
    let mut out = [0_u32; 4];
    // SAFETY: the objects are live, and the read blocks.
    let (q, x) = unsafe {
        let mut buffer =
            opencl3::memory::Buffer::<u32>::create(&context, CL_MEM_READ_WRITE, 4, null_mut())?;
        let filled = queue.enqueue_fill_buffer(&mut buffer, &[5], 0, 16, &[])?;

        let ctx = Context::from_raw(context.get())?;
        let q = Queue::from_raw(&ctx, queue.get())?;
        let x = Buffer::from_raw(&ctx, buffer.get())?;
        let add = Add::new(&ctx)?;
        let adopted = Event::from_raw(&ctx, filled.get())?;
        add.launch_after(&ctx.queue(), &[&adopted], x.len(), 1, &x)?;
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
    let x = Buffer::filled(&q, 4, 2)?;
    let mut out = [0_u32; 4];
    let added = Add::new(&ctx)?.launch(&q, 4, 1, &x)?;

    // opencl3's wrappers release a handle that they never retained, so they must not be dropped.
    let context = ManuallyDrop::new(opencl3::context::Context::new(
        ctx.raw(),
        &[ctx.device().raw()],
    ));
    let buffer = ManuallyDrop::new(opencl3::memory::Buffer::<u32>::new(x.raw()?));
    let queue = CommandQueue::create_default(&context, 0)?;
    // SAFETY: the objects are live, and the read blocks.
    unsafe { queue.enqueue_read_buffer(&buffer, 1, 0, &mut out, &[added.raw()?]) }?;
    assert_eq!(out, [3; 4]);
    drop(x);
    assert_eq!(
        ctx.pooled_bytes(),
        0,
        "a buffer whose handle was given out went to the pool"
    );
    Ok(())
}

#[test]
fn null_and_foreign_handles_are_refused() -> focal_runtime::Result<()> {
    let (ctx, q) = start();
    let (other, _) = start();
    let bytes = Buffer::<u8>::zeroed(&q, 6)?;
    // SAFETY: each handle is live or null.
    unsafe {
        refused(Context::from_raw(null_mut()), InvalidInput, &["null"]);
        refused(Queue::from_raw(&other, q.raw()), WrongContext, &["queue"]);
        refused(
            Buffer::<u8>::from_raw(&other, bytes.raw()?),
            WrongContext,
            &["buffer"],
        );
        refused(
            Event::from_raw(&other, q.marker()?.raw()?),
            WrongContext,
            &["event"],
        );
        refused(
            Buffer::<u32>::from_raw(&ctx, bytes.raw()?),
            InvalidInput,
            &["6 bytes"],
        );
    }
    Ok(())
}

#[test]
fn an_adopted_sub_buffer_can_be_sliced_again() -> focal_runtime::Result<()> {
    let (ctx, q) = start();
    let step = ctx.device().slice_alignment() / 4;
    let whole = Buffer::<u32>::zeroed(&q, 4 * step)?;
    let theirs = whole.slice(step..)?;
    // SAFETY: the handle is live.
    let adopted = unsafe { Buffer::from_raw(&ctx, theirs.raw()?) }?;
    Add::new(&ctx)?.launch(&q, 1, 7, &adopted.slice(step..)?)?;
    assert_eq!(adopted.len(), 3 * step);
    assert_eq!(adopted.raw()?, theirs.raw()?);
    assert_eq!(whole.to_vec(&q)?[2 * step], 7);
    Ok(())
}

/// The runtime never sees the other code's event. Only the second queue makes it start tracking.
#[test]
fn a_second_queue_goes_on_while_other_code_holds_the_first()
-> Result<(), Box<dyn std::error::Error>> {
    for second_queue_comes_first in [true, false] {
        let (ctx, q) = start();
        let mut second = None;
        if second_queue_comes_first {
            second = Some(Queue::new(&ctx)?);
        }
        let add = Add::new(&ctx)?;
        let x = Buffer::zeroed(&q, 4)?;
        let y = Buffer::filled(&q, 4, 5)?;
        if !second_queue_comes_first {
            q.finish()?;
        }
        let theirs =
            opencl3::event::Event::new(opencl3::event::create_user_event(ctx.raw()).unwrap());
        let first = ManuallyDrop::new(CommandQueue::new(q.raw(), 3));
        // SAFETY: the event is live.
        unsafe { first.enqueue_barrier_with_wait_list(&[theirs.get()]) }?;
        let held = add.launch(&q, 4, 1, &x)?;

        let second = match second {
            Some(queue) => queue,
            None => Queue::new(&ctx)?,
        };
        assert_eq!(y.to_vec(&second)?, [5; 4]);
        assert!(!held.is_complete()?);
        opencl3::event::set_user_event_status(theirs.get(), 0).unwrap();
        assert_eq!(x.to_vec(&q)?, [1; 4]);
    }
    Ok(())
}
