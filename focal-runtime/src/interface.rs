//! How rustc checks a kernel against an interface: a kernel's parameters as types, and what fits each.
//!
//! The traits here are `unsafe` to implement, since a launch passes whatever they accept to the driver.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Deref;

use crate::__private::{Arg, Launch};
use crate::shape::Shape;
use crate::{
    Access, Buffer, ClType, Kernel, Local, Pixel, ReadOnly, ReadWrite, Readable, Sampler, Writable, WriteOnly,
};
use param::*;

/// The parameters of kernels, as types that have no values.
pub mod param {
    use std::marker::PhantomData;

    /// A parameter, and a list of those that follow it.
    pub struct Then<First, Rest>(PhantomData<fn() -> (First, Rest)>);
    /// The end of a list.
    pub struct End(());
    /// `T`, by value.
    pub struct Value<T>(PhantomData<T>);
    /// `global T*`.
    pub struct Pointer<T>(PhantomData<T>);
    /// `global const T*` or `constant T*`.
    pub struct ConstPointer<T>(PhantomData<T>);
    /// `local T*`.
    pub struct LocalPointer<T>(PhantomData<T>);
    /// What a `void*` points to.
    pub struct Void(());
    /// `sampler_t`.
    pub struct Sampler(());
    /// An image of the shape `S`, with the access `A`.
    pub struct Image<S, A>(PhantomData<(S, A)>);
}

/// A kernel whose parameters are the list `P`.
///
/// # Safety
///
/// `P` describes the kernel that it dereferences to, which may be launched from safe code.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not fit this interface",
    label = "expected a kernel that has the interface's parameters first",
    note = "in a `strict` module, a kernel that is unsafe to launch goes in as `&unsafe {{ kernel.trusted() }}`"
)]
pub unsafe trait Takes<P>: Deref<Target = Kernel> {}

/// A kernel of a `strict` module that the user has vouched for.
pub struct Trusted<P>(Kernel, PhantomData<P>);

impl<P> Trusted<P> {
    /// # Safety
    ///
    /// That of implementing [`Takes<P>`] for `kernel`.
    pub unsafe fn new(kernel: &Kernel) -> Self {
        Self(kernel.clone(), PhantomData)
    }
}

impl<P> Deref for Trusted<P> {
    type Target = Kernel;

    fn deref(&self) -> &Kernel {
        &self.0
    }
}

// SAFETY: the caller of `new` promised it.
unsafe impl<P> Takes<P> for Trusted<P> {}

/// Whatever can be passed to a kernel.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be passed to a kernel",
    label = "expected a `ClType`, `&Buffer<T>`, `Local<T>`, or a reference to an image or a sampler"
)]
pub trait Argument {
    /// It, with its type erased.
    fn arg(&self) -> Arg<'_>;
}

/// An argument for the parameter `P`.
///
/// # Safety
///
/// A generated `launch` would accept it for that parameter.
#[diagnostic::on_unimplemented(
    message = "this argument does not fit the kernel's parameter",
    label = "the argument is `{Self}`, and the kernel declares `{P}`"
)]
pub unsafe trait Fits<P>: Argument {}

/// Says how an argument is passed, and then each parameter that it fits, with that case's type parameters.
macro_rules! argument {
    ([$($generics:tt)*] $ty:ty, |$this:ident| $arg:expr; $([$($each:tt)*] $fitting:ty => $param:ty;)*) => {
        impl<$($generics)*> Argument for $ty {
            fn arg(&self) -> Arg<'_> {
                let $this = self;
                $arg
            }
        }
        $(
            // SAFETY: the cases are the rows of the table in docs/attribute.md, which `launch` follows too.
            #[diagnostic::do_not_recommend]
            unsafe impl<$($each)*> Fits<$param> for $fitting {}
        )*
    };
}

argument!([T: ClType] T, |value| Arg::value(value);
    [T: ClType] T => Value<T>;
);
argument!([T: ClType, A: Access] &Buffer<T, A>, |buffer| Arg::buffer(buffer);
    [T: ClType, A: Writable] &Buffer<T, A> => Pointer<T>;
    [T: ClType, A: Writable] &Buffer<T, A> => Pointer<Void>;
    [T: ClType, A: Readable] &Buffer<T, A> => ConstPointer<T>;
    [T: ClType, A: Readable] &Buffer<T, A> => ConstPointer<Void>;
);
argument!([T: ClType] Local<T>, |local| Arg::local(*local);
    [T: ClType] Local<T> => LocalPointer<T>;
    [T: ClType] Local<T> => LocalPointer<Void>;
);
argument!([] &Sampler, |sampler| Arg::sampler(sampler);
    [] &Sampler => param::Sampler;
);
argument!([S: Shape, P: Pixel, A: Access] &crate::Image<S, P, A>, |image| Arg::image(image);
    [S: Shape, P: Pixel, A: Readable] &crate::Image<S, P, A> => Image<S, ReadOnly>;
    [S: Shape, P: Pixel, A: Writable] &crate::Image<S, P, A> => Image<S, WriteOnly>;
    [S: Shape, P: Pixel] &crate::Image<S, P, ReadWrite> => Image<S, ReadWrite>;
);

/// A tuple with an argument for each parameter of the list `P`.
///
/// # Safety
///
/// `store` stores exactly one fitting argument for each.
#[diagnostic::on_unimplemented(
    message = "the kernel's further parameters need a tuple with one argument for each",
    label = "this is `{Self}`",
    note = "after the interface's parameters, the kernel declares `{P}`",
    note = "a tuple of one is written `(a,)`, and the longest has 32"
)]
pub unsafe trait Arguments<P> {
    /// Stores them as the last arguments of a launch of `kernel`.
    ///
    /// # Safety
    ///
    /// The kernel's parameters end with `P`.
    unsafe fn store(&self, kernel: &Kernel) -> Launch;
}

macro_rules! list {
    () => { End };
    ($first:ident $($rest:ident)*) => { Then<$first, list!($($rest)*)> };
}

/// Implements `Arguments` for the tuple of these types, and for each shorter one.
macro_rules! tuples {
    ($($A:ident $P:ident)*) => {
        // SAFETY: the tuple and the list are built from the same pairs.
        unsafe impl<$($A: Fits<$P>, $P),*> Arguments<list!($($P)*)> for ($($A,)*) {
            #[allow(non_snake_case)]
            unsafe fn store(&self, kernel: &Kernel) -> Launch {
                let ($($A,)*) = self;
                // SAFETY: each argument fits its parameter, and the caller says that those are the kernel's last.
                unsafe { Launch::new(kernel, 0_usize, &[$($A.arg()),*]) }
            }
        }

        tuples!(@shorter $($A $P)*);
    };
    (@shorter) => {};
    (@shorter $A:ident $P:ident $($rest:ident)*) => { tuples!($($rest)*); };
}

tuples! {
    A1 P1 A2 P2 A3 P3 A4 P4 A5 P5 A6 P6 A7 P7 A8 P8 A9 P9 A10 P10 A11 P11 A12 P12 A13 P13 A14 P14 A15 P15 A16 P16
    A17 P17 A18 P18 A19 P19 A20 P20 A21 P21 A22 P22 A23 P23 A24 P24 A25 P25 A26 P26 A27 P27 A28 P28 A29 P29
    A30 P30 A31 P31 A32 P32
}
