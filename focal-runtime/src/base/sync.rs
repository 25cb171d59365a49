//! Locks and ids.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};

use crate::driver;

/// Locks a mutex, even a poisoned one, because a destructor must not panic.
///
/// No code of the user's may run under one of our locks. That includes a `tracing` subscriber.
#[inline]
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// As [`lock`], for code that also runs at exit. None if a thread has died with the lock.
pub(crate) fn lock_at_exit<T>(mutex: &Mutex<T>) -> Option<MutexGuard<'_, T>> {
    match mutex.try_lock() {
        Err(TryLockError::WouldBlock) if driver::is_gone() => None,
        Err(TryLockError::WouldBlock) => Some(lock(mutex)),
        Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
        Ok(guard) => Some(guard),
    }
}

/// A number that is greater than 0 and than all earlier ones. Objects need these, because drivers
/// reuse addresses.
pub(crate) fn unique_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
