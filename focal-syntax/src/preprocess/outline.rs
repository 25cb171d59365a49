//! How a file's directives are arranged: its guard, its `#pragma once`, and whether its conditionals close.

use super::conditional::tested_for_absence;
use crate::source::File;
use crate::symbols::{self as s, Sym};
use crate::token::Kind;

#[derive(Clone, Copy, Default)]
pub(super) struct Outline {
    /// The macro whose `#ifndef` holds the whole file, and which it defines.
    pub(super) guard: Sym,
    pub(super) has_pragma_once: bool,
    /// Whether a `#pragma once` lies outside any conditional but the guard.
    pub(super) is_always_once: bool,
    pub(super) is_balanced: bool,
}

impl Outline {
    pub(super) fn of(file: &File) -> Self {
        let tokens = &*file.lexed.tokens;
        let mut outline = Self {
            is_balanced: file.lexed.open_comment.is_none(),
            ..Self::default()
        };
        let mut guard = tokens
            .first()
            .filter(|t| t.kind == Kind::Directive)
            .and(tested_for_absence(tokens));
        let (mut depth, mut once_depth, mut is_defined, mut at) = (0, i32::MAX, false, 0);
        while at + 2 < tokens.len() {
            if let Kind::Directive = tokens[at].kind {
                match tokens[at + 1].sym {
                    s::IF | s::IFDEF | s::IFNDEF => depth += 1,
                    s::ENDIF => {
                        depth -= 1;
                        outline.is_balanced &= depth >= 0;
                        guard = guard.filter(|_| depth > 0 || at + 3 == tokens.len());
                    }
                    s::ELSE | s::ELIF..=s::ELIFNDEF => {
                        outline.is_balanced &= depth > 0;
                        guard = guard.filter(|_| depth > 1);
                    }
                    s::DEFINE => is_defined |= depth == 1 && guard == Some(tokens[at + 2].sym),
                    s::PRAGMA if tokens[at + 2].sym == s::ONCE => {
                        once_depth = once_depth.min(depth)
                    }
                    _ => {}
                }
            }
            at += 1;
        }
        outline.guard = guard.filter(|_| is_defined).unwrap_or(0);
        outline.is_balanced &= depth == 0;
        outline.has_pragma_once = once_depth < i32::MAX;
        outline.is_always_once = once_depth <= i32::from(outline.guard != 0);
        outline
    }
}
