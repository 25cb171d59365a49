//! A macro that the attribute defines.

use focal_syntax::split_define;
use proc_macro2::Span;
use unicode_ident::{is_xid_continue, is_xid_start};

use crate::problems::Problems;

#[derive(Clone)]
pub(crate) struct Define {
    /// Its name, with any parameter list.
    pub(crate) head: String,
    pub(crate) body: String,
    pub(super) span: Span,
}

impl Define {
    /// Parses the argument of a `-D`.
    pub(super) fn parse(text: &str, span: Span, problems: &mut Problems) -> Option<Self> {
        let (head, body) = split_define(text);
        let define = Self {
            head: head.to_owned(),
            body: body.to_owned(),
            span,
        };
        let name = define.name();
        let is_one_line = !text.contains(['\n', '\r', '\0']) && !text.trim_end().ends_with('\\');
        let message = if !is_macro_name(name) {
            format!("{text:?} defines no macro: write `NAME`, `NAME=value` or `NAME(x)=value`")
        } else if !is_one_line {
            format!("the definition of `{name}` must be one line of text")
        } else {
            return Some(define);
        };
        problems.add(span, message);
        None
    }

    pub(super) fn name(&self) -> &str {
        match self.head.split_once('(') {
            Some((name, parameters)) if parameters.ends_with(')') => name,
            _ => &self.head,
        }
    }
}

fn is_macro_name(name: &str) -> bool {
    name.starts_with(|first| first == '_' || is_xid_start(first))
        && name.chars().all(is_xid_continue)
}
