//! Maps C types to Rust types, and keeps one Rust type for each distinct definition.

use std::collections::HashMap;

use focal_syntax::{Enum, Place, Program, Record, Type, TypeKind};

use super::{IMPORTS, Input, enumeration, host, layout, record};
use crate::builtin::Builtin;
use crate::generics::{Generics, Uses, all_equal};
use crate::names::{Namespace, unraw};

/// Generated code names these without a path.
const PRIMITIVES: [&str; 13] = [
    "bool", "usize", "str", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64",
];

/// Past this size a struct fits no host. Kernel files declare such ones only to lay out a whole buffer.
const MAX_UNUSED_SIZE: u64 = i32::MAX as u64;

/// A Rust type.
#[derive(Clone, Default)]
pub(super) struct Rust {
    pub(super) text: String,
    /// The generic types that `text` mentions.
    pub(super) uses: Uses,
    /// Whether it holds a `repr(align)` type, which Rust forbids in a packed struct.
    pub(super) aligned: bool,
}

/// A type in the module `types`.
#[derive(Clone)]
pub(super) struct Defined {
    pub(super) name: String,
    pub(super) uses: Uses,
    pub(super) aligned: bool,
}

/// The contents of the module `types`, as they are gathered.
///
/// A slice of C types is one type in each combination of the generic types, or else a single type.
pub(super) struct Types<'a> {
    input: &'a Input<'a>,
    names: Namespace,
    /// By name and layout, so that a definition is one type whether files share it or repeat it.
    defined: HashMap<String, Defined>,
    /// Each further C name of a type, and the type.
    aliases: Vec<(String, String)>,
    items: String,
    /// These go in a module of their own, where no enum's name can capture a parameter.
    impls: String,
}

impl<'a> Types<'a> {
    pub(super) fn new(input: &'a Input<'a>) -> Self {
        let (defined, aliases, items, impls) = Default::default();
        Self {
            input,
            names: input.structs(&PRIMITIVES),
            defined,
            aliases,
            items,
            impls,
        }
    }

