//! Gathers errors, so that one compilation reports them all.

use std::collections::HashSet;

use proc_macro2::{Span, TokenStream};

/// How similar a word must be to a name, from 0 to 1, for us to suggest that name.
const MIN_SIMILARITY: f64 = 0.75;

/// The errors found so far.
#[derive(Debug, Default)]
pub(crate) struct Problems {
    errors: Vec<syn::Error>,
    /// The messages so far. An error in a header is found again for each file that includes it, and
    /// for each combination of the generic types, but it is reported once.
    seen: HashSet<String>,
}

impl Problems {
    pub(crate) fn add(&mut self, span: Span, message: impl ToString) {
        self.push(syn::Error::new(span, message.to_string()));
    }

    pub(crate) fn push(&mut self, error: syn::Error) {
        if self.seen.insert(error.to_string()) {
            self.errors.push(error);
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.errors.is_empty()
    }

    pub(crate) fn into_compile_errors(self) -> TokenStream {
        self.errors
            .into_iter()
            .map(syn::Error::into_compile_error)
            .collect()
    }
}

/// The candidate that `word` is most likely a misspelling of.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let word = word.to_lowercase();
    let scored = candidates
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&word, &name.to_lowercase()), name));
    scored
        .filter(|(score, _)| *score > MIN_SIMILARITY)
        .max_by(|(left, _), (right, _)| left.total_cmp(right))
        .map(|(_, name)| name)
}

/// The message for an option that is not one of `known`.
pub(crate) fn unknown_option(name: &str, known: &[&str]) -> String {
    match nearest(name, known.iter().copied()) {
        Some(nearest) => format!("unknown option `{name}`: did you mean `{nearest}`?"),
        None => format!(
            "unknown option `{name}`: the options are `{}`",
            known.join("`, `")
        ),
    }
}
