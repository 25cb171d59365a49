//! Writes each file's module `types`, which re-exports types under the names they have in the file.

use focal_syntax::{Program, Record};

use super::definition::c_name;
use super::indices::Indices;
use super::layout;
use super::name_set::{NameId, NameSet};
use super::shared_items::{Placement, SharedItems};
use super::types::{TypeId, Types};
use crate::names::identifier;

/// A larger struct gets a Rust type only if a kernel's signature needs it. It would not fit on
/// every host, and kernel files declare such structs only to lay out a whole buffer.
const MAX_UNUSED_SIZE: u64 = i32::MAX as u64;

/// A type of a file, with its C names there.
struct NamedType<'a> {
    typedefs: &'a [String],
    tag: &'a str,
    id: TypeId,
}

/// The re-export of one type under one name.
struct Export {
    item: usize,
    name: NameId,
}

/// The C names that the files give to their types.
pub(super) struct TypeNames<'a> {
    /// The Rust name of the module that holds the types.
    types_module: &'a str,
    /// Each distinct pair of a C name and a type.
    pairs: Indices<(&'a str, TypeId)>,
    /// The export for each of `pairs`.
    exports: Vec<Export>,
    /// The Rust names that the current file has so far.
    taken: NameSet,
    items: SharedItems,
}

impl<'a> TypeNames<'a> {
    pub(super) fn new(types_module: &'a str) -> Self {
        Self {
            types_module,
            pairs: Indices::default(),
            exports: Vec::new(),
            taken: NameSet::default(),
            items: SharedItems::default(),
        }
    }

    /// Defines the named types of the file with the index `file`, and records their names.
    pub(super) fn add_file(&mut self, file: usize, programs: &'a [Program], types: &mut Types<'a>) {
        let named = define_named_types(programs, types);
        self.taken.clear();
        // If a typedef and a tag have the same name, the typedef gets it.
        for ty in &named {
            for typedef in ty.typedefs {
                self.export(file, typedef, ty.id, types);
            }
        }
        for ty in named.iter().filter(|ty| !ty.tag.is_empty()) {
            self.export(file, ty.tag, ty.id, types);
        }
    }

    /// Gives a file a name for a type, unless the file already has that name.
    fn export(&mut self, file: usize, c_name: &'a str, id: TypeId, types: &Types) {
        let index = match self.pairs.find(&(c_name, id)) {
            Some(index) => index,
            None => self.add_export(c_name, id, types),
        };
        let Export { item, name } = self.exports[index];
        if self.taken.insert(name) {
            self.items.give(item, file);
        }
    }

    fn add_export(&mut self, c_name: &'a str, id: TypeId, types: &Types) -> usize {
        let alias = identifier(c_name);
        let path = format!("super::super::{}::{}", self.types_module, types.name(id));
        let item = self.items.add(if alias == types.name(id) {
            format!("pub use {path};")
        } else {
            format!("pub use {path} as {alias};")
        });
        let name = self.taken.id(&alias);
        self.exports.push(Export { item, name });
        self.pairs.add((c_name, id))
    }

    /// Every C name of every type, in the order in which the files have them.
    pub(super) fn all(&self) -> &[(&'a str, TypeId)] {
        self.pairs.keys()
    }

    /// The shared modules are as deep as a file's `types`, so the same paths work in both.
    pub(super) fn place(&self, file_count: usize) -> Placement {
        self.items
            .place(file_count, "type_names", "super::super::__focal")
    }
}

fn define_named_types<'a>(programs: &'a [Program], types: &mut Types<'a>) -> Vec<NamedType<'a>> {
    let mut named = Vec::new();
    for definition in programs.iter().flat_map(Program::enums) {
        if let Some(name) = c_name(definition.tag(), definition.typedefs()) {
            named.push(NamedType {
                typedefs: definition.typedefs(),
                tag: definition.tag(),
                id: types.define_enum(definition, name),
            });
        }
    }
    for versions in versions_of_named_records(programs) {
        let is_one_type = versions.len() == programs.len() && layout::alike(&versions);
        for records in versions.chunks(if is_one_type { versions.len() } else { 1 }) {
            named.push(NamedType {
                typedefs: records[0].typedefs(),
                tag: records[0].tag(),
                id: types.define_record(records, ""),
            });
        }
    }
    named
}

/// For each name of a struct or a union, its definition in each combination that has one.
fn versions_of_named_records(programs: &[Program]) -> Vec<Vec<&Record>> {
    let records = programs.iter().flat_map(Program::records).filter(|record| {
        let is_named = c_name(record.tag(), record.typedefs()).is_some();
        is_named && (record.in_signature() || record.size() <= MAX_UNUSED_SIZE)
    });
    if programs.len() == 1 {
        return records.map(|record| vec![&**record]).collect();
    }
    let mut names = Indices::default();
    let mut versions: Vec<Vec<&Record>> = Vec::new();
    for record in records {
        let name = (record.tag(), record.typedefs().first());
        if let Some(index) = names.find(&name) {
            versions[index].push(record);
        } else {
            names.add(name);
            versions.push(vec![record]);
        }
    }
    versions
}
