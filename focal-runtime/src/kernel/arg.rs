//! Kernel arguments without their types: borrowed for one launch, or stored.

use std::sync::Arc;

use crate::image::ImageCore;
use crate::image::shape::Shape;
use crate::memory::View;
use crate::order::Kept;
use crate::{Access, Buffer, ClType, Image, Local, Pixel, Sampler};

/// One argument of a launch.
#[derive(Clone, Copy, Debug)]
pub struct Arg<'a> {
    pub(super) key: Key,
    pub(super) kind: Kind<'a>,
}

/// What tells a parameter's arguments apart: an object's id and length, the count and element size of local
/// memory, or a short value. It is made where the types are known, so that a launch only compares two words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Key(u64, usize);

impl Key {
    /// Of every value above 8 bytes.
    pub(super) const LONG: Self = Self(0, usize::MAX);
    /// Of no argument.
    pub(super) const NONE: Self = Self(1, usize::MAX);
}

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
        let (bytes, mut word) = (bytemuck::bytes_of(value), [0; 8]);
        let fits = word
            .get_mut(..bytes.len())
            .map(|start| start.copy_from_slice(bytes));
        Self {
            key: fits.map_or(Key::LONG, |()| Key(u64::from_ne_bytes(word), 0)),
            kind: Kind::Value(bytes),
        }
    }

    /// For a `global` or `constant` pointer.
    #[inline]
    pub fn buffer<T: ClType, A: Access>(buffer: &'a Buffer<T, A>) -> Self {
        // No buffer of an empty struct exists, but generated code may name the type.
        let len = buffer.view.bytes.len() / size_of::<T>().max(1);
        Self {
            key: Key(buffer.view.id, len),
            kind: Kind::Buffer {
                view: &buffer.view,
                len,
            },
        }
    }

    /// For a `local` pointer.
    #[inline]
    pub fn local<T: ClType>(local: Local<T>) -> Self {
        let (count, element) = (local.count(), size_of::<T>());
        Self {
            key: Key(count as u64, element),
            kind: Kind::Local { count, element },
        }
    }

    /// For an image.
    #[inline]
    pub fn image<S: Shape, P: Pixel, A: Access>(image: &'a Image<S, P, A>) -> Self {
        Self {
            key: Key(image.core.id, 0),
            kind: Kind::Image(&image.core),
        }
    }

    /// For a sampler.
    #[inline]
    pub fn sampler(sampler: &'a Sampler) -> Self {
        Self {
            key: Key(sampler.id, 0),
            kind: Kind::Sampler(sampler),
        }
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
pub(crate) struct Stored {
    pub(super) key: Key,
    owned: Owned,
}

#[derive(Clone, Debug)]
enum Owned {
    Value(Vec<u8>),
    Buffer { view: Arc<View>, len: usize },
    Local { count: usize, element: usize },
    Image(Arc<ImageCore>),
    Sampler(Sampler),
}

impl Stored {
    pub(crate) fn new(arg: &Arg<'_>) -> Self {
        let owned = match arg.kind {
            Kind::Value(bytes) => Owned::Value(bytes.to_vec()),
            Kind::Buffer { view, len } => Owned::Buffer {
                view: view.clone(),
                len,
            },
            Kind::Local { count, element } => Owned::Local { count, element },
            Kind::Image(image) => Owned::Image(image.clone()),
            Kind::Sampler(sampler) => Owned::Sampler(sampler.clone()),
        };
        Self {
            key: arg.key,
            owned,
        }
    }

    /// Allocates nothing.
    pub(crate) fn set(&mut self, arg: &Arg<'_>) {
        self.key = arg.key;
        match (&mut self.owned, arg.kind) {
            (Owned::Value(old), Kind::Value(new)) => new.clone_into(old),
            _ => *self = Self::new(arg),
        }
    }

    #[inline]
    pub(super) fn kind(&self) -> Kind<'_> {
        match &self.owned {
            Owned::Value(bytes) => Kind::Value(bytes),
            Owned::Buffer { view, len } => Kind::Buffer { view, len: *len },
            &Owned::Local { count, element } => Kind::Local { count, element },
            Owned::Image(image) => Kind::Image(image),
            Owned::Sampler(sampler) => Kind::Sampler(sampler),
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
            Some(arg) => arg.kind,
            None => self.stored[index - self.leading.len()].kind(),
        }
    }

    /// Keeps their sub-buffers and samplers from being released.
    pub(super) fn keep(self, kept: &mut Kept) {
        for arg in self.iter() {
            if let Kind::Sampler(sampler) = arg {
                kept.push(Box::new(sampler.raw.clone()));
            } else if let Some(sub_buffer) = arg.view().and_then(View::sub_buffer) {
                kept.push(Box::new(sub_buffer));
            }
        }
    }

    pub(super) fn iter(self) -> impl Iterator<Item = Kind<'a>> + Clone {
        (0..self.leading.len() + self.stored.len()).map(move |index| self.get(index))
    }
}
