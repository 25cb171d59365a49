//! How a file's directives are arranged: its guard, its `#pragma once`, and whether its
//! conditionals are closed.

use crate::source::File;
use crate::symbols::{self as sym, Sym};
use crate::token::{Kind, Token};

#[derive(Clone, Copy)]
pub(super) struct Outline {
    /// The macro whose `#ifndef` holds the whole file, and which the file defines.
    pub(super) guard: Sym,
    pub(super) has_pragma_once: bool,
    /// Whether a `#pragma once` lies outside every conditional but the guard.
    pub(super) is_always_once: bool,
    /// Whether its conditionals and comments are all closed within it.
    pub(super) is_balanced: bool,
}

impl Outline {
    pub(super) fn of(file: &File) -> Self {
        let tokens = &*file.lexed.tokens;
        let mut guard = match tokens.first() {
            Some(first) if first.kind == Kind::Directive => tested_for_absence(tokens),
            _ => None,
        };
        let mut is_guard_defined = false;
        let mut is_balanced = file.lexed.open_comment.is_none();
        let mut depth = 0;
        // The depth of the outermost `#pragma once`.
        let mut once_depth: Option<i32> = None;
        let mut at = 0;
        while at + 2 < tokens.len() {
            if let Kind::Directive = tokens[at].kind {
                let operand = tokens[at + 2].sym;
                match tokens[at + 1].sym {
                    sym::IF | sym::IFDEF | sym::IFNDEF => depth += 1,
                    sym::ENDIF => {
                        depth -= 1;
                        is_balanced &= depth >= 0;
                        let is_last_line = at + 3 == tokens.len();
                        if depth <= 0 && !is_last_line {
                            guard = None;
                        }
                    }
                    sym::ELSE | sym::ELIF..=sym::ELIFNDEF => {
                        is_balanced &= depth > 0;
                        if depth <= 1 {
                            guard = None;
                        }
                    }
                    sym::DEFINE => is_guard_defined |= depth == 1 && guard == Some(operand),
                    sym::PRAGMA if operand == sym::ONCE => {
                        once_depth = Some(once_depth.map_or(depth, |earlier| earlier.min(depth)));
                    }
                    _ => {}
                }
            }
            at += 1;
        }
        let guard = guard.filter(|_| is_guard_defined);
        let guard_depth = if guard.is_some() { 1 } else { 0 };
        Self {
            guard: guard.unwrap_or(sym::NONE),
            has_pragma_once: once_depth.is_some(),
            is_always_once: once_depth.is_some_and(|depth| depth <= guard_depth),
            is_balanced: is_balanced && depth == 0,
        }
    }
}

/// `X`, if `tokens` begin with the directive `#ifndef X` or `#if !defined(X)`.
pub(super) fn tested_for_absence(tokens: &[Token]) -> Option<Sym> {
    use sym::{DEFINED, IF, IFNDEF, LPAREN, NONE, NOT, RPAREN};

    let mut spellings = [NONE; 8];
    for (spelling, token) in spellings.iter_mut().zip(tokens) {
        *spelling = token.sym;
    }
    // The first token is the `#`, and a newline has no spelling.
    match spellings {
        [_, IFNDEF, name, NONE, ..]
        | [_, IF, NOT, DEFINED, name, NONE, ..]
        | [_, IF, NOT, DEFINED, LPAREN, name, RPAREN, NONE] => Some(name),
        _ => None,
    }
}
