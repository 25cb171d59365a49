//! The types with which rustc checks a kernel, and each launch of it, against an interface.
//!
//! The code that `#[cl_interface]` generates has no `unsafe`, because users can reach its private
//! fields and can change what its names mean. All the checks that safety needs are in this file.
//!
//! A list of a kernel's parameters is `(First, (Second, ()))`. rustc shows these types to users, so
//! the common ones are plain:
//!
//! | Parameter | Type |
//! |---|---|
//! | `T` by value | `T` |
//! | `global T*`; `global const T*` or `constant T*` | `*mut T`; `*const T` |
//! | `local T*` | `Local<T>` |
//! | `void`, as a pointee | `c_void` |
//! | `sampler_t`; an image | `Sampler`; `ImageParam<Shape, Access>` |
//!
//! A list of an interface's arguments grows at its end, so it is `(((), First), Second)`. No trait
//! recurses over a list, because a long list would pass rustc's recursion limit.
//!
//! The traits are `unsafe` because a launch passes the driver whatever they accept.

use std::ffi::c_void;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use super::launch::Launch;
use crate::api::{Buffer, Event, Image, Kernel, Queue, Sampler};
use crate::base::access::{Access, ReadOnly, ReadWrite, Readable, Writable, WriteOnly};
use crate::base::error::Result;
use crate::base::local::Local;
use crate::base::pixel::Pixel;
use crate::base::range::{Range, WorkSize};
use crate::base::shape::Shape;
use crate::base::types::cl_type::ClType;
use crate::command::Arg;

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
    note = "in a `strict` module, a kernel that is unsafe to launch goes in as \
            `&unsafe {{ kernel.trusted() }}`"
)]
pub unsafe trait Takes<P: ?Sized>: Deref<Target = Kernel> {}

/// A kernel of a `strict` module that the user has vouched for.
pub struct Trusted<P: ?Sized>(Kernel, PhantomData<P>);

impl<P: ?Sized> Trusted<P> {
    /// # Safety
    ///
    /// `P` describes `kernel`, which may be launched from safe code.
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

/// A type that can be passed to a kernel.
///
/// # Safety
///
/// `arg` returns an argument of the kind and the type that `Self` stands for.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be passed to a kernel",
    label = "expected a `ClType`, `&Buffer<T>`, `Local<T>`, or a reference to an image or a sampler"
)]
pub unsafe trait Argument {
    /// The argument, without its type.
    fn arg(&self) -> Arg<'_>;

    /// The argument, for an [`ArgumentList`].
    fn typed(&self) -> TypedArg<'_, Self> {
        TypedArg(self.arg(), PhantomData)
    }
}

/// An [`Arg`] that was made from an `A`.
pub struct TypedArg<'a, A: ?Sized>(Arg<'a>, PhantomData<&'a A>);

/// An argument for the parameter `P`.
///
/// # Safety
///
/// A generated `launch` would accept it for that parameter.
pub unsafe trait Fits<P>: Argument {}

/// A parameter that the argument `A` fits.
///
/// This is [`Fits`] with its two types exchanged, so that it can be a supertrait of the generated
/// traits that give each parameter its own error message.
///
/// # Safety
///
/// `A` implements `Fits<Self>`.
pub unsafe trait Accepts<A> {}

// SAFETY: the bound says so.
unsafe impl<P, A: Fits<P>> Accepts<A> for P {}

/// Implements `Argument` for a type, and then `Fits` for each parameter that the type fits.
/// The square brackets hold the type parameters of each implementation.
macro_rules! argument {
    (
        [$($generics:tt)*] $ty:ty, |$this:ident| $arg:expr;
        $([$($each:tt)*] $fitting:ty => $param:ty;)*
    ) => {
        // SAFETY: each type goes to the constructor of `Arg` that is meant for it.
        #[diagnostic::do_not_recommend]
        unsafe impl<$($generics)*> Argument for $ty {
            fn arg(&self) -> Arg<'_> {
                let $this = self;
                $arg
            }
        }
        $(
            // SAFETY: a generated `launch` accepts the same cases, which docs/attribute.md lists.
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
    /// The other parameters. Proving that a long list is `Sized` would pass the recursion limit.
    type Rest: ?Sized;
}

// SAFETY: the list is this pair.
#[diagnostic::do_not_recommend]
unsafe impl<K, First, Rest: ?Sized> NotEmpty<K> for (First, Rest) {
    type First = First;
    type Rest = Rest;
}

/// A list of parameters that is short enough to be written as a tuple.
///
/// # Safety
///
/// `Tuple` has the same parameters in the same order.
#[diagnostic::on_unimplemented(
    message = "the kernel has more than 32 parameters after those of the interface"
)]
pub unsafe trait Short {
    /// The parameters as a flat tuple.
    type Tuple;
}

/// A tuple of the kernel `K`'s last parameters. The tuple `A` has an argument for each of them.
///
/// # Safety
///
/// `store` stores exactly one fitting argument for each.
#[diagnostic::on_unimplemented(
    message = "these arguments don't fit the parameters that `{K}` has after those of the \
               interface",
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

