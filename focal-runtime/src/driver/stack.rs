//! The stack that a driver's threads get.

/// The size in bytes of the stack of a thread that asks for no particular size.
#[cfg(unix)]
pub(crate) fn default_stack_size() -> Option<usize> {
    let mut attributes = std::mem::MaybeUninit::uninit();
    let mut size = 0;
    // SAFETY: the attributes are read only after they are initialized, and before they are
    // destroyed.
    unsafe {
        if libc::pthread_attr_init(attributes.as_mut_ptr()) != 0 {
            return None;
        }
        libc::pthread_attr_getstacksize(attributes.as_ptr(), &raw mut size);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
    }
    (size > 0).then_some(size)
}

/// On Windows, the program's header gives that size.
#[cfg(not(unix))]
pub(crate) fn default_stack_size() -> Option<usize> {
    None
}
