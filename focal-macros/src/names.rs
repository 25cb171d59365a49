//! Turns C and file names into Rust identifiers that don't clash.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use heck::{ToSnakeCase, ToUpperCamelCase};

/// The identifiers in use in one Rust namespace.
#[derive(Default)]
pub(crate) struct Namespace {
    taken: HashSet<String>,
    /// The last number given to each name, so that many clashes take linear time.
    numbers: HashMap<String, u32>,
}

impl Namespace {
    /// A namespace in which `names` are taken.
    pub(crate) fn with<S: Into<String>>(names: impl IntoIterator<Item = S>) -> Self {
        Self {
            taken: names.into_iter().map(Into::into).collect(),
            numbers: HashMap::new(),
        }
    }

    /// The identifier for `wanted`, unless it is taken.
    pub(crate) fn claim_exactly(&mut self, wanted: &str) -> Option<String> {
        let name = legal(wanted);
        self.taken
            .insert(name.clone())
            .then(|| raw_if_keyword(name))
    }

    /// The identifier for `wanted`, or else the first that is free of `wanted_2`, `wanted_3` and so on.
    pub(crate) fn claim(&mut self, wanted: &str) -> String {
        let mut claimed = self.claim_exactly(wanted);
        loop {
            if let Some(name) = claimed {
                return name;
            }
            let number = *self
                .numbers
                .entry(wanted.to_owned())
                .and_modify(|last| *last += 1)
                .or_insert(2);
            claimed = self.claim_exactly(&format!("{wanted}_{number}"));
        }
    }

    /// Names several things at once, given each one's own name and the name wanted for it.
    ///
    /// A name goes first to the thing that is already spelt so, and no made-up name takes one that is wanted.
    /// Ties go by the things' own names, so that reordering the source changes nothing.
    pub(crate) fn claim_all(&mut self, things: &[(&str, String)]) -> Vec<String> {
        let mut order: Vec<usize> = (0..things.len()).collect();
        let mut names = vec![None; things.len()];
        for (name, (own, wanted)) in names.iter_mut().zip(things) {
            if own == wanted && legal(own) == *own {
                *name = self.claim_exactly(wanted);
            }
        }
        order.retain(|&i| names[i].is_none());
        order.sort_by_key(|&i| things[i].0);
        for &i in &order {
            names[i] = self.claim_exactly(&things[i].1);
        }
        for &i in &order {
            names[i].get_or_insert_with(|| self.claim(&things[i].1));
        }
        names.into_iter().flatten().collect()
    }

    /// Like [`Self::claim_all`], for things that keep their own names where they can.
    pub(crate) fn keep_all<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        self.claim_all(
            &names
                .into_iter()
                .map(|name| (name, name.to_owned()))
                .collect::<Vec<_>>(),
        )
    }
}

/// An identifier without its `r#`.
pub(crate) fn unraw(name: &str) -> &str {
    name.strip_prefix("r#").unwrap_or(name)
}

/// The name wanted for a kernel's type, or for a generic type's trait.
pub(crate) fn upper_camel(name: &str) -> String {
    name.to_upper_camel_case()
}

/// The name wanted for each file's module: its stem, behind its folder's name where two stems are alike.
pub(crate) fn module_names(paths: &[&Path]) -> Vec<String> {
    let stems: Vec<String> = paths.iter().map(|path| snake(path.file_stem())).collect();
    let mut folders: HashMap<&str, HashSet<Option<&Path>>> = HashMap::new();
    for (stem, path) in stems.iter().zip(paths) {
        folders.entry(stem).or_default().insert(path.parent());
    }
    let name = |(stem, path): (&String, &&Path)| match stem.as_str() {
        stem if folders[stem].len() > 1 => {
            format!("{}_{stem}", snake(path.parent().and_then(Path::file_name)))
        }
        "types" => "types_".to_owned(),
        stem => stem.to_owned(),
    };
    stems.iter().zip(paths).map(name).collect()
}

fn snake(name: Option<&std::ffi::OsStr>) -> String {
    let name = name.unwrap_or_default().to_string_lossy();
    let name = if name.contains(char::is_uppercase) {
        name.to_snake_case()
    } else {
        name.into()
    };
    name.replace(|c| !unicode_ident::is_xid_continue(c), "_")
}

/// The nearest spelling that Rust accepts, perhaps only as a raw identifier.
fn legal(name: &str) -> String {
    let plain = |byte: &u8| matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_');
    let mut name = if name.as_bytes().iter().all(plain) {
        name.to_owned()
    } else {
        name.replace(|c| !unicode_ident::is_xid_continue(c), "_")
    };
    if !name.starts_with(|c| c == '_' || unicode_ident::is_xid_start(c)) {
        name.insert(0, '_');
    }
    if matches!(name.as_str(), "_" | "self" | "Self" | "super" | "crate") {
        name.push('_');
    }
    name
}

fn raw_if_keyword(name: String) -> String {
    const KEYWORDS: &str = " abstract as async await become box break const continue do dyn else enum extern false \
        final fn for gen if impl in let loop macro match mod move mut override priv pub ref return static struct \
        trait true try type typeof unsafe unsized use virtual where while yield ";
    thread_local!(static SET: HashSet<&'static str> = KEYWORDS.split_whitespace().collect());
    if SET.with(|keywords| keywords.contains(name.as_str())) {
        format!("r#{name}")
    } else {
        name
    }
}
