//! Local memory.

use std::fmt;
use std::marker::PhantomData;

use super::types::cl_type::ClType;

/// The argument for a `local T*` parameter: so many elements for each work-group, with no initial
/// values.
#[derive(Clone, Copy)]
pub struct Local<T> {
    count: usize,
    element: PhantomData<T>,
}

impl<T: ClType> Local<T> {
    /// Room for `count` elements.
    pub const fn new(count: usize) -> Self {
        Self {
            count,
            element: PhantomData,
        }
    }

    /// The number of elements.
    pub const fn count(&self) -> usize {
        self.count
    }
}

impl<T> fmt::Debug for Local<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Local").field(&self.count).finish()
    }
}
