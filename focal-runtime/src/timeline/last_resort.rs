//! Where a guarded launch's own ticket finds a fault that the context has given up.

use std::sync::{Arc, Mutex};

use crate::base::sync::lock;

/// The ticket and the context share it. So the fault takes memory only while the ticket lives.
#[derive(Clone, Debug, Default)]
pub(crate) struct LastResort(Arc<Mutex<Option<String>>>);

impl LastResort {
    pub(crate) fn put(&self, message: String) {
        *lock(&self.0) = Some(message);
    }

    pub(crate) fn take(&self) -> Option<String> {
        lock(&self.0).take()
    }
}
