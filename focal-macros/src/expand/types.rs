//! Maps C types to Rust types, and keeps one Rust type for each distinct definition.
//!
//! Where a function takes a slice of C types, they are one declaration's type in each combination
//! of the generic types, or else a single type.

use std::path::Path;

use focal_syntax::{Enum, Place, Record, Scalar, Type, TypeKind};

use super::code::{IMPORTS, emit};
use super::definition::{TypesCode, c_name};
use super::indices::Indices;
use super::input::Input;
use super::layout::{self, Layout};
use super::record::RustStruct;
use super::rust_type::{RustType, TypeArguments, TypeConstructor};
use super::{derives, enumeration, serde_impls};
use crate::builtin::Builtin;
use crate::equal::all_equal;
use crate::generics::{Generic, GenericSet, Generics};
use crate::names::{Namespace, unraw};

/// Generated code names these without a path, so no generated type may have their names.
const PRIMITIVES: [&str; 13] = [
    "bool", "usize", "str", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64",
];

/// Definitions with equal keys are one Rust type, whether files share them or repeat them.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key<'a> {
    identity: Identity<'a>,
    contents: Contents,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Identity<'a> {
    Named(&'a str),
    Unnamed {
        path: &'a Path,
        line: u32,
        column: u32,
    },
}

impl<'a> Identity<'a> {
    /// The tag is preferred, because each file that includes a header may add its own typedef.
    fn new(tag: &'a str, typedefs: &'a [String], place: &'a Place) -> Self {
        match typedefs {
            _ if !tag.is_empty() => Self::Named(tag),
            [first, ..] => Self::Named(first),
            [] => Self::Unnamed {
                path: place.path(),
                line: place.line(),
                column: place.column(),
            },
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Contents {
    Record {
        is_union: bool,
        fingerprints: Vec<u128>,
    },
    Enum {
        scalar: Scalar,
        fingerprint: u128,
    },
}

/// A type in the module `types`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TypeId(usize);

/// The contents of the module `types`, as they are gathered.
pub(super) struct Types<'a> {
    input: &'a Input<'a>,
    names: Namespace,
    indices: Indices<Key<'a>>,
    /// The type for each of `indices`.
    defined: Vec<TypeConstructor>,
    code: TypesCode,
}

impl<'a> Types<'a> {
    pub(super) fn new(input: &'a Input<'a>) -> Self {
        Self {
            input,
            names: input.struct_names(&PRIMITIVES),
            indices: Indices::default(),
            defined: Vec::new(),
            code: TypesCode::default(),
        }
    }

    pub(super) fn generics(&self) -> &'a Generics {
        self.input.generics
    }

    pub(super) fn name(&self, id: TypeId) -> &str {
        &self.defined[id.0].name
    }

    /// The code of the module, and its names. Each of `aliases` is a further C name for a type,
    /// which the type gets if the name is still free.
    pub(super) fn finish(mut self, aliases: &[(&str, TypeId)]) -> (String, Namespace) {
        let TypesCode { mut items, impls } = self.code;
        for (c_name, id) in aliases {
            if let Some(alias) = self.names.claim_exactly(c_name) {
                emit!(
                    items,
                    "pub use self::{} as {alias};",
                    self.defined[id.0].name
                );
            }
        }
        if !impls.is_empty() {
            emit!(items, "mod __methods {{ {IMPORTS} {impls} }}");
        }
        (items, self.names)
    }

    /// The Rust type for `types`. A struct or an enum that has no name is called `fallback_name`.
    pub(super) fn rust_type(&mut self, types: &[&'a Type], fallback_name: &str) -> RustType {
        let generics = self.generics();
        let has_every_combination = types.len() == generics.combinations;
        if has_every_combination && let Some(rust) = as_type_parameter(types, generics) {
            return rust;
        }
        // A definition that is asked for in one combination has the same layout in all of them, so
        // any combination's choices will do.
        let arguments = if has_every_combination {
            TypeArguments::Generic
        } else {
            TypeArguments::Of(0)
        };
        let id = match types[0].kind() {
            TypeKind::Array(_, len) => match elements(types, *len) {
                Some(elements) => {
                    let element = self.rust_type(&elements, fallback_name);
                    let text = format!("[{}; {len}]", element.text);
                    return RustType { text, ..element };
                }
                None => return self.select(types, fallback_name),
            },
            TypeKind::Record(_) => match alike_records(types) {
                Some(records) => self.define_record(&records, fallback_name),
                None => return self.select(types, fallback_name),
            },
            _ if types.len() > 1 => return self.select(types, fallback_name),
            TypeKind::Enum(definition) => self.define_enum(definition, fallback_name),
            kind => {
                let builtin =
                    Builtin::of(kind).expect("only a parameter has `void` or a host type");
                return RustType {
                    text: builtin.rust(),
                    generics: GenericSet::new(),
                    holds_repr_align: builtin.lanes > 1,
                };
            }
        };
        self.defined[id.0].apply("__focal::types", arguments, generics)
    }

    /// Maps each combination's type by itself, and selects among the results.
    fn select(&mut self, types: &[&'a Type], fallback_name: &str) -> RustType {
        let mut texts = Vec::new();
        let mut holds_repr_align = false;
        for &ty in types {
            let rust = self.rust_type(&[ty], fallback_name);
            holds_repr_align |= rust.holds_repr_align;
            texts.push(rust.text);
        }
        RustType {
            text: self.generics().select(&texts),
            generics: self.generics().affecting(&texts),
            holds_repr_align,
        }
    }

    /// The type that the `types` option gives for `c_name`.
    pub(super) fn host_type(&self, c_name: &str, arguments: TypeArguments) -> RustType {
        let host_types = &self.input.arguments.host_types;
        let index = host_types
            .iter()
            .position(|host_type| host_type.c_name == c_name)
            .expect("only the `types` option makes host types");
        let alias = TypeConstructor {
            name: format!("Type{index}"),
            parameters: self.generics().mentioned_in(&host_types[index].rust),
            holds_repr_align: false,
        };
        alias.apply("__focal::host", arguments, self.generics())
    }

    /// Finds or writes the type for `records`, which are alike.
    pub(super) fn define_record(&mut self, records: &[&'a Record], fallback_name: &str) -> TypeId {
        let first = records[0];
        let mut fingerprints = vec![first.fingerprint()];
        if records.len() > 1 && !all_equal(records.iter().map(|record| record.fingerprint())) {
            fingerprints = records.iter().map(|record| record.fingerprint()).collect();
        }
        let key = Key {
            identity: Identity::new(first.tag(), first.typedefs(), first.place()),
            contents: Contents::Record {
                is_union: first.is_union(),
                fingerprints,
            },
        };
        if let Some(index) = self.indices.find(&key) {
            return TypeId(index);
        }

        let generics = self.generics();
        let name = self
            .names
            .claim(c_name(first.tag(), first.typedefs()).unwrap_or(fallback_name));
        let layout = Layout::new(records, generics, |types, member| {
            self.rust_type(types, &format!("{}_{member}", unraw(&name)))
        });
        let rust_struct = RustStruct {
            name: &name,
            records,
            layout: &layout,
            generics,
        };
        let derives = &self.input.arguments.derives;
        let macros = derives::unknown_macros(&rust_struct, derives);
        rust_struct.write(&mut self.code, &macros);
        derives::write_for_struct(&mut self.code.impls, &rust_struct, derives);
        serde_impls::write(&mut self.code.impls, &rust_struct, derives);
        self.defined.push(TypeConstructor {
            name,
            parameters: layout.generics,
            holds_repr_align: layout.holds_repr_align,
        });
        TypeId(self.indices.add(key))
    }

    /// Finds or writes the type for an enum.
    pub(super) fn define_enum(&mut self, definition: &'a Enum, fallback_name: &str) -> TypeId {
        let key = Key {
            identity: Identity::new(definition.tag(), definition.typedefs(), definition.place()),
            contents: Contents::Enum {
                scalar: definition.scalar(),
                fingerprint: definition.fingerprint(),
            },
        };
        if let Some(index) = self.indices.find(&key) {
            return TypeId(index);
        }

        let c_name = c_name(definition.tag(), definition.typedefs());
        let name = self.names.claim(c_name.unwrap_or(fallback_name));
        let derives = &self.input.arguments.derives;
        enumeration::write(&mut self.code, &name, definition, derives);
        self.defined.push(TypeConstructor {
            name,
            parameters: GenericSet::new(),
            holds_repr_align: false,
        });
        TypeId(self.indices.add(key))
    }
}

/// The element types, if each of `types` is an array of `len` elements.
fn elements<'a>(types: &[&'a Type], len: u64) -> Option<Vec<&'a Type>> {
    let element = |ty: &&'a Type| match ty.kind() {
        TypeKind::Array(element, own_len) if *own_len == len => Some(&**element),
        _ => None,
    };
    types.iter().map(element).collect()
}

