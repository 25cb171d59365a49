//! Kernel arguments without their types: borrowed for one launch, or stored.

use std::sync::Arc;

use crate::base::local::Local;
use crate::base::types::cl_type::{CType, ClType};
use crate::storage::{DeviceSampler, UntypedImage, View};

/// One argument of a launch.
#[derive(Clone, Copy, Debug)]
pub struct Arg<'a> {
    /// Tells this from any other argument for the same parameter. It is made where the types are
    /// known, so a launch finds an unchanged argument by comparing one word.
    pub(super) key: u64,
    pub(super) given: Given<'a>,
}

/// The key of every value that is too long to be its own key. A kernel never holds it.
const LONG_VALUE: u64 = u64::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) enum Given<'a> {
    /// A value of up to 8 bytes. They are the first bytes of the key.
    Short {
        size: u8,
        ty: &'static CType,
    },
    Long {
        bytes: &'a [u8],
        ty: &'static CType,
    },
    /// With the type of its elements.
    Buffer(&'a Arc<View>, &'static CType),
    Local(LocalSize),
    Image(&'a Arc<UntypedImage>),
    Sampler(&'a Arc<DeviceSampler>),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct LocalSize {
    pub(super) count: usize,
    pub(super) element: usize,
}

impl LocalSize {
    /// What to ask the driver for. It refuses 0 bytes, so that becomes one element.
    pub(super) fn bytes(self) -> usize {
        self.count.max(1).saturating_mul(self.element.max(1))
    }

    /// Sizes beyond 32 bits share a key, but no device accepts any of them.
    #[inline]
    fn key(self) -> u64 {
        let clamp = |number: usize| u64::from(u32::try_from(number).unwrap_or(u32::MAX));
        clamp(self.count) << 32 | clamp(self.element)
    }
}

impl<'a> Arg<'a> {
    /// For a parameter passed by value.
    #[inline]
    pub fn value<T: ClType>(value: &'a T) -> Self {
        let bytes = bytemuck::bytes_of(value);
        let ty = const { &T::C_TYPE };
        let mut word = [0_u8; 8];
        let Some(start) = word.get_mut(..bytes.len()) else {
            return Self {
                key: LONG_VALUE,
                given: Given::Long { bytes, ty },
            };
        };
        start.copy_from_slice(bytes);
        Self {
            key: u64::from_ne_bytes(word),
            given: Given::Short {
                size: bytes.len() as u8,
                ty,
            },
        }
    }

    /// For a `local` pointer.
    #[inline]
    pub fn local<T: ClType>(local: Local<T>) -> Self {
        let size = LocalSize {
            count: local.count(),
            element: size_of::<T>(),
        };
        Self {
            key: size.key(),
            given: Given::Local(size),
        }
    }

    #[inline]
    pub(crate) fn of_view<T: ClType>(view: &'a Arc<View>) -> Self {
        Self {
            key: view.key,
            given: Given::Buffer(view, const { &T::C_TYPE }),
        }
    }

    #[inline]
    pub(crate) fn of_image(image: &'a Arc<UntypedImage>) -> Self {
        Self {
            key: image.key,
            given: Given::Image(image),
        }
    }

    #[inline]
    pub(crate) fn of_sampler(sampler: &'a Arc<DeviceSampler>) -> Self {
        Self {
            key: sampler.key,
            given: Given::Sampler(sampler),
        }
    }

    /// The view of a buffer, but not of an image.
    pub(crate) fn as_buffer(self) -> Option<&'a View> {
        match self.given {
            Given::Buffer(view, _) => Some(view),
            _ => None,
        }
    }

    /// The device memory behind a buffer or an image.
    #[inline]
    pub(crate) fn view(self) -> Option<&'a View> {
        match self.given {
            Given::Buffer(view, _) => Some(view),
            Given::Image(image) => Some(&image.view),
            _ => None,
        }
    }
}

/// An argument that owns its value, or keeps its object alive.
#[derive(Clone, Debug)]
pub(crate) struct Stored {
    pub(super) key: u64,
    owned: Owned,
}

#[derive(Clone, Debug)]
enum Owned {
    Short { size: u8, ty: &'static CType },
    Long { bytes: Vec<u8>, ty: &'static CType },
    Buffer(Arc<View>, &'static CType),
    Local(LocalSize),
    Image(Arc<UntypedImage>),
    Sampler(Arc<DeviceSampler>),
}

/// The buffer or the image of a stored argument.
#[derive(Clone)]
pub(crate) enum Memory {
    /// With the type of its elements.
    Buffer(Arc<View>, &'static CType),
    Image(Arc<UntypedImage>),
}

impl Stored {
    #[inline]
    pub(crate) fn new(arg: &Arg<'_>) -> Self {
        let owned = match arg.given {
            Given::Short { size, ty } => Owned::Short { size, ty },
            Given::Long { bytes, ty } => Owned::Long {
                bytes: bytes.to_vec(),
                ty,
            },
            Given::Buffer(view, ty) => Owned::Buffer(view.clone(), ty),
            Given::Local(size) => Owned::Local(size),
            Given::Image(image) => Owned::Image(image.clone()),
            Given::Sampler(sampler) => Owned::Sampler(sampler.clone()),
        };
        Self {
            key: arg.key,
            owned,
        }
    }

    /// The bytes and the type of an argument that is passed by value.
    pub(crate) fn value(&self) -> Option<(&[u8], &'static CType)> {
        match &self.owned {
            Owned::Short { size, ty } => {
                Some((&bytemuck::bytes_of(&self.key)[..*size as usize], ty))
            }
            Owned::Long { bytes, ty } => Some((bytes, ty)),
            _ => None,
        }
    }

    pub(crate) fn memory(&self) -> Option<Memory> {
        match &self.owned {
            Owned::Buffer(view, ty) => Some(Memory::Buffer(view.clone(), ty)),
            Owned::Image(image) => Some(Memory::Image(image.clone())),
            _ => None,
        }
    }

    /// Replaces the argument with another for the same parameter. This allocates nothing.
    pub(crate) fn set(&mut self, arg: &Arg<'_>) {
        match (&mut self.owned, arg.given) {
            (Owned::Long { bytes: old, .. }, Given::Long { bytes: new, .. }) => new.clone_into(old),
            _ => *self = Self::new(arg),
        }
    }

    #[inline]
    pub(crate) fn arg(&self) -> Arg<'_> {
        let given = match &self.owned {
            Owned::Short { size, ty } => Given::Short { size: *size, ty },
            Owned::Long { bytes, ty } => Given::Long { bytes, ty },
            Owned::Buffer(view, ty) => Given::Buffer(view, ty),
            Owned::Local(size) => Given::Local(*size),
            Owned::Image(image) => Given::Image(image),
            Owned::Sampler(sampler) => Given::Sampler(sampler),
        };
        Arg {
            key: self.key,
            given,
        }
    }
}

/// All the arguments of a launch: the borrowed ones, and then the stored ones.
#[derive(Clone, Copy)]
pub(crate) struct Args<'a> {
    pub(crate) leading: &'a [Arg<'a>],
    pub(crate) stored: &'a [Stored],
}

impl<'a> Args<'a> {
    #[inline]
    pub(super) fn len(self) -> usize {
        self.leading.len() + self.stored.len()
    }

    #[inline]
    pub(super) fn get(self, index: usize) -> Arg<'a> {
        match self.leading.get(index) {
            Some(arg) => *arg,
            None => self.stored[index - self.leading.len()].arg(),
        }
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Arg<'a>> + Clone {
        (0..self.len()).map(move |index| self.get(index))
    }
}
