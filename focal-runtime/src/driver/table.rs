//! The driver's function table, and the macros that call it.

use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering};

use bytemuck::Pod;
use cl3::OpenClRuntime;
use opencl3::error_codes::{DLOPEN_FUNCTION_NOT_AVAILABLE, DLOPEN_RUNTIME_LOAD_FAILED};

use super::gone::{is_forked_child, is_process_ending};
use super::library::library;

/// Calls a function that returns a status. Needs an `unsafe` block.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::driver::table::functions().and_then(|functions| {
            let code = functions.$function($($argument),*);
            $crate::driver::table::status(stringify!($function), code)
        })
    };
}

/// Calls a function that returns a pointer, and whose last argument receives its status. Needs an
/// `unsafe` block.
macro_rules! create {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::driver::table::functions().and_then(|functions| {
            let mut code: i32 = 0;
            let made = functions.$function($($argument,)* &raw mut code);
            $crate::driver::table::status(stringify!($function), made.map(|_| code))?;
            made.and_then(std::ptr::NonNull::new).ok_or($crate::driver::table::Failure {
                call: stringify!($function),
                code: opencl3::error_codes::CL_OUT_OF_HOST_MEMORY,
            })
        })
    };
}

/// Fetches an array from a `clGet…Info` function, given its leading arguments. Needs an `unsafe`
/// block.
macro_rules! query_all {
    ($function:ident($($argument:expr),*)) => {
        $crate::driver::table::fetch_all(|size, value, needed| {
            call!($function($($argument,)* size, value, needed))
        })
    };
}

/// As `query_all`, for a value of fixed size.
macro_rules! query {
    ($function:ident($($argument:expr),*)) => {
        $crate::driver::table::fetch(|size, value| {
            call!($function($($argument,)* size, value, std::ptr::null_mut()))
        })
    };
}

/// A call that the driver refused.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Failure {
    pub(crate) call: &'static str,
    pub(crate) code: i32,
}

pub(crate) type Result<T> = std::result::Result<T, Failure>;

// The codes with which every call fails. OpenCL's own codes are negative.
pub(crate) const FORKED_CHILD: i32 = 1;
pub(crate) const PROCESS_ENDING: i32 = 2;
pub(crate) const WINDOWS_ON_X86: i32 = 3;

/// Null until the first call, and in a forked child.
static FUNCTIONS: AtomicPtr<OpenClRuntime> = AtomicPtr::new(ptr::null_mut());

/// Fails once the driver's threads are gone.
pub(crate) fn check_not_gone() -> Result<()> {
    if is_forked_child() {
        return status("fork", Some(FORKED_CHILD));
    }
    if is_process_ending() {
        return status("exit", Some(PROCESS_ENDING));
    }
    Ok(())
}

/// The function table.
///
/// # Safety
/// Each call of its methods follows the OpenCL specification. They take raw pointers, but are not
/// marked `unsafe`.
#[inline]
pub(super) unsafe fn functions() -> Result<&'static OpenClRuntime> {
    // SAFETY: `load` stores only a pointer to a static.
    match unsafe { FUNCTIONS.load(Ordering::Acquire).as_ref() } {
        Some(functions) if !is_process_ending() => Ok(functions),
        _ => load(),
    }
}

#[cold]
fn load() -> Result<&'static OpenClRuntime> {
    check_not_gone()?;
    // There OpenCL's functions and callbacks are `stdcall`, and the table's are not. On every other
    // host `extern "system"` is `extern "C"`.
    if cfg!(all(windows, target_arch = "x86")) {
        status("dlopen", Some(WINDOWS_ON_X86))?;
    }
    let functions = library().ok_or(Failure {
        call: "dlopen",
        code: DLOPEN_RUNTIME_LOAD_FAILED,
    })?;
    #[cfg(unix)]
    watch_for_forks();
    FUNCTIONS.store(ptr::from_ref(functions).cast_mut(), Ordering::Release);
    Ok(functions)
}

#[cfg(unix)]
fn watch_for_forks() {
    type Handler = Option<extern "C" fn()>;

    unsafe extern "C" {
        fn pthread_atfork(prepare: Handler, parent: Handler, child: Handler) -> std::ffi::c_int;
    }

    extern "C" fn in_child() {
        super::gone::note_forked_child();
        FUNCTIONS.store(ptr::null_mut(), Ordering::Relaxed);
    }

    static REGISTERED: std::sync::Once = std::sync::Once::new();
    REGISTERED.call_once(|| {
        // SAFETY: the handler only stores to atomics, which a forked child may do.
        unsafe { pthread_atfork(None, None, Some(in_child)) };
    });
}

#[inline]
pub(super) fn status(call: &'static str, code: Option<i32>) -> Result<()> {
    match code.unwrap_or(DLOPEN_FUNCTION_NOT_AVAILABLE) {
        0 => Ok(()),
        code => Err(Failure { call, code }),
    }
}

pub(super) fn fetch<T: Pod>(get: impl FnOnce(usize, *mut c_void) -> Result<()>) -> Result<T> {
    let mut value = T::zeroed();
    get(size_of::<T>(), (&raw mut value).cast())?;
    Ok(value)
}

pub(super) fn fetch_all<T: Pod>(
    get: impl Fn(usize, *mut c_void, *mut usize) -> Result<()>,
) -> Result<Vec<T>> {
    let mut size: usize = 0;
    get(0, ptr::null_mut(), &raw mut size)?;
    let mut values = vec![T::zeroed(); size.div_ceil(size_of::<T>())];
    if size > 0 {
        get(size, values.as_mut_ptr().cast(), ptr::null_mut())?;
    }
    Ok(values)
}

/// Runs a call that counts items, and then lists them. If the count fails with the code `none`, the
/// list is empty.
pub(super) fn fetch_list<T: Clone + Default>(
    none: Option<i32>,
    get: impl Fn(u32, *mut T, *mut u32) -> Result<()>,
) -> Result<Vec<T>> {
    let mut count: u32 = 0;
    match get(0, ptr::null_mut(), &raw mut count) {
        Err(failure) if Some(failure.code) == none => return Ok(Vec::new()),
        other => other?,
    }
    let mut items = vec![T::default(); count as usize];
    if count > 0 {
        get(count, items.as_mut_ptr(), ptr::null_mut())?;
    }
    Ok(items)
}

pub(super) fn text(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes)
        .trim_matches(|c: char| c == '\0' || c.is_whitespace())
        .to_owned()
}
