//! What a file defines, as the macro and the runtime see it.

/// Declares a struct with private fields and a getter for each. `=> T` makes the getter lend a `T`.
macro_rules! readable {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $field:ident: $ty:ty $(=> $lent:ty)?,)* }) => {
        $(#[$meta])*
        pub struct $name {
            $(pub(crate) $field: $ty,)*
        }

        impl $name {
            $(readable!(@getter $(#[$doc])* $field: $ty $(=> $lent)?);)*
        }
    };
    (@getter $(#[$doc:meta])* $field:ident: $ty:ty => $lent:ty) => {
        $(#[$doc])*
        pub fn $field(&self) -> &$lent {
            &self.$field
        }
    };
    (@getter $(#[$doc:meta])* $field:ident: $ty:ty) => {
        $(#[$doc])*
        pub fn $field(&self) -> $ty {
            self.$field
        }
    };
}

mod kernel;
mod types;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use kernel::*;
pub use types::*;

readable! {
    /// One file, read with one set of options.
    #[derive(Clone, Debug)]
    Program {
        /// Its path as messages show it.
        file: String => str,
        /// The absolute path of each file that was read or embedded, once.
        files: Vec<PathBuf> => [PathBuf],
        /// The kernels that it defines, in the order of the source.
        kernels: Vec<Kernel> => [Kernel],
        /// Each struct and union at file scope that has a known layout, after those that it holds.
        records: Vec<Arc<Record>> => [Arc<Record>],
        /// Each enum at file scope whose values are known, named or not.
        enums: Vec<Arc<Enum>> => [Arc<Enum>],
        /// The macros, as they stand at the file's end, that expand to a number. Those of the `define` option
        /// are among them, and predefined ones are not.
        constants: Vec<Constant> => [Constant],
        /// What the device compiles: generic types, preludes, the file with its includes embedded, then checks.
        source: String => str,
        /// Where each stretch of `source` came from, in ascending order.
        lines: Vec<LineSpan> => [LineSpan],
    }
}

readable! {
    /// Where a stretch of the device source came from.
    #[derive(Clone, Debug, PartialEq, Eq)]
    LineSpan {
        /// Its first line in the device source, from 1.
        start: u32,
        /// The path as messages show it, or a name such as ``<check of kernel `saxpy`>``.
        file: String => str,
        /// The line of `file` at `start`, from 1.
        line: u32,
        /// The position in bytes of its `#line` directive in the device source.
        #[doc(hidden)]
        offset: usize,
    }
}

readable! {
    /// A place in a file. It prints as `file:line:column`.
    #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    Place {
        /// The path as messages show it.
        file: String => str,
        /// The absolute path, with links resolved: the same for a header however it is reached.
        path: PathBuf => Path,
        /// The line, from 1.
        line: u32,
        /// The column in characters, from 1.
        column: u32,
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

readable! {
    /// A `#define` that expands to a number.
    #[derive(Clone, Debug, PartialEq)]
    Constant {
        /// The macro's name.
        name: String => str,
        /// The comment above it or beside it, without comment marks. It may be empty.
        doc: String => str,
        /// Its type in OpenCL C: an integer type, `float` or `double`.
        scalar: Scalar,
        /// Its value, which `scalar` holds exactly.
        value: Number,
    }
}

/// The value of a [`Constant`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Number {
    /// An integer of any type.
    Int(i128),
    /// A `float` or `double`. It may be infinite or NaN.
    Float(f64),
}
