//! The functions that a file defines, and those that it calls without defining them.

use crate::parse::{Function, Meaning, Scope};
use crate::symbols::{self as sym, Symbols};
use crate::token::Token;

pub(crate) fn defined(functions: &[Function], symbols: &Symbols) -> Vec<String> {
    let names = functions.iter().map(|function| symbols.text(function.name));
    names.map(String::from).collect()
}

/// Each name once. Built-in functions are among them.
pub(crate) fn undefined(
    functions: &[Function],
    tokens: &[Token],
    scope: &Scope,
    symbols: &Symbols,
) -> Vec<String> {
    let mut names = vec![];
    let mut is_seen = vec![false; symbols.len()];
    for function in functions {
        // An iterator would be several times slower here in an unoptimised build.
        let mut rest = &tokens[function.body.clone()];
        while let [name, after @ ..] = rest {
            rest = after;
            let is_call = matches!(after, [next, ..] if next.sym == sym::LPAREN);
            if !is_call || !name.is_identifier() || is_seen[name.sym as usize] {
                continue;
            }
            is_seen[name.sym as usize] = true;
            if let Meaning::None = scope.meaning(name.sym) {
                names.push(symbols.text(name.sym).to_owned());
            }
        }
    }
    names
}
