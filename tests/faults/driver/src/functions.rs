//! The OpenCL functions that the runtime calls. To forward them, only the width of each parameter
//! matters.

use std::sync::LazyLock;

use crate::{pause, pose, state};

/// A pointer or a size.
type P = usize;

// SAFETY: the system's OpenCL loader is sound to load.
static REAL: LazyLock<libloading::Library> =
    LazyLock::new(|| unsafe { libloading::Library::new("libOpenCL.so.1") }.unwrap());

/// Exports `$name`, whose `$body` sees the code to fail with as `$fault`, and forwards by calling
/// `$real`.
macro_rules! export {
    (
        $name:ident($($argument:ident: $type:ty),*) -> $result:ty,
        |$fault:ident, $real:ident| $body:expr
    ) => {
        #[unsafe(no_mangle)]
        #[allow(clippy::too_many_arguments)]
        unsafe extern "C" fn $name($($argument: $type),*) -> $result {
            let $fault = state(|state| state.enter(stringify!($name)));
            // SAFETY: the real function has this signature, and its caller's arguments.
            let $real = || unsafe {
                type Function = unsafe extern "C" fn($($type),*) -> $result;
                let function = REAL.get::<Function>(stringify!($name).as_bytes()).unwrap();
                function($($argument),*)
            };
            $body
        }
    };
}

macro_rules! plain {
    ($($name:ident($($argument:ident: $type:ty),*);)*) => {$(
        export!($name($($argument: $type),*) -> i32, |fault, real| fault.unwrap_or_else(real));
    )*};
}

macro_rules! query {
    ($($name:ident($($argument:ident),*);)*) => {$(
        export!(
            $name($($argument: P,)* what: u32, room: P, value: *mut u8, needed: *mut P) -> i32,
            |fault, real| {
                // SAFETY: OpenCL asks the same of its callers.
                let posed = || unsafe { pose::answer(what, room, value, needed) };
                fault.or_else(posed).unwrap_or_else(real)
            }
        );
    )*};
}

macro_rules! create {
    ($($name:ident($($argument:ident: $type:ty),*);)*) => {$(
        export!($name($($argument: $type,)* status: *mut i32) -> P, |fault, real| {
            let handle = fault.map_or_else(real, |code| fail(status, code));
            state(|state| (handle != 0).then(|| state.created(handle)));
            handle
        });
    )*};
}

macro_rules! enqueue {
    ($($name:ident($($argument:ident: $type:ty),*);)*) => {$(
        export!(
            $name(queue: P, $($argument: $type,)* count: u32, waits: P, event: *mut P) -> i32,
            |fault, real| {
                let code = fault.unwrap_or_else(real);
                note_event(event, code == 0);
                code
            }
        );
    )*};
}

macro_rules! counted {
    ($($retain:ident $release:ident;)*) => {$(
        export!($retain(handle: P) -> i32, |fault, real| fault.unwrap_or_else(|| {
            state(|state| state.count(handle, 1));
            real()
        }));
        // A failed release still releases: no caller could do anything about it.
        export!($release(handle: P) -> i32, |fault, real| {
            state(|state| state.count(handle, -1));
            let code = real();
            fault.unwrap_or(code)
        });
    )*};
}

fn fail(status: *mut i32, code: i32) -> P {
    // SAFETY: the runtime always gives a place for the status.
    unsafe { status.write(code) };
    0
}

fn note_event(event: *mut P, enqueued: bool) {
    if enqueued && !event.is_null() {
        state(|state| {
            state.report.events += 1;
            // SAFETY: the driver has just written the event there.
            state.created(unsafe { event.read() });
        });
    }
}

export!(
    clEnqueueMapBuffer(
        queue: P, a: P, b: u32, c: u64, d: P, e: P,
        count: u32, waits: P, event: *mut P, status: *mut i32
    ) -> P,
    |fault, real| {
        let start = fault.map_or_else(real, |code| fail(status, code));
        note_event(event, start != 0);
        start
    }
);

export!(
    clEnqueueFillBuffer(
        queue: P, a: P, b: P, c: P, d: P, e: P, count: u32, waits: P, event: *mut P
    ) -> i32,
    |fault, real| {
        let lost = (pose::loses_fills() && event.is_null()).then_some(0);
        let code = fault.or(lost).unwrap_or_else(real);
        note_event(event, code == 0);
        code
    }
);

