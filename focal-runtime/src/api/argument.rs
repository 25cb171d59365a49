//! Arguments whose types are checked at run time.

use std::fmt;

use super::buffer::Buffer;
use super::image::Image;
use super::sampler::Sampler;
use crate::base::access::Access;
use crate::base::local::Local;
use crate::base::pixel::Pixel;
use crate::base::shape::Shape;
use crate::base::types::cl_type::ClType;
use crate::command::{Arg, ArgumentType, Element, Form, Stored};

/// One argument of a [`DynKernel`](crate::DynKernel).
///
/// It is made with `From`, of what a typed `launch` takes: a value, a [`Local`], or a reference to
/// a [`Buffer`], an [`Image`] or a [`Sampler`]. [`args!`](crate::args) makes an array of them.
#[derive(Clone)]
pub struct Argument<'a> {
    pub(super) ty: &'static ArgumentType,
    held: Held<'a>,
}

#[derive(Clone)]
enum Held<'a> {
    Borrowed(Arg<'a>),
    Owned(Stored),
}

/// An array of [`Argument`]s, for a [`DynKernel`](crate::DynKernel).
///
/// A number needs the suffix of its parameter's type, because a plain `2.0` is an `f64`.
#[macro_export]
macro_rules! args {
    ($($argument:expr),* $(,)?) => {
        [$($crate::Argument::from($argument)),*]
    };
}

impl Argument<'_> {
    #[inline]
    pub(super) fn arg(&self) -> Arg<'_> {
        match &self.held {
            Held::Borrowed(arg) => *arg,
            Held::Owned(stored) => stored.arg(),
        }
    }
}

impl<T: ClType> From<T> for Argument<'_> {
    #[inline]
    fn from(value: T) -> Self {
        Self {
            ty: const { &ArgumentType::of::<T>(Form::Value(Element::of::<T>())) },
            held: Held::Owned(Stored::new(&Arg::value(&value))),
        }
    }
}

impl<T: ClType> From<Local<T>> for Argument<'_> {
    #[inline]
    fn from(local: Local<T>) -> Self {
        Self {
            ty: const { &ArgumentType::of::<Local<T>>(Form::Local(Element::of::<T>())) },
            held: Held::Borrowed(Arg::local(local)),
        }
    }
}

impl<'a, T: ClType, A: Access> From<&'a Buffer<T, A>> for Argument<'a> {
    #[inline]
    fn from(buffer: &'a Buffer<T, A>) -> Self {
        Self {
            ty: const { &ArgumentType::with_access::<Buffer<T, A>, A>(Form::Buffer(Element::of::<T>())) },
            held: Held::Borrowed(Arg::of_view::<T>(&buffer.view)),
        }
    }
}

impl<'a, S: Shape, P: Pixel, A: Access> From<&'a Image<S, P, A>> for Argument<'a> {
    #[inline]
    fn from(image: &'a Image<S, P, A>) -> Self {
        Self {
            ty: const { &ArgumentType::with_access::<Image<S, P, A>, A>(Form::Image(S::C_NAME)) },
            held: Held::Borrowed(Arg::of_image(&image.untyped)),
        }
    }
}

impl<'a> From<&'a Sampler> for Argument<'a> {
    #[inline]
    fn from(sampler: &'a Sampler) -> Self {
        Self {
            ty: const { &ArgumentType::of::<Sampler>(Form::Sampler) },
            held: Held::Borrowed(Arg::of_sampler(&sampler.device_sampler)),
        }
    }
}

impl fmt::Debug for Argument<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Argument({})", self.ty.name())
    }
}
