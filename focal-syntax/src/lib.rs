//! Reads OpenCL C into a model of its kernels, types and constants, and writes the source for the
//! device.
//!
//! Data flows one way: from bytes to tokens, preprocessed tokens, declarations and a [`Program`].

#![forbid(unsafe_code)]

mod analysis;
mod bind;
#[doc(hidden)]
pub mod bounds;
mod built_in_functions;
mod calls;
mod comments;
mod device_asserts;
mod diagnostic;
mod embed;
mod extract;
mod guard;
mod integer;
#[doc(hidden)]
pub mod late;
mod lex;
mod limits;
mod macro_values;
mod memo;
mod model;
mod options;
mod own_generics;
mod parse;
mod preprocess;
mod read;
mod source;
mod symbols;
mod token;
mod wrappers;

use std::path::Path;

#[doc(hidden)]
pub use device_asserts::reach::{CHECK_PREFIX, checks_of_kernel};
pub use diagnostic::{Diagnostic, Errors};
pub use model::*;
pub use options::{Options, Std, split_define};
#[doc(hidden)]
pub use read::Reader;

/// Reads the file at `path`, and all that it includes.
pub fn read_file(path: &Path, options: &Options) -> Result<Program, Errors> {
    Reader::new(options).read_file(path)
}

/// Reads `text` as if it were the file at `path`, which need not exist. The path gives the name
/// that messages show, and the folder where quoted includes are looked for first.
pub fn read_text(path: &Path, text: &str, options: &Options) -> Result<Program, Errors> {
    Reader::new(options).read(read::Main::Text(path, text))
}
