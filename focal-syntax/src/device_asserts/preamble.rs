//! The lines before the assertions, which make their words mean what we mean by them.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::sections::Section;
use crate::embed::enable_extension_for;
use crate::lex::lex;
use crate::model::Scalar;
use crate::parse::arithmetic_type;
use crate::preprocess::{Origin, Preprocessor};
use crate::symbols::Symbols;
use crate::token::Kind;

/// Enables the extensions that `sections` need, and undefines the macros that could change them.
/// A macro that a driver defines to rename a kernel must stay, so not every word is undefined.
pub(super) fn preamble(sections: &[Section], preprocessor: &Preprocessor) -> String {
    let mut symbols = Symbols::new();
    let words = words(sections, &mut symbols);
    let mut text = String::new();
    for scalar in [Scalar::Double, Scalar::Half] {
        let is_made_of_it =
            |word: &&str| arithmetic_type(word).is_some_and(|(own, _)| own == scalar);
        if words.iter().any(is_made_of_it) {
            text += &enable_extension_for(scalar);
        }
    }
    for word in words {
        if may_be_users_macro(word, preprocessor)
            || arithmetic_type(word).is_some()
            || word == "const"
        {
            _ = writeln!(text, "#undef {word}");
        }
    }
    text
}

/// The names in `sections`, other than our own and those in directives.
fn words<'s>(sections: &[Section], symbols: &'s mut Symbols) -> BTreeSet<&'s str> {
    let text: String = sections.iter().map(|section| &*section.text).collect();
    let tokens = lex(&text, 0, symbols).tokens;
    let mut words = BTreeSet::new();
    // Looking a word up here is much faster than in the set.
    let mut is_seen = vec![false; symbols.len()];
    let mut in_directive = false;
    for token in tokens {
        match token.kind {
            Kind::Directive => in_directive = true,
            Kind::Newline => in_directive = false,
            Kind::Name if !in_directive && !is_seen[token.sym as usize] => {
                is_seen[token.sym as usize] = true;
                let word = symbols.text(token.sym);
                if !word.starts_with("__focal_") {
                    words.insert(word);
                }
            }
            _ => {}
        }
    }
    words
}

/// Whether the user's text defines or undefines `word` in any branch.
fn may_be_users_macro(word: &str, preprocessor: &Preprocessor) -> bool {
    let spelling = preprocessor.sources.symbols.find(word);
    let Some(name) = spelling.and_then(|spelling| preprocessor.lookup(spelling)) else {
        return false;
    };
    match &name.definition {
        Some(definition) => definition.origin != Origin::Predefined,
        None => true,
    }
}