    pub(super) fn generics(&self) -> &'a Generics {
        self.input.generics
    }

    /// Defines a file's named types, and returns the `use` list that gives each its C names.
    pub(super) fn add_file(&mut self, programs: &[Program]) -> String {
        let mut found = Vec::new();
        for definition in programs.iter().flat_map(Program::enums) {
            if name_of(definition.tag(), definition.typedefs()).is_some() {
                found.push((
                    definition.typedefs(),
                    definition.tag(),
                    self.enumeration(definition, "").name,
                ));
            }
        }
        let (mut families, mut by_name) = (Vec::<Vec<&Record>>::new(), HashMap::new());
        for record in programs.iter().flat_map(Program::records) {
            let named = name_of(record.tag(), record.typedefs()).is_some();
            if named && (record.in_signature() || record.size() <= MAX_UNUSED_SIZE) {
                let index = *by_name
                    .entry((record.tag(), record.typedefs().first()))
                    .or_insert(families.len());
                families.resize(families.len().max(index + 1), Vec::new());
                families[index].push(record);
            }
        }
        for family in &families {
            let whole = family.len() == programs.len() && layout::alike(family);
            for records in family.chunks(if whole { family.len() } else { 1 }) {
                found.push((
                    records[0].typedefs(),
                    records[0].tag(),
                    self.record(records, "").name,
                ));
            }
        }

        let typedefs = found
            .iter()
            .flat_map(|(typedefs, _, rust)| typedefs.iter().map(move |c| (c.as_str(), rust)));
        let tags = found
            .iter()
            .filter(|(_, tag, _)| !tag.is_empty())
            .map(|(_, tag, rust)| (*tag, rust));
        let (mut own, mut list) = (Namespace::default(), String::new());
        for (c_name, rust) in typedefs.chain(tags) {
            if let Some(name) = own.claim_exactly(c_name) {
                if name == *rust {
                    emit!(list, "{name},")
                } else {
                    emit!(list, "{rust} as {name},")
                }
            }
            self.aliases.push((c_name.to_owned(), rust.clone()));
        }
        list
    }

    pub(super) fn finish(mut self) -> String {
        for (c_name, rust) in &self.aliases {
            if let Some(alias) = self.names.claim_exactly(c_name) {
                emit!(self.items, "pub use self::{rust} as {alias};");
            }
        }
        if !self.impls.is_empty() {
            emit!(self.items, "mod __methods {{ {IMPORTS} {} }}", self.impls);
        }
        self.items
    }

    /// The Rust type for `types`. A struct or enum with no name of its own is called `hint`.
    pub(super) fn rust(&mut self, types: &[&Type], hint: &str) -> Rust {
        let generics = self.generics();
        let generic = types.len() == generics.combinations;
        if let Some(rust) = generic.then(|| self.generic(types)).flatten() {
            return rust;
        }
        match types[0].kind() {
            TypeKind::Array(_, len) => {
                let element =
                    |ty: &&'_ Type| matches!(ty.kind(), TypeKind::Array(_, other) if other == len);
                if types.iter().all(element) {
                    let elements: Vec<&Type> =
                        types.iter().filter_map(|ty| layout::element(ty)).collect();
                    let element = self.rust(&elements, hint);
                    return Rust {
                        text: format!("[{}; {len}]", element.text),
                        ..element
                    };
                }
            }
            TypeKind::Record(_) => {
                let records: Vec<&Record> =
                    types.iter().filter_map(|ty| layout::record(ty)).collect();
                if records.len() == types.len() && layout::alike(&records) {
                    let defined = self.record(&records, hint);
                    return self.path(defined, generic);
                }
            }
            TypeKind::Enum(definition) if types.len() == 1 => {
                let defined = self.enumeration(definition, hint);
                return self.path(defined, generic);
            }
            kind if types.len() == 1 => {
                let builtin =
                    Builtin::of(kind).expect("only a parameter has `void` or a host type");
                return Rust {
                    text: builtin.rust(),
                    uses: Uses::new(),
                    aligned: builtin.lanes > 1,
                };
            }
            _ => {}
        }
        let each: Vec<Rust> = types.iter().map(|ty| self.rust(&[ty], hint)).collect();
        let aligned = each.iter().any(|rust| rust.aligned);
        let texts: Vec<String> = each.into_iter().map(|rust| rust.text).collect();
        Rust {
            text: generics.select(&texts),
            uses: generics.affecting(&texts),
            aligned,
        }
    }

    /// A generic type itself, or a vector of it, if that is what `types` are.
    fn generic(&self, types: &[&Type]) -> Option<Rust> {
        self.generics()
            .all
            .iter()
            .enumerate()
            .find_map(|(index, generic)| {
                let builtins: Vec<Builtin> = types
                    .iter()
                    .map(|ty| Builtin::of(ty.kind()))
                    .collect::<Option<_>>()?;
                if all_equal(&builtins) && types[0].generic().as_ref() != Some(&generic.c_name) {
                    return None;
                }
                let lanes = builtins[0].lanes;
                let follows = |like: &dyn Fn(Builtin) -> Option<Builtin>| {
                    builtins
                        .iter()
                        .enumerate()
                        .all(|(i, builtin)| like(generic.choice(i)) == Some(*builtin))
                };
                let text = if follows(&Some) {
                    generic.name.clone()
                } else if follows(&|choice| {
                    (choice.lanes == 1).then_some(Builtin { lanes, ..choice })
                }) {
                    format!("{}::Vector{lanes}", generic.name)
                } else {
                    return None;
                };
                Some(Rust {
                    text,
                    uses: [index].into(),
                    aligned: false,
                })
            })
    }

    /// The type that the `types` option gives for `name`, in every combination or in `only` one.
    pub(super) fn host(&self, name: &str, only: Option<usize>) -> Rust {
        let all = &self.input.arguments.host_types;
        let index = all
            .iter()
            .position(|(known, _)| known == name)
            .expect("only `types` makes host types");
        let uses = host::uses(&all[index].1, self.generics());
        self.apply(&format!("__focal::host::Type{index}"), uses, false, only)
    }

    fn path(
        &self,
        Defined {
            name,
            uses,
            aligned,
        }: Defined,
        generic: bool,
    ) -> Rust {
        // Asked for alone, it has the layout of every combination, so what it uses has only one choice.
        self.apply(
            &format!("__focal::types::{name}"),
            uses,
            aligned,
            (!generic).then_some(0),
        )
    }

    /// Gives the type at `path` the arguments that it `uses`.
    fn apply(&self, path: &str, uses: Uses, aligned: bool, only: Option<usize>) -> Rust {
        let generics = self.generics();
        match only {
            None => Rust {
                text: format!("{path}{}", generics.arguments(&uses)),
                uses,
                aligned,
            },
            Some(only) => Rust {
                text: format!("{path}{}", generics.chosen(&uses, only)),
                uses: Uses::new(),
                aligned,
            },
        }
    }

    fn record(&mut self, records: &[&Record], hint: &str) -> Defined {
        let first = records[0];
        let mut fingerprints: Vec<u128> =
            records.iter().map(|record| record.fingerprint()).collect();
        if all_equal(&fingerprints) {
            fingerprints.truncate(1);
        }
        let identity = identity(first.tag(), first.typedefs(), first.place());
        let key = format!("{} {identity} {fingerprints:x?}", first.is_union());
        if let Some(defined) = self.defined.get(&key) {
            return defined.clone();
        }
        let name = self
            .names
            .claim(name_of(first.tag(), first.typedefs()).unwrap_or(hint));
        let layout = layout::Layout::new(self, records, unraw(&name));
        record::write(
            &mut self.items,
            &mut self.impls,
            self.input.generics,
            &name,
            records,
            &layout,
        );
        let defined = Defined {
            name,
            uses: layout.uses,
            aligned: layout.aligned,
        };
        self.defined.insert(key, defined.clone());
        defined
    }

    fn enumeration(&mut self, definition: &Enum, hint: &str) -> Defined {
        let values: Vec<_> = definition
            .variants()
            .iter()
            .map(|it| (it.name(), it.value()))
            .collect();
        let identity = identity(definition.tag(), definition.typedefs(), definition.place());
        let key = format!("enum {identity} {:?} {values:?}", definition.scalar());
        let defined = self.defined.entry(key).or_insert_with(|| {
            let name = self
                .names
                .claim(name_of(definition.tag(), definition.typedefs()).unwrap_or(hint));
            enumeration::write(&mut self.items, &mut self.impls, &name, definition);
            Defined {
                name,
                uses: Uses::new(),
                aligned: false,
            }
        });
        defined.clone()
    }
}

/// The C name that the Rust type takes.
pub(super) fn name_of<'a>(tag: &'a str, typedefs: &'a [String]) -> Option<&'a str> {
    typedefs
        .first()
        .map(String::as_str)
        .or((!tag.is_empty()).then_some(tag))
}

/// The tag comes first, because each file that includes a header may add a typedef of its own.
fn identity(tag: &str, typedefs: &[String], place: &Place) -> String {
    match (tag, typedefs) {
        ("", []) => format!(
            "{}:{}:{}",
            place.path().display(),
            place.line(),
            place.column()
        ),
        ("", [name, ..]) => name.clone(),
        _ => tag.to_owned(),
    }
}
