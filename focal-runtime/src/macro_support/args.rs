//! Arguments made from the public handles. `command::arg` makes the other kinds.

use crate::api::{Buffer, Image, Sampler};
use crate::base::access::Access;
use crate::base::pixel::Pixel;
use crate::base::shape::Shape;
use crate::base::types::cl_type::ClType;
use crate::command::Arg;

impl<'a> Arg<'a> {
    /// For a `global` or `constant` pointer.
    #[inline]
    pub fn buffer<T: ClType, A: Access>(buffer: &'a Buffer<T, A>) -> Self {
        Self::of_view::<T>(&buffer.view)
    }

    /// For an image.
    #[inline]
    pub fn image<S: Shape, P: Pixel, A: Access>(image: &'a Image<S, P, A>) -> Self {
        Self::of_image(&image.untyped)
    }

    /// For a sampler.
    #[inline]
    pub fn sampler(sampler: &'a Sampler) -> Self {
        Self::of_sampler(&sampler.device_sampler)
    }
}
