//! Tells from the tokens round each name which of C's namespaces it is in.

use crate::symbols::{self as sym, Sym};
use crate::token::{Token, closing};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// The name of a type, a variable, a function or a label, or a use of an enum's constant.
    Ordinary,
    /// An enum's constant, where it is declared.
    Enumerator,
    Tag,
    /// A member, a vector's lanes, an attribute, or no name at all.
    Other,
}

/// What a pair of brackets holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Inside {
    Members,
    Enumerators,
    /// The inner parentheses of an `__attribute__`.
    AttributeList,
    Attributes,
    Offsetof,
    Other,
}

/// The role of each token.
pub(super) fn roles(tokens: &[Token]) -> Vec<Role> {
    let mut roles = vec![Role::Other; tokens.len()];
    let mut open: Vec<Inside> = vec![];
    // The index of the `{` of the latest struct, union or enum, and what it holds.
    let mut body = None;
    for (at, token) in tokens.iter().enumerate() {
        let inside = open.last().copied().unwrap_or(Inside::Other);
        match token.sym {
            sym::STRUCT | sym::UNION | sym::ENUM => {
                let mut next = after_attributes(tokens, at + 1);
                if tokens.get(next).is_some_and(|tag| tag.is_identifier()) {
                    roles[next] = Role::Tag;
                    next += 1;
                }
                body = Some(match token.sym {
                    sym::ENUM => (after_stated_type(tokens, next), Inside::Enumerators),
                    _ => (next, Inside::Members),
                });
            }
            sym::LBRACE => open.push(match body {
                Some((brace, contents)) if brace == at => contents,
                _ => Inside::Other,
            }),
            sym::LBRACKET => open.push(Inside::Other),
            sym::LPAREN => open.push(parenthesis(tokens, at, inside)),
            sym::RBRACE | sym::RBRACKET | sym::RPAREN => _ = open.pop(),
            _ if token.is_identifier() && roles[at] != Role::Tag => {
                roles[at] = name(tokens, at, inside);
            }
            _ => {}
        }
    }
    roles
}

/// What the `(` that is token `at` holds.
fn parenthesis(tokens: &[Token], at: usize, outside: Inside) -> Inside {
    match (outside, sym_before(tokens, at)) {
        (_, sym::ATTRIBUTE_ | sym::ATTRIBUTE__) => Inside::AttributeList,
        (_, sym::OFFSETOF) => Inside::Offsetof,
        (Inside::AttributeList, _) => Inside::Attributes,
        // As in `int (*rows)[4];`.
        (Inside::Members, _) if sym_at(tokens, at + 1) == sym::STAR => Inside::Members,
        _ => Inside::Other,
    }
}

/// The role of the identifier that is token `at`, which is no tag.
fn name(tokens: &[Token], at: usize, inside: Inside) -> Role {
    let ends_declarator = || {
        matches!(
            sym_at(tokens, after_attributes(tokens, at + 1)),
            sym::SEMI | sym::COMMA | sym::LBRACKET | sym::RPAREN | sym::RBRACE
        )
    };
    match (inside, sym_before(tokens, at)) {
        (_, sym::DOT | sym::ARROW) => Role::Other,
        (Inside::Attributes, _) | (Inside::Offsetof, sym::COMMA) => Role::Other,
        (Inside::Members, _) if ends_declarator() => Role::Other,
        (Inside::Enumerators, sym::LBRACE | sym::COMMA) => Role::Enumerator,
        _ => Role::Ordinary,
    }
}

/// The index of the first token from `at` on that is not part of an attribute.
pub(super) fn after_attributes(tokens: &[Token], mut at: usize) -> usize {
    while matches!(sym_at(tokens, at), sym::ATTRIBUTE_ | sym::ATTRIBUTE__) {
        at = closing(tokens, at + 1).map_or(tokens.len(), |close| close + 1);
    }
    at
}

/// Skips the `: uchar` of an enum, if that begins at token `at`.
fn after_stated_type(tokens: &[Token], at: usize) -> usize {
    if sym_at(tokens, at) != sym::COLON {
        return at;
    }
    let words = tokens[at + 1..].iter().take_while(|token| token.is_name());
    at + 1 + words.count()
}

pub(super) fn sym_at(tokens: &[Token], at: usize) -> Sym {
    tokens.get(at).map_or(sym::NONE, |token| token.sym)
}

fn sym_before(tokens: &[Token], at: usize) -> Sym {
    tokens[..at].last().map_or(sym::NONE, |token| token.sym)
}
