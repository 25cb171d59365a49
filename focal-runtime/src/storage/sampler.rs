//! A sampler without its context.

use crate::driver;

#[derive(Debug)]
pub(crate) struct DeviceSampler {
    pub(crate) raw: driver::Sampler,
    /// Tells it from every other argument to a kernel.
    pub(crate) key: u64,
    /// The id of its context.
    pub(crate) context: u64,
}
