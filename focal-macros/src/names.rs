//! Turns C names and file names into Rust identifiers that don't clash.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::Path;

use heck::{ToSnakeCase, ToUpperCamelCase};
use unicode_ident::{is_xid_continue, is_xid_start};

/// The words that are identifiers only with `r#` before them, in ascending order.
const KEYWORDS: [&str; 48] = [
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];

/// The identifiers in use in one Rust namespace.
#[derive(Default)]
pub(crate) struct Namespace {
    taken: HashSet<String>,
    /// The last number given to each name, so that many clashes take linear time.
    last_numbers: HashMap<String, u32>,
}

impl Namespace {
    /// A namespace in which `names` are taken.
    pub(crate) fn with<S: Into<String>>(names: impl IntoIterator<Item = S>) -> Self {
        Self {
            taken: names.into_iter().map(Into::into).collect(),
            last_numbers: HashMap::new(),
        }
    }

    /// Takes each name that is taken in `other`.
    pub(crate) fn take_all_of(&mut self, other: &Self) {
        self.taken.extend(other.taken.iter().cloned());
    }

    /// The identifier for `wanted`, unless it is taken.
    pub(crate) fn claim_exactly(&mut self, wanted: &str) -> Option<String> {
        let name = legal_spelling(wanted);
        let is_free = self.taken.insert(name.clone());
        is_free.then(|| raw_if_keyword(name))
    }

    /// The identifier for the first free name among `wanted`, `wanted_2`, `wanted_3` and so on.
    pub(crate) fn claim(&mut self, wanted: &str) -> String {
        if let Some(name) = self.claim_exactly(wanted) {
            return name;
        }
        loop {
            let number = self.last_numbers.entry(wanted.to_owned()).or_insert(1);
            *number += 1;
            let numbered = format!("{wanted}_{number}");
            if let Some(name) = self.claim_exactly(&numbered) {
                return name;
            }
        }
    }

    /// Names several things at once, given each one's original name and the name wanted for it.
    ///
    /// A name goes first to the thing that already has that spelling. A numbered name never takes
    /// one that is wanted. Ties are broken by the original names, so that reordering the source
    /// changes nothing.
    pub(crate) fn claim_all(&mut self, things: &[(&str, String)]) -> Vec<String> {
        let mut names = Vec::new();
        for (original, wanted) in things {
            let is_unchanged = original == wanted && is_legal(original);
            names.push(if is_unchanged {
                self.claim_exactly(wanted)
            } else {
                None
            });
        }
        let mut unnamed: Vec<usize> = (0..things.len())
            .filter(|&index| names[index].is_none())
            .collect();
        unnamed.sort_by_key(|&index| things[index].0);
        for &index in &unnamed {
            let (_, wanted) = &things[index];
            names[index] = self.claim_exactly(wanted);
        }
        for &index in &unnamed {
            let (_, wanted) = &things[index];
            names[index].get_or_insert_with(|| self.claim(wanted));
        }
        names.into_iter().flatten().collect()
    }

    /// Like [`Self::claim_all`], for things that keep their original names where they can.
    pub(crate) fn keep_all<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        let things: Vec<_> = names
            .into_iter()
            .map(|name| (name, name.to_owned()))
            .collect();
        self.claim_all(&things)
    }
}

/// The identifier that `name` gets if it clashes with nothing.
pub(crate) fn identifier(name: &str) -> String {
    raw_if_keyword(legal_spelling(name))
}

/// Whether Rust accepts `name` as it is spelt, perhaps only as a raw identifier.
pub(crate) fn is_legal(name: &str) -> bool {
    legal_spelling(name) == name
}

/// An identifier without its `r#`.
pub(crate) fn unraw(name: &str) -> &str {
    name.strip_prefix("r#").unwrap_or(name)
}

/// The name wanted for a kernel's type, or for a generic type's trait.
pub(crate) fn upper_camel(name: &str) -> String {
    name.to_upper_camel_case()
}

/// The name wanted for each file's module. It is the file's stem, with the folder's name before it
/// if several folders have that stem.
pub(crate) fn module_names(paths: &[&Path]) -> Vec<String> {
    let stems: Vec<String> = paths
        .iter()
        .map(|path| snake_case(path.file_stem()))
        .collect();
    let mut folders_by_stem: HashMap<&str, HashSet<Option<&Path>>> = HashMap::new();
    for (stem, path) in stems.iter().zip(paths) {
        folders_by_stem
            .entry(stem)
            .or_default()
            .insert(path.parent());
    }
    let mut names = Vec::new();
    for (stem, path) in stems.iter().zip(paths) {
        names.push(if folders_by_stem[stem.as_str()].len() > 1 {
            let folder = snake_case(path.parent().and_then(Path::file_name));
            format!("{folder}_{stem}")
        } else if stem == "types" {
            "types_".to_owned()
        } else {
            stem.clone()
        });
    }
    names
}

fn snake_case(name: Option<&OsStr>) -> String {
    let name = name.unwrap_or_default().to_string_lossy();
    if name.contains(char::is_uppercase) {
        replace_forbidden_characters(&name.to_snake_case())
    } else {
        replace_forbidden_characters(&name)
    }
}

/// The nearest spelling that Rust accepts, perhaps only as a raw identifier.
fn legal_spelling(name: &str) -> String {
    let mut name = replace_forbidden_characters(name);
    if !name.starts_with(|first| first == '_' || is_xid_start(first)) {
        name.insert(0, '_');
    }
    // These can't be raw identifiers.
    if matches!(name.as_str(), "_" | "self" | "Self" | "super" | "crate") {
        name.push('_');
    }
    name
}

fn replace_forbidden_characters(name: &str) -> String {
    // Almost every name is plain, and this test is much faster in an unoptimised build.
    let is_plain = |byte: &u8| matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_');
    if name.as_bytes().iter().all(is_plain) {
        name.to_owned()
    } else {
        name.replace(|letter| !is_xid_continue(letter), "_")
    }
}

fn raw_if_keyword(name: String) -> String {
    if KEYWORDS.binary_search(&name.as_str()).is_ok() {
        format!("r#{name}")
    } else {
        name
    }
}

#[cfg(test)]
mod tests {
    use super::{KEYWORDS, identifier};

    #[test]
    fn every_keyword_becomes_a_raw_identifier() {
        for keyword in KEYWORDS {
            assert_eq!(identifier(keyword), format!("r#{keyword}"));
        }
    }
}
