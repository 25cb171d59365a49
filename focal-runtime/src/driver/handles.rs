//! Owned references to the driver's objects.

use std::ffi::c_void;
use std::ptr::NonNull;

use super::Result;

macro_rules! handle {
    ($name:ident, $release:ident $(, $retain:ident)?) => {
        #[derive(Debug)]
        pub(crate) struct $name(pub(super) NonNull<c_void>);

        // SAFETY: OpenCL's calls are thread-safe, except `clSetKernelArg`, for which we take `&mut`.
        unsafe impl Send for $name {}
        // SAFETY: as above.
        unsafe impl Sync for $name {}

        impl $name {
            #[inline]
            pub(crate) fn raw(&self) -> *mut c_void {
                self.0.as_ptr()
            }

            $(
                /// Takes a reference of our own.
                ///
                /// # Safety
                /// `raw` is a live object of this type.
                pub(super) unsafe fn retain(raw: NonNull<c_void>) -> Result<Self> {
                    // SAFETY: the caller's promise.
                    unsafe { call!($retain(raw.as_ptr())) }.map(|()| Self(raw))
                }
            )?
        }

        impl Drop for $name {
            fn drop(&mut self) {
                // SAFETY: we own one reference. Nothing can be done about a failure, so it is ignored.
                let _ = unsafe { call!($release(self.raw())) };
            }
        }
    };
}

handle!(Context, clReleaseContext, clRetainContext);
handle!(Queue, clReleaseCommandQueue, clRetainCommandQueue);
handle!(Mem, clReleaseMemObject, clRetainMemObject);
handle!(Event, clReleaseEvent, clRetainEvent);
handle!(Sampler, clReleaseSampler);
handle!(Program, clReleaseProgram);
handle!(Kernel, clReleaseKernel, clRetainKernel);
