//! Owned references to the driver's objects.

use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::Arc;

use super::shared::{Shared, Workarounds};
use super::table::Result;

macro_rules! handle {
    ($name:ident, $release:ident $(, $retain:ident)?) => {
        #[derive(Debug)]
        pub(crate) struct $name {
            pub(super) raw: NonNull<c_void>,
            pub(super) shared: Arc<Shared>,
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
            pub(super) fn created(raw: NonNull<c_void>, shared: &Arc<Shared>) -> Self {
                Self { raw, shared: shared.clone() }
            }

            $(
                /// Takes a reference of our own.
                ///
                /// # Safety
                /// `raw` is a live object of this type.
                pub(super) unsafe fn retain(
                    raw: NonNull<c_void>,
                    shared: &Arc<Shared>,
                ) -> Result<Self> {
                    // SAFETY: the caller's promise.
                    unsafe { call!($retain(raw.as_ptr())) }?;
                    Ok(Self::created(raw, shared))
                }
            )?
        }

        impl Drop for $name {
            fn drop(&mut self) {
                if !self.shared.is_abandoned() {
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
        self.shared.abandon();
    }

    /// Call it once, before the context has any object.
    pub(crate) fn set_workarounds(&self, workarounds: Workarounds) {
        self.shared.set_workarounds(workarounds);
    }
}

/// Releasing an event never waits, so events need no [`Shared`].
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