/// Implements `Short` and `Further` for these pairs of an argument and a parameter, and then for
/// each shorter list of them.
macro_rules! tuples {
    ($($A:ident $P:ident)*) => {
        // SAFETY: the list and the tuple are built from the same parameters.
        #[diagnostic::do_not_recommend]
        unsafe impl<$($P),*> Short for list!($($P)*) {
            type Tuple = ($($P,)*);
        }

        // SAFETY: both tuples are built from the same pairs.
        #[diagnostic::do_not_recommend]
        unsafe impl<K, $($A: Fits<$P>, $P),*> Further<K, ($($A,)*)> for ($($P,)*) {
            #[allow(non_snake_case)]
            unsafe fn store(kernel: &Kernel, ($($A,)*): ($($A,)*)) -> Launch {
                // SAFETY: each argument fits its parameter, and the caller promises that those
                // are the kernel's last parameters.
                unsafe { Launch::new(kernel, 0_usize, &[$($A.arg()),*]) }
            }
        }

        tuples!(@shorter $($A $P)*);
    };
    (@shorter) => {};
    (@shorter $A:ident $P:ident $($rest:ident)*) => { tuples!($($rest)*); };
}

tuples! {
    A1 P1 A2 P2 A3 P3 A4 P4 A5 P5 A6 P6 A7 P7 A8 P8
    A9 P9 A10 P10 A11 P11 A12 P12 A13 P13 A14 P14 A15 P15 A16 P16
    A17 P17 A18 P18 A19 P19 A20 P20 A21 P21 A22 P22 A23 P23 A24 P24
    A25 P25 A26 P26 A27 P27 A28 P28 A29 P29 A30 P30 A31 P31 A32 P32
}

/// A check of the kernel `K` against an interface, one parameter at a time.
///
/// The arguments `Leading` fit the parameters checked so far, and `Rest` lists the others.
pub struct Matching<'a, K, Leading, Rest: ?Sized> {
    kernel: &'a Kernel,
    types: PhantomData<(K, Leading, Rest)>,
}

impl<'a, K: Takes<All>, All: ?Sized> Matching<'a, K, (), All> {
    /// Starts before the kernel's first parameter.
    pub fn new(kernel: &'a K) -> Self {
        Self {
            kernel,
            types: PhantomData,
        }
    }
}

impl<'a, K, Leading, Rest: ?Sized> Matching<'a, K, Leading, Rest> {
    /// Checks that an `A` fits the next parameter.
    pub fn parameter<A>(self) -> Matching<'a, K, (Leading, A), Rest::Rest>
    where
        Rest: NotEmpty<K, First: Accepts<A>>,
    {
        Matching {
            kernel: self.kernel,
            types: PhantomData,
        }
    }

    /// Stores a tuple with an argument for each of the remaining parameters.
    pub fn store<Stored>(self, arguments: Stored) -> TypedLaunch<Leading>
    where
        Rest: Short<Tuple: Further<K, Stored>>,
    {
        TypedLaunch {
            // SAFETY: `Rest` is what `parameter` has left of the list that `Takes` vouched for.
            launch: unsafe { Rest::Tuple::store(self.kernel, arguments) },
            leading: PhantomData,
        }
    }
}

/// A launch that has stored its last arguments, and takes the list `Leading` for the first ones.
///
/// It is covariant, so a list with a `&'static Buffer<T>` takes a reference of any lifetime.
pub struct TypedLaunch<Leading> {
    launch: Launch,
    leading: PhantomData<fn() -> Leading>,
}

impl<Leading> TypedLaunch<Leading> {
    /// Enqueues the kernel with the `leading` arguments, and then the stored ones.
    pub fn launch<const CAPACITY: usize>(
        &self,
        queue: &Queue,
        after: &[&Event],
        range: impl WorkSize,
        leading: &ArgumentList<'_, Leading, CAPACITY>,
    ) -> Result<Event> {
        let range = Some(Range::of(range));
        let leading = &leading.args[..leading.len];
        // SAFETY: `leading` has one argument of each type in `Leading`. `Matching` has checked that
        // these types fit the parameters before the stored ones.
        unsafe { self.launch.launch(queue, after, range, leading) }
    }

    /// The kernel.
    pub fn kernel(&self) -> &Kernel {
        self.launch.kernel()
    }
}

impl<Leading> Clone for TypedLaunch<Leading> {
    fn clone(&self) -> Self {
        Self {
            launch: self.launch.clone(),
            leading: PhantomData,
        }
    }
}

impl<Leading> fmt::Debug for TypedLaunch<Leading> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.launch.fmt(f)
    }
}

/// One argument of each type in the list `Types`. They are on the stack, as a launch must not
/// allocate.
pub struct ArgumentList<'a, Types, const CAPACITY: usize> {
    args: [Arg<'a>; CAPACITY],
    len: usize,
    types: PhantomData<fn() -> Types>,
}

impl<const CAPACITY: usize> ArgumentList<'_, (), CAPACITY> {
    /// A list with no arguments.
    #[inline]
    pub fn empty() -> Self {
        Self {
            args: [Arg::value(&0_u8); CAPACITY],
            len: 0,
            types: PhantomData,
        }
    }
}

impl<'a, Types, const CAPACITY: usize> ArgumentList<'a, Types, CAPACITY> {
    /// Adds an argument at the end. It panics if the list is full.
    #[inline]
    pub fn and<A>(mut self, argument: TypedArg<'a, A>) -> ArgumentList<'a, (Types, A), CAPACITY> {
        self.args[self.len] = argument.0;
        ArgumentList {
            args: self.args,
            len: self.len + 1,
            types: PhantomData,
        }
    }
}
