//! Adopting objects that other OpenCL code made.

use std::ffi::c_void;
use std::ptr::NonNull;

use cl3::context::CL_CONTEXT_DEVICES;
use opencl3::command_queue::{CL_QUEUE_CONTEXT, CL_QUEUE_DEVICE, CL_QUEUE_PROPERTIES};
use opencl3::event::{CL_EVENT_COMMAND_QUEUE, CL_EVENT_CONTEXT};
use opencl3::memory::{
    CL_MEM_ASSOCIATED_MEMOBJECT, CL_MEM_CONTEXT, CL_MEM_OBJECT_BUFFER, CL_MEM_OFFSET, CL_MEM_SIZE,
    CL_MEM_TYPE,
};

use super::DeviceId;
use crate::memory::Block;
use crate::{Buffer, ClType, Context, Device, Error, ErrorKind, Event, Queue, Result};

fn not_null(raw: *mut c_void, what: &str) -> Result<NonNull<c_void>> {
    NonNull::new(raw).ok_or_else(|| {
        Error::new(
            ErrorKind::InvalidInput,
            format!("the {what} to adopt is null"),
        )
    })
}

fn same_context(ctx: &Context, owner: usize, what: &str) -> Result<()> {
    if ctx.raw().addr() == owner {
        Ok(())
    } else {
        Err(Error::wrong_context(&format!("the {what} to adopt")))
    }
}

impl Context {
    /// Adopts a `cl_context`. It is retained, so its owner may release it at any time.
    ///
    /// Adopt a context once, and clone the result: ordering is automatic only within one `Context`.
    ///
    /// # Safety
    /// `raw` is a live `cl_context`.
    pub unsafe fn from_raw(raw: *mut c_void) -> Result<Self> {
        // SAFETY: the caller's promise.
        let context = unsafe { super::Context::retain(not_null(raw, "context")?) }?;
        // SAFETY: we hold the context.
        let ids: Vec<usize> = unsafe { query_all!(clGetContextInfo(raw, CL_CONTEXT_DEVICES)) }?;
        let mut devices: Vec<Device> = Vec::new();
        for id in ids.into_iter().map(DeviceId) {
            // SAFETY: the context holds the device. A sub-device is kept for good, as `DeviceId` requires.
            unsafe { call!(clRetainDevice(id.raw())) }?;
            devices.push(Device::describe(id)?);
        }
        Self::assemble(context, devices)
    }
}

impl Queue {
    /// Adopts a `cl_command_queue` of `ctx`. It is retained, so its owner may release it at any time.
    ///
    /// Commands that other code puts on an in-order queue stay in order with ours on that queue.
    ///
    /// # Safety
    /// `raw` is a live `cl_command_queue`.
    pub unsafe fn from_raw(ctx: &Context, raw: *mut c_void) -> Result<Self> {
        // SAFETY: the caller's promise; from then on we hold the queue.
        let (queue, owner, device, properties) = unsafe {
            (
                super::Queue::retain(not_null(raw, "queue")?)?,
                query!(clGetCommandQueueInfo(raw, CL_QUEUE_CONTEXT))?,
                query!(clGetCommandQueueInfo(raw, CL_QUEUE_DEVICE))?,
                query!(clGetCommandQueueInfo(raw, CL_QUEUE_PROPERTIES))?,
            )
        };
        same_context(ctx, owner, "queue")?;
        Self::adopt(ctx, queue, DeviceId(device), properties)
    }
}

impl<T: ClType> Buffer<T> {
    /// Adopts a `cl_mem` of `ctx`, whole. It is retained, so its owner may release it at any time.
    ///
    /// # Safety
    /// `raw` is a live `cl_mem`, and the flags that it was made with allow what is done with it. Host memory
    /// behind it outlives it. While the result or a slice of it is mapped, nothing uses the same memory through
    /// another handle.
    pub unsafe fn from_raw(ctx: &Context, raw: *mut c_void) -> Result<Self> {
        // SAFETY: the caller's promise; from then on we hold the object.
        let (mem, owner, kind, bytes): (_, _, u32, _) = unsafe {
            (
                super::Mem::retain(not_null(raw, "buffer")?)?,
                query!(clGetMemObjectInfo(raw, CL_MEM_CONTEXT))?,
                query!(clGetMemObjectInfo(raw, CL_MEM_TYPE))?,
                query!(clGetMemObjectInfo(raw, CL_MEM_SIZE))?,
            )
        };
        same_context(ctx, owner, "buffer")?;
        if kind != CL_MEM_OBJECT_BUFFER {
            return Err(Error::new(
                ErrorKind::InvalidInput,
                "the memory object to adopt is not a buffer",
            ));
        }
        // SAFETY: as above.
        let (parent, start): (usize, usize) = unsafe {
            (
                query!(clGetMemObjectInfo(raw, CL_MEM_ASSOCIATED_MEMOBJECT))?,
                query!(clGetMemObjectInfo(raw, CL_MEM_OFFSET))?,
            )
        };
        // A sub-buffer can't have sub-buffers, so its slices are cut from its parent.
        match NonNull::new(std::ptr::with_exposed_provenance_mut(parent)) {
            None => Self::adopt(ctx, Block::new(mem, bytes), 0..bytes, None),
            Some(parent) => {
                // SAFETY: a sub-buffer keeps its parent alive.
                let (parent, size) = unsafe {
                    (
                        super::Mem::retain(parent)?,
                        query!(clGetMemObjectInfo(parent.as_ptr(), CL_MEM_SIZE))?,
                    )
                };
                Self::adopt(
                    ctx,
                    Block::new(parent, size),
                    start..start + bytes,
                    Some(mem),
                )
            }
        }
    }
}

impl Event {
    /// Adopts a `cl_event` of `ctx`, so that our commands can wait for other code's. It is retained.
    ///
    /// # Safety
    /// `raw` is a live `cl_event`.
    pub unsafe fn from_raw(ctx: &Context, raw: *mut c_void) -> Result<Self> {
        // SAFETY: the caller's promise; from then on we hold the event.
        let (event, owner, queue): (_, _, usize) = unsafe {
            (
                super::Event::retain(not_null(raw, "event")?)?,
                query!(clGetEventInfo(raw, CL_EVENT_CONTEXT))?,
                query!(clGetEventInfo(raw, CL_EVENT_COMMAND_QUEUE))?,
            )
        };
        same_context(ctx, owner, "event")?;
        // Another queue may wait for a command only once that command's queue has been flushed.
        if queue != 0 && !event.has_ended() {
            // SAFETY: a queue lives until its commands end.
            unsafe { call!(clFlush(std::ptr::with_exposed_provenance_mut(queue))) }?;
        }
        if !event.has_ended() {
            ctx.0.order.add_foreign_event()?;
        }
        Ok(Self::adopt(ctx, event))
    }
}
