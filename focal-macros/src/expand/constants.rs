//! Writes the files' numeric macros, and the constants of their unnamed enums.

use std::collections::HashSet;

use focal_syntax::{Number, Program, Scalar};

use super::definition::c_name;
use super::docs;
use super::indices::Indices;
use super::name_set::{NameId, NameSet};
use super::shared_items::{Placement, SharedItems};
use crate::builtin::Builtin;
use crate::names::{Namespace, identifier, is_legal};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Constant<'a> {
    name: &'a str,
    doc: &'a str,
    scalar: Scalar,
    value: Value,
}

/// A [`Number`] that can be compared and hashed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Value {
    Int(i128),
    FloatBits(u64),
}

/// What has been worked out for one distinct constant.
struct Entry {
    name: NameId,
    /// Its item, unless Rust doesn't allow its name.
    item: Option<usize>,
}

/// The constants of all the files.
#[derive(Default)]
pub(super) struct Constants<'a> {
    indices: Indices<Constant<'a>>,
    /// The entry for each of `indices`.
    entries: Vec<Entry>,
    /// The C names that the current program has so far.
    taken: NameSet,
    items: SharedItems,
}

impl<'a> Constants<'a> {
    /// Adds the constants of the file with the index `file`.
    pub(super) fn add_file(&mut self, file: usize, programs: &'a [Program]) {
        let indices = self.in_every_combination(programs);
        let constants = self.indices.keys();
        // A name that Rust doesn't allow is replaced by one that depends on the file's other names.
        let mut rust_names = None;
        for (position, &index) in indices.iter().enumerate() {
            let item = match self.entries[index].item {
                Some(item) => item,
                None => {
                    let rust_names = rust_names.get_or_insert_with(|| {
                        let c_names = indices.iter().map(|&index| constants[index].name);
                        Namespace::default().keep_all(c_names)
                    });
                    self.items.add(constants[index].code(&rust_names[position]))
                }
            };
            self.items.give(item, file);
        }
    }

    /// The C name of every constant.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.indices.keys().iter().map(|constant| constant.name)
    }

    pub(super) fn place(&self, file_count: usize) -> Placement {
        self.items.place(file_count, "constants", "super::__focal")
    }

    /// The constants that have the same type and value in every combination of the generic types.
    fn in_every_combination(&mut self, programs: &'a [Program]) -> Vec<usize> {
        let mut common = self.of_program(&programs[0]);
        for program in &programs[1..] {
            let others = self.of_program(program);
            if others == common {
                continue;
            }
            let constants = self.indices.keys();
            let meaning = |index: usize| (constants[index].name, constants[index].definition());
            let others: HashSet<_> = others.into_iter().map(meaning).collect();
            common.retain(|&index| others.contains(&meaning(index)));
        }
        common
    }

    /// The indices of a program's constants. A macro hides an enum's constant of the same name.
    fn of_program(&mut self, program: &'a Program) -> Vec<usize> {
        let mut constants = Vec::new();
        add_macros(&mut constants, program);
        add_unnamed_enums(&mut constants, program);
        self.taken.clear();
        let mut indices = Vec::new();
        for constant in &constants {
            let index = match self.indices.find(constant) {
                Some(index) => index,
                None => self.add_entry(*constant),
            };
            if self.taken.insert(self.entries[index].name) {
                indices.push(index);
            }
        }
        indices
    }

    fn add_entry(&mut self, constant: Constant<'a>) -> usize {
        let mut item = None;
        if is_legal(constant.name) {
            item = Some(self.items.add(constant.code(&identifier(constant.name))));
        }
        let name = self.taken.id(constant.name);
        self.entries.push(Entry { name, item });
        self.indices.add(constant)
    }
}

fn add_macros<'a>(constants: &mut Vec<Constant<'a>>, program: &'a Program) {
    for constant in program.constants() {
        let value = match constant.value() {
            _ if constant.scalar() == Scalar::Half => continue,
            Number::Int(value) => Value::Int(value),
            Number::Float(value) => Value::FloatBits(value.to_bits()),
            _ => continue,
        };
        constants.push(Constant {
            name: constant.name(),
            doc: constant.doc(),
            scalar: constant.scalar(),
            value,
        });
    }
}

fn add_unnamed_enums<'a>(constants: &mut Vec<Constant<'a>>, program: &'a Program) {
    for definition in program.enums() {
        if c_name(definition.tag(), definition.typedefs()).is_some() {
            continue;
        }
        for variant in definition.variants() {
            // In C an enum's constant is an `int` if it fits in one, whatever type holds the enum.
            let fits_int = i32::try_from(variant.value()).is_ok();
            constants.push(Constant {
                name: variant.name(),
                doc: variant.doc(),
                scalar: if fits_int {
                    Scalar::Int
                } else {
                    definition.scalar()
                },
                value: Value::Int(variant.value()),
            });
        }
    }
}

impl Constant<'_> {
    fn code(&self, rust_name: &str) -> String {
        let doc = docs::commented(self.doc, &format!("The value of `{}`.", self.name));
        format!("{doc} pub const {rust_name}: {};", self.definition())
    }

    /// Its type, `=` and its value.
    fn definition(&self) -> String {
        let ty = Builtin::scalar(self.scalar).rust();
        match self.value {
            Value::Int(value) if self.scalar == Scalar::Bool => format!("bool = {}", value != 0),
            Value::Int(value) => format!("{ty} = {value}"),
            Value::FloatBits(bits) => match f64::from_bits(bits) {
                value if value.is_nan() => format!("{ty} = {ty}::NAN"),
                f64::INFINITY => format!("{ty} = {ty}::INFINITY"),
                f64::NEG_INFINITY => format!("{ty} = {ty}::NEG_INFINITY"),
                value if self.scalar == Scalar::Float => format!("{ty} = {:?}", value as f32),
                value => format!("{ty} = {value:?}"),
            },
        }
    }
}
