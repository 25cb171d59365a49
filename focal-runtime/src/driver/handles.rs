//! Owned references to the driver's objects.

use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::table::Result;

/// Shared by a context and its objects. Once it is set, none of them is released, because a release
/// can wait for a kernel that never ends.
pub(super) type Abandoned = Arc<AtomicBool>;

macro_rules! handle {
    ($name:ident, $release:ident $(, $retain:ident)?) => {
        #[derive(Debug)]
        pub(crate) struct $name {
            pub(super) raw: NonNull<c_void>,
            pub(super) abandoned: Abandoned,
        }

        // SAFETY: OpenCL's calls are thread-safe. The exception is `clSetKernelArg`, for which we
        // take `&mut`.
        unsafe impl Send for $name {}
        // SAFETY: as above.
        unsafe impl Sync for $name {}

        impl $name {
            #[inline]
            pub(crate) fn raw(&self) -> *mut c_void {
                self.raw.as_ptr()
            }

            /// Takes over the reference that a `clCreate…` function returned.
            pub(super) fn created(raw: NonNull<c_void>, abandoned: &Abandoned) -> Self {
                Self { raw, abandoned: abandoned.clone() }
            }

            $(
                /// Takes a reference of our own.
                ///
                /// # Safety
                /// `raw` is a live object of this type.
                pub(super) unsafe fn retain(
                    raw: NonNull<c_void>,
                    abandoned: &Abandoned,
                ) -> Result<Self> {
                    // SAFETY: the caller's promise.
                    unsafe { call!($retain(raw.as_ptr())) }?;
                    Ok(Self::created(raw, abandoned))
                }
            )?
        }

        impl Drop for $name {
            fn drop(&mut self) {
                if !self.abandoned.load(Ordering::Relaxed) {
                    // SAFETY: we own one reference. Nothing can be done about a failure.
                    let _ = unsafe { call!($release(self.raw())) };
                }
            }
        }
    };
}

handle!(Context, clReleaseContext, clRetainContext);
handle!(Queue, clReleaseCommandQueue, clRetainCommandQueue);
handle!(Mem, clReleaseMemObject, clRetainMemObject);
handle!(Sampler, clReleaseSampler);
handle!(Program, clReleaseProgram);
handle!(Kernel, clReleaseKernel, clRetainKernel);

impl Context {
    /// From now on, no object of this context is released.
    pub(crate) fn abandon(&self) {
        self.abandoned.store(true, Ordering::Relaxed);
    }
}

/// Releasing an event never waits, so events need no [`Abandoned`].
#[derive(Debug)]
pub(crate) struct Event(pub(super) NonNull<c_void>);

// SAFETY: every call on an event is thread-safe.
unsafe impl Send for Event {}
// SAFETY: as above.
unsafe impl Sync for Event {}

impl Event {
    #[inline]
    pub(crate) fn raw(&self) -> *mut c_void {
        self.0.as_ptr()
    }

    /// Takes a reference of our own.
    ///
    /// # Safety
    /// `raw` is a live event.
    pub(super) unsafe fn retain(raw: NonNull<c_void>) -> Result<Self> {
        // SAFETY: the caller's promise.
        unsafe { call!(clRetainEvent(raw.as_ptr())) }?;
        Ok(Self(raw))
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: we own one reference. Nothing can be done about a failure.
        let _ = unsafe { call!(clReleaseEvent(self.raw())) };
    }
}
