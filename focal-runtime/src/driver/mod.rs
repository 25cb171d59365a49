//! Every OpenCL call, and all that is `unsafe` about them.
//!
//! The calls go through the function table that opencl3 loads, because its wrappers create an event for
//! each command, allocate, and panic when a release fails. Only OpenCL 1.2 is used.
#![allow(unsafe_code)]

/// Calls a function that returns a status. Needs an `unsafe` block.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::driver::api().and_then(|api| {
            $crate::driver::status(stringify!($function), api.$function($($argument),*))
        })
    };
}

/// Calls a function that returns a pointer and takes a place for its status last. Needs an `unsafe` block.
macro_rules! create {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::driver::api().and_then(|api| {
            let mut code: i32 = 0;
            let made = api.$function($($argument,)* &raw mut code);
            $crate::driver::status(stringify!($function), made.map(|_| code))?;
            made.and_then(std::ptr::NonNull::new).ok_or($crate::driver::Failure {
                call: stringify!($function),
                code: opencl3::error_codes::CL_OUT_OF_HOST_MEMORY,
            })
        })
    };
}

/// Fetches an array from a `clGet…Info` function, given its leading arguments. Needs an `unsafe` block.
macro_rules! query_all {
    ($function:ident($($argument:expr),*)) => {
        $crate::driver::fetch_all(|size, value, needed| call!($function($($argument,)* size, value, needed)))
    };
}

/// As `query_all`, for a value of fixed size.
macro_rules! query {
    ($function:ident($($argument:expr),*)) => {
        $crate::driver::fetch(|size, value| call!($function($($argument,)* size, value, std::ptr::null_mut())))
    };
}

mod enqueue;
pub(crate) mod entry;
mod event;
mod exit;
mod handles;
mod host;
pub(crate) mod interface;
mod interop;
mod objects;
mod plain;
mod platform;
mod program;
mod stream;

use std::ffi::c_void;
use std::ptr;

use bytemuck::Pod;
use opencl3::error_codes::{DLOPEN_FUNCTION_NOT_AVAILABLE, DLOPEN_RUNTIME_LOAD_FAILED};

pub(crate) use enqueue::{Area, Direction, Enqueue, Grid, Place, WaitList};
pub(crate) use exit::at_exit;
pub(crate) use handles::{Context, Event, Kernel, Mem, Program, Queue, Sampler};
pub use host::Lendable;
pub(crate) use host::{Loan, Mapping, PinnedBytes};
pub(crate) use objects::ImageFormat;
pub(crate) use platform::{DeviceId, PlatformId, library_error};
pub(crate) use stream::stream;

/// A call that the driver refused.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Failure {
    pub(crate) call: &'static str,
    pub(crate) code: i32,
}

pub(crate) type Result<T> = std::result::Result<T, Failure>;

/// The function table.
///
/// # Safety
/// Its methods take raw pointers, though they are not marked `unsafe`: each call must follow the specification.
#[inline]
unsafe fn api() -> Result<&'static cl3::OpenClRuntime> {
    cl3::load_library().as_ref().map_err(|_| Failure {
        call: "dlopen",
        code: DLOPEN_RUNTIME_LOAD_FAILED,
    })
}

#[inline]
fn status(call: &'static str, code: Option<i32>) -> Result<()> {
    match code.unwrap_or(DLOPEN_FUNCTION_NOT_AVAILABLE) {
        0 => Ok(()),
        code => Err(Failure { call, code }),
    }
}

fn fetch<T: Pod>(get: impl FnOnce(usize, *mut c_void) -> Result<()>) -> Result<T> {
    let mut value = T::zeroed();
    get(size_of::<T>(), (&raw mut value).cast())?;
    Ok(value)
}

fn fetch_all<T: Pod>(get: impl Fn(usize, *mut c_void, *mut usize) -> Result<()>) -> Result<Vec<T>> {
    let mut size: usize = 0;
    get(0, ptr::null_mut(), &raw mut size)?;
    let mut values = vec![T::zeroed(); size.div_ceil(size_of::<T>())];
    if size > 0 {
        get(size, values.as_mut_ptr().cast(), ptr::null_mut())?;
    }
    Ok(values)
}

/// Runs a call that counts items and then lists them. The code `none` from the count means an empty list.
fn fetch_list<T: Clone + Default>(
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

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes)
        .trim_matches(|c: char| c == '\0' || c.is_whitespace())
        .to_owned()
}
