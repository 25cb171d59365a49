//! Writes an item once, however many files' modules contain it.
//!
//! rustc's time and memory grow with the number of items, and a name that a glob imports costs it
//! much less than an item. So items that belong to the same set of files go into one private
//! module, and the module of each of those files re-exports its contents.

use std::collections::BTreeMap;

use super::code::emit;

struct Item {
    code: String,
    /// The indices of the files that have it, in ascending order.
    files: Vec<usize>,
}

/// Items, each with the files that have it.
#[derive(Default)]
pub(super) struct SharedItems {
    items: Vec<Item>,
}

/// Where the items went.
pub(super) struct Placement {
    /// The modules of shared items, which go into `__focal`.
    pub(super) shared: String,
    /// For each file, its own items and the imports of its shared ones.
    pub(super) by_file: Vec<String>,
}

impl SharedItems {
    /// Adds an item that no file has yet, and returns its index.
    pub(super) fn add(&mut self, code: String) -> usize {
        self.items.push(Item {
            code,
            files: Vec::new(),
        });
        self.items.len() - 1
    }

    /// Records that a file has an item. Files must come in ascending order.
    pub(super) fn give(&mut self, item: usize, file: usize) {
        self.items[item].files.push(file);
    }

    /// Groups the items by their files.
    ///
    /// The shared modules are called `name_0`, `name_1` and so on. `focal_path` leads to `__focal`
    /// from the place where a file's items go.
    pub(super) fn place(&self, file_count: usize, name: &str, focal_path: &str) -> Placement {
        let mut groups: BTreeMap<&[usize], String> = BTreeMap::new();
        // Neighbours usually have the same files, and testing for equality is much cheaper than
        // ordering.
        for run in self.items.chunk_by(|left, right| left.files == right.files) {
            let code = groups.entry(&run[0].files).or_default();
            code.extend(run.iter().map(|item| item.code.as_str()));
        }

        let mut shared = String::new();
        let mut by_file = vec![String::new(); file_count];
        for (number, (files, code)) in groups.into_iter().enumerate() {
            match files {
                [] => {}
                [only] => by_file[*only] += &code,
                _ => {
                    emit!(shared, "pub mod {name}_{number} {{ {code} }}");
                    for &file in files {
                        emit!(by_file[file], "pub use {focal_path}::{name}_{number}::*;");
                    }
                }
            }
        }
        Placement { shared, by_file }
    }
}
