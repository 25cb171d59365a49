//! Retaining the objects that other OpenCL code made, and asking what they are.

use std::ffi::c_void;
use std::ptr::{self, NonNull};
use std::sync::Arc;

use cl3::context::CL_CONTEXT_DEVICES;
use opencl3::command_queue::{CL_QUEUE_CONTEXT, CL_QUEUE_DEVICE, CL_QUEUE_PROPERTIES};
use opencl3::event::{CL_EVENT_COMMAND_QUEUE, CL_EVENT_CONTEXT};
use opencl3::memory::{
    CL_MEM_ASSOCIATED_MEMOBJECT, CL_MEM_CONTEXT, CL_MEM_OBJECT_BUFFER, CL_MEM_OFFSET, CL_MEM_SIZE,
    CL_MEM_TYPE,
};

use super::handles::{Context, Event, Mem, Queue};
use super::platform::DeviceId;
use super::table::Result;

pub(crate) struct AdoptedQueue {
    pub(crate) queue: Queue,
    /// The address of its context.
    pub(crate) owner: usize,
    pub(crate) device: DeviceId,
    pub(crate) properties: u64,
}

pub(crate) struct AdoptedMemory {
    pub(crate) mem: Mem,
    /// The address of its context.
    pub(crate) owner: usize,
    pub(crate) is_buffer: bool,
    pub(crate) size: usize,
}

/// The buffer that a sub-buffer is part of.
pub(crate) struct Parent {
    pub(crate) mem: Mem,
    pub(crate) size: usize,
    /// Where the sub-buffer starts in it.
    pub(crate) offset: usize,
}

pub(crate) struct AdoptedEvent {
    pub(crate) event: Event,
    /// The address of its context.
    pub(crate) owner: usize,
    pub(crate) is_user_event: bool,
}

/// Retains a context, and lists its devices.
///
/// # Safety
/// `raw` is a live `cl_context`.
pub(crate) unsafe fn context(raw: NonNull<c_void>) -> Result<(Context, Vec<DeviceId>)> {
    // SAFETY: the caller's promise.
    let context = unsafe { Context::retain(raw, &Arc::default()) }?;
    // SAFETY: we hold the context.
    let addresses: Vec<usize> =
        unsafe { query_all!(clGetContextInfo(context.raw(), CL_CONTEXT_DEVICES)) }?;
    let devices: Vec<DeviceId> = addresses.into_iter().map(DeviceId).collect();
    for device in &devices {
        // SAFETY: the context holds the device. We never release it, as `DeviceId` requires.
        unsafe { call!(clRetainDevice(device.raw())) }?;
    }
    Ok((context, devices))
}

/// # Safety
/// `raw` is a live `cl_command_queue`.
pub(crate) unsafe fn queue(context: &Context, raw: NonNull<c_void>) -> Result<AdoptedQueue> {
    // SAFETY: the caller's promise.
    unsafe {
        let queue = Queue::retain(raw, &context.shared)?;
        Ok(AdoptedQueue {
            owner: query!(clGetCommandQueueInfo(queue.raw(), CL_QUEUE_CONTEXT))?,
            device: DeviceId(query!(clGetCommandQueueInfo(queue.raw(), CL_QUEUE_DEVICE))?),
            properties: query!(clGetCommandQueueInfo(queue.raw(), CL_QUEUE_PROPERTIES))?,
            queue,
        })
    }
}

/// # Safety
/// `raw` is a live `cl_mem`.
pub(crate) unsafe fn memory(context: &Context, raw: NonNull<c_void>) -> Result<AdoptedMemory> {
    // SAFETY: the caller's promise.
    unsafe {
        let mem = Mem::retain(raw, &context.shared)?;
        let kind: u32 = query!(clGetMemObjectInfo(mem.raw(), CL_MEM_TYPE))?;
        Ok(AdoptedMemory {
            owner: query!(clGetMemObjectInfo(mem.raw(), CL_MEM_CONTEXT))?,
            is_buffer: kind == CL_MEM_OBJECT_BUFFER,
            size: query!(clGetMemObjectInfo(mem.raw(), CL_MEM_SIZE))?,
            mem,
        })
    }
}

/// Retains the parent of `buffer`, if that is a sub-buffer.
pub(crate) fn parent(buffer: &Mem) -> Result<Option<Parent>> {
    // SAFETY: the buffer is live.
    let address: usize = unsafe {
        query!(clGetMemObjectInfo(
            buffer.raw(),
            CL_MEM_ASSOCIATED_MEMOBJECT
        ))
    }?;
    let Some(raw) = NonNull::new(ptr::with_exposed_provenance_mut(address)) else {
        return Ok(None);
    };
    // SAFETY: a sub-buffer keeps its parent alive.
    unsafe {
        let mem = Mem::retain(raw, &buffer.shared)?;
        Ok(Some(Parent {
            size: query!(clGetMemObjectInfo(mem.raw(), CL_MEM_SIZE))?,
            offset: query!(clGetMemObjectInfo(buffer.raw(), CL_MEM_OFFSET))?,
            mem,
        }))
    }
}

/// Retains an event and flushes its queue. Another queue may wait only for a flushed command.
///
/// # Safety
/// `raw` is a live `cl_event`.
pub(crate) unsafe fn event(raw: NonNull<c_void>) -> Result<AdoptedEvent> {
    // SAFETY: the caller's promise.
    let event = unsafe { Event::retain(raw) }?;
    // SAFETY: we hold the event.
    let owner: usize = unsafe { query!(clGetEventInfo(event.raw(), CL_EVENT_CONTEXT)) }?;
    // SAFETY: as above.
    let queue: usize = unsafe { query!(clGetEventInfo(event.raw(), CL_EVENT_COMMAND_QUEUE)) }?;
    let is_user_event = queue == 0;
    if !is_user_event && !event.has_ended() {
        // SAFETY: a queue lives until its commands end.
        unsafe { call!(clFlush(ptr::with_exposed_provenance_mut(queue))) }?;
    }
    Ok(AdoptedEvent {
        event,
        owner,
        is_user_event,
    })
}
