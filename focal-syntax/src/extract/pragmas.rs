//! Sorts a file's pragmas, so that they hold for its function but not for the text after it.

use std::collections::BTreeSet;

use super::input::Input;
use crate::parse::{Meaning, Scope};

const EXTENSION: &str = "#pragma OPENCL EXTENSION";

/// The pragmas that say how to compute with floats, to the end of their block or of the file.
const ABOUT_FLOATS: [&str; 3] = [
    "#pragma OPENCL FP_CONTRACT",
    "#pragma STDC",
    "#pragma clang fp",
];

/// Each pragma that enables an extension, once. One that disables would harm the text after it.
pub(super) fn extensions<'a>(input: Input<'a>) -> BTreeSet<&'a str> {
    let all = input
        .output
        .directives
        .iter()
        .map(|(_, text)| text.as_str());
    all.filter(|text| text.starts_with(EXTENSION) && text.ends_with("enable"))
        .collect()
}

/// The pragmas about floats that stand at file scope before token `end`. At the start of a
/// function's body they have the same effect on it, and none on other functions.
pub(super) fn about_floats<'a>(input: Input<'a>, end: usize) -> Vec<&'a str> {
    let declarations = &input.unit.declarations;
    let is_at_file_scope = |next: usize| {
        let found = declarations.binary_search_by_key(&next, |tokens| tokens.start);
        found.is_ok()
    };
    let mut pragmas = vec![];
    for (next, text) in &input.output.directives {
        let is_about_floats = ABOUT_FLOATS.iter().any(|start| text.starts_with(start));
        if *next <= end && is_about_floats && is_at_file_scope(*next) {
            pragmas.push(text.as_str());
        }
    }
    pragmas
}

/// The pragmas just before token `at`, which is inside a declaration. Those about extensions and
/// packing are written apart.
pub(super) fn before<'a>(input: Input<'a>, at: usize) -> impl Iterator<Item = &'a str> {
    let directives = &input.output.directives;
    let first = directives.partition_point(|(next, _)| *next < at);
    let own = directives[first..]
        .iter()
        .take_while(move |(next, _)| *next == at);
    own.map(|(_, text)| text.as_str()).filter(|text| {
        let is_apart = text.starts_with(EXTENSION) || text.starts_with("#pragma pack ");
        text.starts_with("#pragma") && !is_apart
    })
}

/// Whether `pragma` is a hint for a loop that names something of the file, such as an enum's
/// constant. That name gets a prefix or is left out, so the hint must go.
pub(super) fn is_stale_hint(pragma: &str, input: Input, scope: &Scope) -> bool {
    let mut hints = ["#pragma unroll", "#pragma clang loop"].into_iter();
    let operands = hints.find_map(|hint| pragma.strip_prefix(hint));
    let words = operands
        .unwrap_or("")
        .split(|c: char| !c.is_alphanumeric() && c != '_');
    let mut names = words.filter_map(|word| input.sources.symbols.find(word));
    names.any(|name| !matches!(scope.meaning(name), Meaning::None))
}
