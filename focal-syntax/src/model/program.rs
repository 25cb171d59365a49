//! A whole file: its kernels, types and constants, and its source for the device.

use std::path::PathBuf;
use std::sync::Arc;

use super::functions::Lookup;
use super::guards::Guards;
use super::kernel::Kernel;
use super::readable::readable;
use super::types::{Enum, Record, Scalar};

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
        /// The macros that expand to a number at the end of the file. They include those of the
        /// `define` option, but no predefined ones.
        constants: Vec<Constant> => [Constant],
        /// What the device compiles: the generic types, the preludes, the file with its includes
        /// embedded, and then assertions about the signatures.
        source: String => str,
        /// Where each part of `source` came from, in ascending order.
        lines: Vec<LineSpan> => [LineSpan],
        /// The guards of each kernel, if the options ask for them.
        #[doc(hidden)]
        guards: Vec<Guards> => [Guards],
        /// The names of the functions that it defines.
        #[doc(hidden)]
        functions: Vec<String> => [String],
        /// The names of the functions that it calls but doesn't define, with the built-in ones.
        #[doc(hidden)]
        undefined_calls: Vec<String> => [String],
        /// What it has under the name of each function that the options ask for.
        #[doc(hidden)]
        lookups: Vec<Lookup> => [Lookup],
    }
}

readable! {
    /// Where a part of the device source came from.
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
