//! Gathers errors, so that one compilation reports them all.

use std::collections::HashSet;

use proc_macro2::{Span, TokenStream};

/// The errors found so far.
#[derive(Debug, Default)]
pub(crate) struct Problems {
    errors: Vec<syn::Error>,
    /// A fault in a header is met once for each file that includes it, and each choice of generic types.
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
        .filter(|(score, _)| *score > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// The message for an option that is none of `known`.
pub(crate) fn unknown_option(name: &str, known: &[&str]) -> String {
    match nearest(name, known.iter().copied()) {
        Some(nearest) => format!("unknown option `{name}`: did you mean `{nearest}`?"),
        None => format!(
            "unknown option `{name}`: the options are `{}`",
            known.join("`, `")
        ),
    }
}
