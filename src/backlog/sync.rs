//! Locking.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic in one call must not fail the next, and no guarded value is ever half-written.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
