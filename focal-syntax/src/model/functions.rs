//! The plain functions that a host binds, so that other programs' kernels can call them.

use super::place::Place;
use super::readable::readable;
use super::types::Type;

const PREFIX_START: &str = "focal_f";

/// What the names of a program's function `number` get in front.
pub fn prefix(number: usize) -> String {
    format!("{PREFIX_START}{number}_")
}

/// A message with each name as the user wrote it, without any [`prefix`].
pub fn without_prefixes(message: &str) -> String {
    let mut parts = message.split(PREFIX_START);
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once('_') {
            Some((number, rest)) if number.parse::<usize>().is_ok() => plain += rest,
            _ => plain.extend([PREFIX_START, part]),
        }
    }
    plain
}

/// What a file has under the name of a function that is asked for.
#[derive(Clone, Debug)]
pub enum Lookup {
    /// Nothing.
    Missing,
    /// A kernel.
    Kernel(Place),
    /// A prototype, but no definition.
    Prototype(Place),
    /// A function that can't be bound. The text says why and where.
    Refused(String),
    /// A function that can be bound.
    Bound(Box<Callable>),
}

readable! {
    /// A function that takes and returns plain data.
    #[derive(Clone, Debug)]
    Callable {
        /// Its name.
        name: String => str,
        /// The comment above it, without comment marks. It may be empty.
        doc: String => str,
        /// Where its name is.
        place: Place => Place,
        /// Its signature, with the type names that the source uses.
        written: String => str,
        /// Its parameters' and result's types, down to each field's name, type and offset.
        layout: String => str,
        /// The type of each parameter. For a `const T*` it is `T`.
        parameters: Vec<Type> => [Type],
        /// The type of its result.
        result: Type => Type,
        /// The names of the host's types that it needs.
        host_types: Vec<String> => [String],
        /// A digest of its tokens, and of those of every declaration that it needs.
        fingerprint: u128,
    }
}