/// The records, if each of `types` is one and a single Rust struct can stand for them all.
fn alike_records<'a>(types: &[&'a Type]) -> Option<Vec<&'a Record>> {
    let record = |ty: &&'a Type| match ty.kind() {
        TypeKind::Record(record) => Some(&**record),
        _ => None,
    };
    let records: Vec<&Record> = types.iter().map(record).collect::<Option<_>>()?;
    layout::alike(&records).then_some(records)
}

/// `Real` or `Real::Vector4`, for example, if `types` are a generic type or a vector of it.
fn as_type_parameter(types: &[&Type], generics: &Generics) -> Option<RustType> {
    let builtins: Vec<Builtin> = types
        .iter()
        .map(|ty| Builtin::of(ty.kind()))
        .collect::<Option<_>>()?;
    let varies = !all_equal(&builtins);
    generics
        .all
        .iter()
        .enumerate()
        .find_map(|(index, generic)| {
            // A type that never varies may equal a generic type's only choice by chance.
            let is_written_so = types[0].generic().as_ref() == Some(&generic.c_name);
            if !varies && !is_written_so {
                return None;
            }
            Some(RustType {
                text: in_terms_of(generic, &builtins)?,
                generics: GenericSet::from([index]),
                holds_repr_align: false,
            })
        })
}

/// How to write `builtins` with `generic`, if each is its choice or each is a vector of that.
fn in_terms_of(generic: &Generic, builtins: &[Builtin]) -> Option<String> {
    let choices = (0..builtins.len()).map(|combination| generic.choice(combination));
    let pairs = || choices.clone().zip(builtins.iter().copied());
    let lanes = builtins[0].lanes;
    if pairs().all(|(choice, builtin)| builtin == choice) {
        Some(generic.name.clone())
    } else if pairs()
        .all(|(choice, builtin)| choice.lanes == 1 && builtin == Builtin { lanes, ..choice })
    {
        Some(generic.vector(lanes))
    } else {
        None
    }
}
