//! How rustc checks a kernel against an interface: a kernel's parameters as types, and what fits each.
//!
//! A list of parameters is `(First, (Second, ()))`. rustc shows these types to users, so the common ones are plain:
//!
//! | Parameter | Type |
//! |---|---|
//! | `T` by value | `T` |
//! | `global T*`; `global const T*` or `constant T*` | `*mut T`; `*const T` |
//! | `local T*` | `Local<T>` |
//! | `void`, as a pointee | `c_void` |
//! | `sampler_t`; an image | `Sampler`; `ImageParam<Shape, Access>` |
//!
//! The traits are `unsafe` because a launch passes the driver whatever they accept.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::Deref;

use crate::__private::{Arg, Launch};
use crate::shape::Shape;
use crate::{
    Access, Buffer, ClType, Image, Kernel, Local, Pixel, ReadOnly, ReadWrite, Readable, Sampler,
    Writable, WriteOnly,
};

/// An image parameter of the shape `S`, with the access `A`.
pub struct ImageParam<S, A>(PhantomData<(S, A)>);

/// A kernel whose parameters are the list `P`.
///
/// # Safety
///
/// `P` describes the kernel that it dereferences to, which may be launched from safe code.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a kernel that is safe to launch",
    label = "expected a kernel of a `#[cl_kernels]` module",
    note = "in a `strict` module, a kernel that is unsafe to launch goes in as `&unsafe {{ kernel.trusted() }}`"
)]
pub unsafe trait Takes<P: ?Sized>: Deref<Target = Kernel> {}

/// A kernel of a `strict` module that the user has vouched for.
pub struct Trusted<P: ?Sized>(Kernel, PhantomData<P>);

impl<P: ?Sized> Trusted<P> {
    /// # Safety
    ///
    /// That of implementing [`Takes<P>`] for `kernel`.
    pub unsafe fn new(kernel: &Kernel) -> Self {
        Self(kernel.clone(), PhantomData)
    }
}

impl<P: ?Sized> Deref for Trusted<P> {
    type Target = Kernel;

    fn deref(&self) -> &Kernel {
        &self.0
    }
}

// SAFETY: the caller of `new` promised it.
unsafe impl<P: ?Sized> Takes<P> for Trusted<P> {}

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
pub unsafe trait Fits<P>: Argument {}

/// Says how an argument is passed, and then each parameter that it fits, with that case's type parameters.
macro_rules! argument {
    ([$($generics:tt)*] $ty:ty, |$this:ident| $arg:expr; $([$($each:tt)*] $fitting:ty => $param:ty;)*) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Argument for $ty {
            fn arg(&self) -> Arg<'_> {
                let $this = self;
                $arg
            }
        }
        $(
            // SAFETY: the cases are the rows of the table in docs/attribute.md, which `launch` follows too.
            unsafe impl<$($each)*> Fits<$param> for $fitting {}
        )*
    };
}

argument!([T: ClType] T, |value| Arg::value(value);
    [T: ClType] T => T;
);
argument!([T: ClType, A: Access] &Buffer<T, A>, |buffer| Arg::buffer(buffer);
    [T: ClType, A: Writable] &Buffer<T, A> => *mut T;
    [T: ClType, A: Writable] &Buffer<T, A> => *mut c_void;
    [T: ClType, A: Readable] &Buffer<T, A> => *const T;
    [T: ClType, A: Readable] &Buffer<T, A> => *const c_void;
);
argument!([T: ClType] Local<T>, |local| Arg::local(*local);
    [T: ClType] Local<T> => Local<T>;
    [T: ClType] Local<T> => Local<c_void>;
);
argument!([] &Sampler, |sampler| Arg::sampler(sampler);
    [] &Sampler => Sampler;
);
argument!([S: Shape, P: Pixel, A: Access] &Image<S, P, A>, |image| Arg::image(image);
    [S: Shape, P: Pixel, A: Readable] &Image<S, P, A> => ImageParam<S, ReadOnly>;
    [S: Shape, P: Pixel, A: Writable] &Image<S, P, A> => ImageParam<S, WriteOnly>;
    [S: Shape, P: Pixel] &Image<S, P, ReadWrite> => ImageParam<S, ReadWrite>;
);

/// A list of the kernel `K`'s parameters that is not empty.
///
/// # Safety
///
/// The list is `(First, Rest)`.
#[diagnostic::on_unimplemented(
    message = "`{K}` has fewer parameters than the interface",
    label = "expected a kernel that has the interface's parameters first"
)]
pub unsafe trait NotEmpty<K> {
    /// The first parameter.
    type First;
    /// The list of the others. To prove a long one `Sized` would pass rustc's recursion limit.
    type Rest: ?Sized;
}

// SAFETY: it is.
#[diagnostic::do_not_recommend]
unsafe impl<K, First, Rest: ?Sized> NotEmpty<K> for (First, Rest) {
    type First = First;
    type Rest = Rest;
}

/// A list of parameters that is short enough to be written as a tuple.
#[diagnostic::on_unimplemented(
    message = "the kernel has more than 32 parameters after those of the interface"
)]
pub trait Short {
    /// The same parameters, side by side.
    type Tuple;
}

/// A tuple of the kernel `K`'s last parameters, which the tuple `A` has an argument for each of.
///
/// # Safety
///
/// `store` stores exactly one fitting argument for each.
#[diagnostic::on_unimplemented(
    message = "these arguments don't fit the parameters that `{K}` has after those of the interface",
    label = "the kernel declares `{Self}`, and the arguments are `{A}`",
    note = "pass a tuple with one argument for each, such as `()`, `(2.0,)` or `(2.0, &buffer)`"
)]
pub unsafe trait Further<K, A> {
    /// Stores `arguments` as the last ones of a launch of `kernel`.
    ///
    /// # Safety
    ///
    /// The kernel's parameters end with these.
    unsafe fn store(kernel: &Kernel, arguments: A) -> Launch;
}

macro_rules! list {
    () => { () };
    ($first:ident $($rest:ident)*) => { ($first, list!($($rest)*)) };
}

/// Implements `Short` and `Further` for these pairs of an argument and a parameter, and for each fewer.
macro_rules! tuples {
    ($($A:ident $P:ident)*) => {
        #[diagnostic::do_not_recommend]
        impl<$($P),*> Short for list!($($P)*) {
            type Tuple = ($($P,)*);
        }

        // SAFETY: both tuples are built from the same pairs.
        #[diagnostic::do_not_recommend]
        unsafe impl<K, $($A: Fits<$P>, $P),*> Further<K, ($($A,)*)> for ($($P,)*) {
            #[allow(non_snake_case)]
            unsafe fn store(kernel: &Kernel, ($($A,)*): ($($A,)*)) -> Launch {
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
