//! Reads OpenCL C into a model of its kernels, types and constants, and writes the source for the device.
//!
//! Data flows one way: bytes, tokens, preprocessed tokens, declarations, [`Program`].

#![forbid(unsafe_code)]
#![allow(dead_code)]

mod diagnostic;
mod model;
mod options;

use std::path::Path;

pub use diagnostic::{Diagnostic, Errors};
pub use model::*;
pub use options::{Options, Std, split_define};

/// Reads the file at `path`, and all that it includes.
pub fn read_file(path: &Path, options: &Options) -> Result<Program, Errors> {
    read_text(path, "", options)
}

/// Reads `text` as if it were the file at `path`, which need not exist: it gives the name that messages
/// show, and the folder where quoted includes are looked for first.
pub fn read_text(path: &Path, _text: &str, _options: &Options) -> Result<Program, Errors> {
    let message = format!("{} can't be read yet", path.display());
    Err(Errors {
        diagnostics: vec![Diagnostic { message, place: None, excerpt: String::new() }],
        files: vec![],
    })
}
