//! Writes one function as C that can stand in front of any other program's text.
//!
//! `roles` tells what each name in the file is used as, and `select` finds the declarations that
//! the function needs. `text` writes their preprocessed tokens, with a prefix on each name at file
//! scope. `wrapper` adds a function that takes the other program's types, and checks their layout.

mod input;
mod pragmas;
mod roles;
mod select;
mod text;
mod wrapper;

pub(crate) use input::Input;
pub(crate) use select::{Index, Selection};
pub(crate) use wrapper::{Signature, Slot};

use crate::embed::Writer;
use crate::options::Extraction;
use crate::parse::{Parsed, Scope};

/// The selected declarations, and then the wrapper.
pub(crate) fn source(
    input: Input,
    scope: &Scope,
    selection: &Selection,
    signature: &Signature,
    extraction: &Extraction,
) -> Parsed<Writer> {
    selection.require_certainty(input)?;
    let mut writer = text::write(input, scope, selection, &extraction.prefix);
    let symbols = &input.sources.symbols;
    wrapper::write(&mut writer, scope, symbols, signature, extraction);
    Ok(writer)
}
