//! Adopting objects that other OpenCL code made.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::Arc;

use super::buffer::Buffer;
use super::context::Context;
use super::event::Event;
use super::queue::Queue;
use crate::base::error::{Error, Result, refuse};
use crate::base::sizes::element_size;
use crate::base::types::cl_type::ClType;
use crate::device::{Device, DeviceContext};
use crate::driver::adopt;
use crate::storage::{Allocation, Block, Contents, View};
use crate::timeline::{DeviceQueue, QueueKind};

fn not_null(raw: *mut c_void, what: &str) -> Result<NonNull<c_void>> {
    match NonNull::new(raw) {
        Some(raw) => Ok(raw),
        None => refuse!(InvalidInput, "the {what} to adopt is null"),
    }
}

/// `owner` is the address of the object's `cl_context`.
fn check_owner(ctx: &Context, owner: usize, what: &str) -> Result<()> {
    if ctx.raw().addr() != owner {
        return Err(Error::wrong_context(&format!("the {what} to adopt")));
    }
    Ok(())
}

impl Context {
    /// Adopts a `cl_context`. It is retained, so its owner may release it at any time.
    ///
    /// Adopt a context once, and clone the result: ordering is automatic only within one `Context`.
    ///
    /// # Safety
    /// `raw` is a live `cl_context`.
    pub unsafe fn from_raw(raw: *mut c_void) -> Result<Self> {
        let raw = not_null(raw, "context")?;
        // SAFETY: the caller's promise.
        let (context, ids) = unsafe { adopt::context(raw) }?;
        let devices: Result<Vec<Device>> = ids.into_iter().map(Device::describe).collect();
        Self::start(DeviceContext::new(context, devices?)?)
    }
}

impl Queue {
    /// Adopts a `cl_command_queue` of `ctx`. It is retained, so its owner may release it at any
    /// time.
    ///
    /// Commands that other code puts on an in-order queue stay in order with ours on that queue.
    ///
    /// # Safety
    /// `raw` is a live `cl_command_queue`.
    pub unsafe fn from_raw(ctx: &Context, raw: *mut c_void) -> Result<Self> {
        let raw = not_null(raw, "queue")?;
        // SAFETY: the caller's promise.
        let adopted = unsafe { adopt::queue(&ctx.device_context().raw, raw) }?;
        check_owner(ctx, adopted.owner, "queue")?;
        let Some(device_index) = ctx.device_context().index_of(adopted.device) else {
            return Err(Error::wrong_context("the queue's device"));
        };
        let kind = QueueKind::from_properties(adopted.properties);
        ctx.engine().expose_queues();
        let queue = DeviceQueue::new(ctx.device_context(), adopted.queue, device_index, kind);
        Self::add(ctx, Arc::new(queue))
    }
}

impl<T: ClType> Buffer<T> {
    /// Adopts a `cl_mem` of `ctx`, whole. It is retained, so its owner may release it at any time.
    ///
    /// # Safety
    /// `raw` is a live `cl_mem`, and the flags that it was made with allow what is done with it.
    /// Host memory behind it outlives it. While the result or a slice of it is mapped, nothing uses
    /// the same memory through another handle.
    pub unsafe fn from_raw(ctx: &Context, raw: *mut c_void) -> Result<Self> {
        let raw = not_null(raw, "buffer")?;
        // SAFETY: the caller's promise.
        let adopted = unsafe { adopt::memory(&ctx.device_context().raw, raw) }?;
        check_owner(ctx, adopted.owner, "buffer")?;
        if !adopted.is_buffer {
            refuse!(InvalidInput, "the memory object to adopt is not a buffer");
        }

        let mut bytes = 0..adopted.size;
        let mut own_sub_buffer = None;
        // A sub-buffer can't have sub-buffers, so its slices are cut from its parent.
        let block = match adopt::parent(&adopted.mem)? {
            None => Block::new(adopted.mem, adopted.size),
            Some(parent) => {
                bytes = parent.offset..parent.offset + adopted.size;
                let block = Block::new(parent.mem, parent.size);
                own_sub_buffer = Some(block.sub_buffers.get(&bytes, || Ok(adopted.mem))?);
                block
            }
        };
        let contents = Contents::buffer_of::<T>(adopted.size / element_size::<T>());
        let allocation = Allocation::new(&ctx.engine().pool, Some(block), contents);
        // Casting from bytes checks that the elements fit.
        let bytes = View::new(allocation, bytes).cast(1);
        let buffer: Self = Buffer::<u8>::of(bytes, ctx.clone()).cast()?;
        if let Some(sub_buffer) = own_sub_buffer {
            buffer.view.keep_sub_buffer(sub_buffer);
        }
        Ok(buffer)
    }
}

impl Event {
    /// Adopts a `cl_event` of `ctx`, so that our commands can wait for other code's. It is
    /// retained.
    ///
    /// # Safety
    /// `raw` is a live `cl_event`.
    pub unsafe fn from_raw(ctx: &Context, raw: *mut c_void) -> Result<Self> {
        let raw = not_null(raw, "event")?;
        // SAFETY: the caller's promise.
        let adopted = unsafe { adopt::event(raw) }?;
        check_owner(ctx, adopted.owner, "event")?;
        let ticket = ctx
            .engine()
            .adopt_event(adopted.event, adopted.is_user_event)?;
        Ok(Self::new(ctx, ticket))
    }
}