export!(
    clEnqueueNDRangeKernel(
        queue: P, kernel: P, dimensions: u32, offset: P, global: *const P, local: P,
        count: u32, waits: P, event: *mut P
    ) -> i32,
    |fault, real| {
        // SAFETY: the caller gives a size for each dimension.
        let sizes = unsafe { std::slice::from_raw_parts(global, dimensions as usize) };
        match fault.or_else(|| pose::count_launch(sizes, local != 0)) {
            // SAFETY: these are the caller's queue and events.
            Some(0) => unsafe { clEnqueueMarkerWithWaitList(queue, count, waits, event) },
            Some(code) => code,
            None => {
                let code = real();
                note_event(event, code == 0);
                code
            }
        }
    }
);

export!(
    clEnqueueReadBuffer(
        queue: P, a: P, blocking: u32, c: P, d: P, e: P, count: u32, waits: P, event: *mut P
    ) -> i32,
    |fault, real| {
        pause::before_read(blocking != 0);
        let code = fault.unwrap_or_else(real);
        note_event(event, code == 0);
        code
    }
);

export!(clWaitForEvents(a: u32, b: P) -> i32, |fault, real| {
    pause::before_wait();
    fault.unwrap_or_else(real)
});

query! {
    clGetPlatformInfo(a);
    clGetDeviceInfo(a);
    clGetKernelWorkGroupInfo(a, b);
    clGetEventProfilingInfo(a);
}

plain! {
    clGetPlatformIDs(a: u32, b: P, c: P);
    clGetDeviceIDs(a: P, b: u64, c: u32, d: P, e: P);
    clGetSupportedImageFormats(a: P, b: u64, c: u32, d: u32, e: P, f: P);
    clBuildProgram(a: P, b: u32, c: P, d: P, e: P, f: P);
    clGetProgramInfo(a: P, b: u32, c: P, d: P, e: P);
    clGetProgramBuildInfo(a: P, b: P, c: u32, d: P, e: P, f: P);
    clSetKernelArg(a: P, b: u32, c: P, d: P);
    clFlush(a: P);
    clFinish(a: P);
    clGetEventInfo(a: P, b: u32, c: P, d: P, e: P);
    clGetMemObjectInfo(a: P, b: u32, c: P, d: P, e: P);
    clSetUserEventStatus(a: P, b: i32);
    clSetEventCallback(a: P, b: i32, c: P, d: P);
}

create! {
    clCreateContext(a: P, b: u32, c: P, d: P, e: P);
    clCreateCommandQueue(a: P, b: P, c: u64);
    clCreateBuffer(a: P, b: u64, c: P, d: P);
    clCreateSubBuffer(a: P, b: u64, c: u32, d: P);
    clCreateImage(a: P, b: u64, c: P, d: P, e: P);
    clCreateSampler(a: P, b: u32, c: u32, d: u32);
    clCreateProgramWithSource(a: P, b: u32, c: P, d: P);
    clCreateProgramWithBinary(a: P, b: u32, c: P, d: P, e: P, f: P);
    clCreateKernel(a: P, b: P);
    clCreateUserEvent(a: P);
}

enqueue! {
    clEnqueueMarkerWithWaitList();
    clEnqueueBarrierWithWaitList();
    clEnqueueWriteBuffer(a: P, b: u32, c: P, d: P, e: P);
    clEnqueueCopyBuffer(a: P, b: P, c: P, d: P, e: P);
    clEnqueueReadBufferRect(a: P, b: u32, c: P, d: P, e: P, f: P, g: P, h: P, i: P, j: P);
    clEnqueueWriteBufferRect(a: P, b: u32, c: P, d: P, e: P, f: P, g: P, h: P, i: P, j: P);
    clEnqueueCopyBufferRect(a: P, b: P, c: P, d: P, e: P, f: P, g: P, h: P, i: P);
    clEnqueueReadImage(a: P, b: u32, c: P, d: P, e: P, f: P, g: P);
    clEnqueueWriteImage(a: P, b: u32, c: P, d: P, e: P, f: P, g: P);
    clEnqueueCopyImage(a: P, b: P, c: P, d: P, e: P);
    clEnqueueCopyImageToBuffer(a: P, b: P, c: P, d: P, e: P);
    clEnqueueCopyBufferToImage(a: P, b: P, c: P, d: P, e: P);
    clEnqueueUnmapMemObject(a: P, b: P);
}

counted! {
    clRetainContext clReleaseContext;
    clRetainCommandQueue clReleaseCommandQueue;
    clRetainMemObject clReleaseMemObject;
    clRetainSampler clReleaseSampler;
    clRetainProgram clReleaseProgram;
    clRetainKernel clReleaseKernel;
    clRetainEvent clReleaseEvent;
}
