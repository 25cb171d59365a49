//! Names for the rows of kernels. Each says only what tells it from its namesakes.

use std::collections::HashMap;

use crate::base::descriptor::Text;

/// One build of a kernel.
#[derive(Debug)]
pub(super) struct Variant {
    pub(super) name: Text,
    pub(super) file: Text,
    /// Such as `real=float` and `TILE=32`. None for a row that several builds share.
    pub(super) choices: Option<Vec<String>>,
}

pub(super) struct Names<'a> {
    /// By a kernel's name, and then by its file.
    namesakes: HashMap<&'a str, HashMap<&'a str, Builds<'a>>>,
}

/// The variants that have one name and file.
#[derive(Default)]
struct Builds<'a> {
    count: usize,
    /// How often each choice occurs.
    occurrences: HashMap<&'a str, usize>,
}

impl<'a> Names<'a> {
    pub(super) fn new(variants: impl Iterator<Item = &'a Variant>) -> Self {
        let mut namesakes: HashMap<&str, HashMap<&str, Builds<'_>>> = HashMap::new();
        for variant in variants {
            let files = namesakes.entry(&variant.name).or_default();
            let builds = files.entry(&variant.file).or_default();
            let Some(choices) = &variant.choices else {
                continue;
            };
            builds.count += 1;
            for choice in choices {
                *builds.occurrences.entry(choice).or_default() += 1;
            }
        }
        Self { namesakes }
    }

    /// `variant` is one of those that `new` was given.
    pub(super) fn of(&self, variant: &Variant) -> String {
        let files = &self.namesakes[&*variant.name];
        let builds = &files[&*variant.file];
        let mut name = variant.name.to_string();
        if files.len() > 1 {
            name += &format!(" ({})", variant.file);
        }
        let Some(choices) = &variant.choices else {
            return name + " [other variants]";
        };
        let mut telling: Vec<&str> = choices.iter().map(String::as_str).collect();
        telling.retain(|choice| builds.occurrences[choice] < builds.count);
        if !telling.is_empty() {
            name += &format!(" [{}]", telling.join(", "));
        }
        name
    }
}
