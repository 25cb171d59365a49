//! Posing as another vendor's driver: giving its answers, and having its faults.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

const CL_INVALID_VALUE: i32 = -30;
const CL_INVALID_GLOBAL_WORK_SIZE: i32 = -63;

/// By the number of the query, which is unique among all the `clGet…Info` functions.
static ANSWERS: Mutex<BTreeMap<u32, Vec<u8>>> = Mutex::new(BTreeMap::new());

static LOSES_FILLS: AtomicBool = AtomicBool::new(false);
static COUNTS_IN_32_BITS: AtomicBool = AtomicBool::new(false);
static ITEMS: AtomicU64 = AtomicU64::new(0);

/// From now on, the query with the number `what` gets these bytes.
///
/// # Safety
/// `bytes` points to `len` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn faulty_answer(what: u32, bytes: *const u8, len: usize) {
    // SAFETY: the caller's promise.
    let answer = unsafe { std::slice::from_raw_parts(bytes, len) };
    ANSWERS.lock().unwrap().insert(what, answer.to_vec());
}

/// From now on, a fill that asks for no event does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn faulty_lose_fills() {
    LOSES_FILLS.store(true, Ordering::SeqCst);
}

/// From now on, launches are only counted, and their sizes have 32 bits.
#[unsafe(no_mangle)]
pub extern "C" fn faulty_count_in_32_bits() {
    COUNTS_IN_32_BITS.store(true, Ordering::SeqCst);
}

/// The work-items that were counted since the last call.
#[unsafe(no_mangle)]
pub extern "C" fn faulty_take_items() -> u64 {
    ITEMS.swap(0, Ordering::SeqCst)
}

/// Answers a query and returns its status, if it has been given an answer.
///
/// # Safety
/// `value` is null or has room for `room` bytes, and `needed` is null or valid.
pub(crate) unsafe fn answer(
    what: u32,
    room: usize,
    value: *mut u8,
    needed: *mut usize,
) -> Option<i32> {
    let answer = ANSWERS.lock().unwrap().get(&what)?.clone();
    if !value.is_null() && room < answer.len() {
        return Some(CL_INVALID_VALUE);
    }
    // SAFETY: the caller's promise.
    unsafe {
        if !value.is_null() {
            value.copy_from(answer.as_ptr(), answer.len());
        }
        if !needed.is_null() {
            needed.write(answer.len());
        }
    }
    Some(0)
}

pub(crate) fn loses_fills() -> bool {
    LOSES_FILLS.load(Ordering::SeqCst)
}

/// Counts a launch and returns its status, if launches are only counted. Like AMD's driver, it
/// notices a size that is too large only if there is a local size.
pub(crate) fn count_launch(global: &[usize], has_local: bool) -> Option<i32> {
    if !COUNTS_IN_32_BITS.load(Ordering::SeqCst) {
        return None;
    }
    if has_local && global.iter().any(|&size| u32::try_from(size).is_err()) {
        return Some(CL_INVALID_GLOBAL_WORK_SIZE);
    }
    let items: u64 = global.iter().map(|&size| u64::from(size as u32)).product();
    ITEMS.fetch_add(items, Ordering::SeqCst);
    Some(0)
}
