//! Hints to the compiler that only some devices see.
//!
//! A kernel may call `__builtin_assume` under `#if __has_builtin(__builtin_assume)`. That call
//! doesn't even evaluate its argument, so the kernel makes the same uses with it and without it.

use std::borrow::Cow;

use crate::preprocess::Output;
use crate::symbols::{self as sym, Sym, Symbols};
use crate::token::{GAP, Token};

/// The file's tokens, without the gaps in which a device can only have hints. They are borrowed if
/// there is no such gap.
pub(super) fn close_gaps<'a>(output: &'a Output, symbols: &Symbols) -> Cow<'a, [Token]> {
    let mut tokens = Cow::Borrowed(&output.tokens[..]);
    let Some(hint) = symbols.find("__builtin_assume") else {
        return tokens;
    };
    let is_macro = output.definitions.iter().any(|found| found.name == hint);
    if is_macro {
        return tokens;
    }
    for skipped in output
        .alternatives
        .chunk_by(|left, right| left.0 == right.0)
    {
        let place = skipped[0].0;
        let Some([before, after]) = tokens.get(place.saturating_sub(1)..=place) else {
            continue;
        };
        // After an `if (…)` or an `else`, a hint would take the place of the next statement.
        let is_between_statements = matches!(before.sym, sym::SEMI | sym::LBRACE | sym::RBRACE);
        let mut statements = skipped.split_inclusive(|(_, token)| token.sym == sym::SEMI);
        if after.flags & GAP != 0
            && is_between_statements
            && statements.all(|statement| is_call_of(hint, statement))
        {
            tokens.to_mut()[place].flags &= !GAP;
        }
    }
    tokens
}

/// Whether `statement` is one call of `function`, and nothing more.
fn is_call_of(function: Sym, statement: &[(usize, Token)]) -> bool {
    let [(_, name), list @ .., (_, end)] = statement else {
        return false;
    };
    let mut open_parentheses = 0_isize;
    let close_at = list.iter().position(|(_, token)| {
        match token.sym {
            sym::LPAREN => open_parentheses += 1,
            sym::RPAREN => open_parentheses -= 1,
            _ => {}
        }
        open_parentheses == 0
    });
    let is_one_list = close_at.is_some_and(|at| at > 0 && at + 1 == list.len());
    name.sym == function && is_one_list && end.sym == sym::SEMI
}
