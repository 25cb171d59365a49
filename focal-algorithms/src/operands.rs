//! The arguments of `assign`: each is a buffer, one value for all elements, or the positions.

use std::fmt::Write;

use focal_runtime::{Access, Buffer, BuildOptions, ClType, ReadOnly, Readable, Result};

use crate::call::{Call, check_len};
use crate::number::{Index, check_positions_fit};
use crate::place::{Place, is_shifted};

pub(crate) const MOST_OPERANDS: usize = 8;

/// A tuple of 1 to 8 arguments for a function whose parameters are the tuple `Parameters`. Only this
/// crate implements it.
///
/// The argument for a parameter `T` is a `T`, a reference to a buffer of them that can be read, or
/// [`Positions`].
#[diagnostic::on_unimplemented(
    message = "the arguments `{Self}` don't fit the function's parameters `{Parameters}`",
    label = "expected a tuple with one argument for each parameter",
    note = "a tuple of one is written `(&x,)`, and there may be at most 8"
)]
pub trait Operands<Parameters>: Listed<Parameters> {}

/// Nothing outside the crate can name it, which seals `Operands`.
#[diagnostic::on_unimplemented(
    message = "the arguments `{Self}` don't fit the function's parameters `{Parameters}`"
)]
pub trait Listed<Parameters> {
    #[doc(hidden)]
    fn add_all(&self, list: &mut List<'_, impl Access>) -> Result<()>;
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is no argument for a parameter of type `{T}`",
    label = "expected `{T}`, or `&Buffer<{T}>`"
)]
pub trait Operand<T> {
    fn add_to(&self, list: &mut List<'_, impl Access>) -> Result<()>;
}

#[diagnostic::do_not_recommend]
impl<T: ClType> Operand<T> for T {
    fn add_to(&self, list: &mut List<'_, impl Access>) -> Result<()> {
        let operand = list.inputs.len();
        let _ = write!(list.members, "Operand{operand} value{operand}; ");
        let start = list.values.len().next_multiple_of(align_of::<T>());
        list.values.resize(start, 0);
        list.values.extend_from_slice(bytemuck::bytes_of(self));
        list.add::<T>("VALUE", Place::nowhere(list.call.context()));
        Ok(())
    }
}

#[diagnostic::do_not_recommend]
impl<T: ClType, A: Readable> Operand<T> for &Buffer<T, A> {
    fn add_to(&self, list: &mut List<'_, impl Access>) -> Result<()> {
        let operand = list.inputs.len();
        check_len(list.len, format_args!("arguments.{operand}"), self.len())?;
        let input = if is_shifted(self, &list.out) {
            Place::reading(&self.duplicate(list.call.q)?)
        } else {
            Place::reading(self)
        };
        list.add::<T>("ELEMENT", input);
        Ok(())
    }
}

/// An argument of [`assign`](crate::Assign::assign) that is each element's own position, from 0.
///
/// Its parameter may be of any [`Index`] type that holds the last position.
#[derive(Clone, Copy, Debug)]
pub struct Positions;

#[diagnostic::do_not_recommend]
impl<I: Index> Operand<I> for Positions {
    fn add_to(&self, list: &mut List<'_, impl Access>) -> Result<()> {
        check_positions_fit::<I>(list.len.saturating_sub(1))?;
        list.add::<I>("POSITION", Place::nowhere(list.call.context()));
        Ok(())
    }
}

macro_rules! tuples {
    ($($Argument:ident $Parameter:ident)*) => {
        impl<$($Argument: Operand<$Parameter>, $Parameter),*> Operands<($($Parameter,)*)>
            for ($($Argument,)*) {}

        impl<$($Argument: Operand<$Parameter>, $Parameter),*> Listed<($($Parameter,)*)>
            for ($($Argument,)*)
        {
            #[allow(non_snake_case)]
            fn add_all(&self, list: &mut List<'_, impl Access>) -> Result<()> {
                let ($($Argument,)*) = self;
                $($Argument.add_to(list)?;)*
                Ok(())
            }
        }
    };
}

tuples!(A1 P1);
tuples!(A1 P1 A2 P2);
tuples!(A1 P1 A2 P2 A3 P3);
tuples!(A1 P1 A2 P2 A3 P3 A4 P4);
tuples!(A1 P1 A2 P2 A3 P3 A4 P4 A5 P5);
tuples!(A1 P1 A2 P2 A3 P3 A4 P4 A5 P5 A6 P6);
tuples!(A1 P1 A2 P2 A3 P3 A4 P4 A5 P5 A6 P6 A7 P7);
tuples!(A1 P1 A2 P2 A3 P3 A4 P4 A5 P5 A6 P6 A7 P7 A8 P8);

/// The operands so far, in the form that kernels/assign.cl takes.
pub struct List<'a, A> {
    call: &'a Call<'a>,
    len: usize,
    /// The bytes that the call writes.
    out: Buffer<u8, A>,
    /// One for each operand. It is null unless that is a buffer.
    pub(crate) inputs: Vec<Place<ReadOnly>>,
    /// The values, laid out as a C struct of `members`.
    pub(crate) values: Vec<u8>,
    members: String,
    arguments: Vec<String>,
    options: BuildOptions,
}

impl<'a, A: Access> List<'a, A> {
    pub(crate) fn new(call: &'a Call<'a>, out: &Buffer<impl ClType, A>) -> Result<Self> {
        Ok(Self {
            call,
            len: out.len(),
            out: out.cast()?,
            inputs: Vec::with_capacity(MOST_OPERANDS),
            values: Vec::new(),
            members: String::new(),
            arguments: Vec::new(),
            options: BuildOptions::new(),
        })
    }

    fn add<T: ClType>(&mut self, form: &str, input: Place<ReadOnly>) {
        let operand = self.inputs.len();
        let options = std::mem::take(&mut self.options);
        self.options = options.declare_type::<T>(format!("Operand{operand}"));
        self.arguments.push(format!("{form}({operand})"));
        self.inputs.push(input);
    }

    pub(crate) fn take_options(&mut self) -> BuildOptions {
        std::mem::take(&mut self.options)
            .define("FOCAL_VALUES", &self.members)
            .define("FOCAL_ARGUMENTS", self.arguments.join(", "))
    }
}
