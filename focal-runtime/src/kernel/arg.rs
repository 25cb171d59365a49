//! Kernel arguments without their types: borrowed for one launch, or stored.

use std::sync::Arc;

use crate::image::ImageCore;
use crate::image::shape::Shape;
use crate::memory::View;
use crate::{Access, Buffer, ClType, Image, Local, Pixel, Sampler};

/// One argument of a launch.
#[derive(Clone, Copy, Debug)]
pub struct Arg<'a>(pub(super) Kind<'a>);

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind<'a> {
    Value(&'a [u8]),
    Buffer { view: &'a Arc<View>, len: usize },
    Local { count: usize, element: usize },
    Image(&'a Arc<ImageCore>),
    Sampler(&'a Sampler),
}

impl<'a> Arg<'a> {
    /// For a parameter passed by value.
    #[inline]
    pub fn value<T: ClType>(value: &'a T) -> Self {
        Self(Kind::Value(bytemuck::bytes_of(value)))
    }

    /// For a `global` or `constant` pointer.
    #[inline]
    pub fn buffer<T: ClType, A: Access>(buffer: &'a Buffer<T, A>) -> Self {
        // No buffer of an empty struct exists, but generated code may name the type.
        Self(Kind::Buffer { view: &buffer.view, len: buffer.view.bytes.len() / size_of::<T>().max(1) })
    }

    /// For a `local` pointer.
    #[inline]
    pub fn local<T: ClType>(local: Local<T>) -> Self {
        Self(Kind::Local { count: local.count(), element: size_of::<T>() })
    }

    /// For an image.
    #[inline]
    pub fn image<S: Shape, P: Pixel, A: Access>(image: &'a Image<S, P, A>) -> Self {
        Self(Kind::Image(&image.core))
    }

    /// For a sampler.
    #[inline]
    pub fn sampler(sampler: &'a Sampler) -> Self {
        Self(Kind::Sampler(sampler))
    }
}

impl<'a> Kind<'a> {
    /// The device memory behind a buffer or image.
    #[inline]
    pub(super) fn view(self) -> Option<&'a View> {
        match self {
            Kind::Buffer { view, .. } => Some(view),
            Kind::Image(image) => Some(&image.view),
            _ => None,
        }
    }

    /// The local memory that it asks for. Drivers refuse 0 bytes, so that is one element.
    pub(super) fn local_bytes(self) -> usize {
        match self {
            Kind::Local { count, element } => count.max(1).saturating_mul(element.max(1)),
            _ => 0,
        }
    }
}

/// An argument that owns its value, or keeps its object alive.
#[derive(Clone, Debug)]
pub(crate) enum Stored {
    Value(Vec<u8>),
    Buffer { view: Arc<View>, len: usize },
    Local { count: usize, element: usize },
    Image(Arc<ImageCore>),
    Sampler(Sampler),
}

impl Stored {
    pub(crate) fn new(arg: &Arg<'_>) -> Self {
        match arg.0 {
            Kind::Value(bytes) => Self::Value(bytes.to_vec()),
            Kind::Buffer { view, len } => Self::Buffer { view: view.clone(), len },
            Kind::Local { count, element } => Self::Local { count, element },
            Kind::Image(image) => Self::Image(image.clone()),
            Kind::Sampler(sampler) => Self::Sampler(sampler.clone()),
        }
    }

    /// Allocates nothing.
    pub(crate) fn set(&mut self, arg: &Arg<'_>) {
        match (&mut *self, arg.0) {
            (Self::Value(old), Kind::Value(new)) => new.clone_into(old),
            _ => *self = Self::new(arg),
        }
    }

    #[inline]
    fn kind(&self) -> Kind<'_> {
        match self {
            Self::Value(bytes) => Kind::Value(bytes),
            Self::Buffer { view, len } => Kind::Buffer { view, len: *len },
            &Self::Local { count, element } => Kind::Local { count, element },
            Self::Image(image) => Kind::Image(image),
            Self::Sampler(sampler) => Kind::Sampler(sampler),
        }
    }
}

/// All the arguments of a launch: the borrowed ones, then the stored ones.
#[derive(Clone, Copy)]
pub(crate) struct Args<'a> {
    pub(crate) leading: &'a [Arg<'a>],
    pub(crate) stored: &'a [Stored],
}

impl<'a> Args<'a> {
    #[inline]
    pub(super) fn get(self, index: usize) -> Kind<'a> {
        match self.leading.get(index) {
            Some(arg) => arg.0,
            None => self.stored[index - self.leading.len()].kind(),
        }
    }

    #[inline]
    pub(super) fn iter(self) -> impl Iterator<Item = Kind<'a>> + Clone {
        (0..self.leading.len() + self.stored.len()).map(move |index| self.get(index))
    }
}
