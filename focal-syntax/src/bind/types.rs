//! The parser's types as the model's.

use std::fmt::Write;
use std::sync::Arc;

use super::spelling::write_layout;
use crate::comments;
use crate::model::{Enum, Field, Record, Type, TypeKind, Variant};
use crate::parse::{Heading, Parsed, Scope, Shape, Ty};
use crate::source::{Fault, Sources};
use crate::symbols::{self as sym, Sym};
use crate::token::Pos;

/// The records and enums of a file, by the parser's indices. One that couldn't be read is `None`.
pub(super) struct Types<'a> {
    pub(super) scope: &'a Scope,
    pub(super) sources: &'a Sources,
    pub(super) records: Vec<Option<Arc<Record>>>,
    pub(super) enums: Vec<Option<Arc<Enum>>>,
}

impl<'a> Types<'a> {
    /// `in_signature` says which records the kernels need.
    pub(super) fn new(
        scope: &'a Scope,
        sources: &'a Sources,
        in_signature: impl Fn(u32) -> bool,
    ) -> Self {
        let mut types = Self {
            scope,
            sources,
            records: vec![None; scope.records.len()],
            enums: vec![],
        };
        types.enums = (0..scope.enums.len())
            .map(|index| types.enumeration(index))
            .collect();
        for &index in &scope.completed {
            types.records[index as usize] = types.record(index as usize, in_signature(index));
        }
        types
    }

    fn text(&self, sym: Sym) -> String {
        self.sources.symbols.text(sym).into()
    }

    fn typedefs(&self, heading: &Heading) -> Vec<String> {
        heading
            .typedefs
            .iter()
            .map(|&name| self.text(name))
            .collect()
    }

    fn enumeration(&self, index: usize) -> Option<Arc<Enum>> {
        let heading = &self.scope.enums[index].heading;
        let body = self.scope.enums[index].body()?;
        let mut variants = vec![];
        let mut outline = String::new();
        for enumerator in &body.enumerators {
            let name = self.text(enumerator.name);
            _ = write!(outline, "{name}={},", enumerator.value);
            variants.push(Variant {
                name,
                doc: self.member_doc(heading, enumerator.start, enumerator.end),
                value: enumerator.value,
            });
        }
        Some(Arc::new(Enum {
            tag: self.text(heading.tag),
            typedefs: self.typedefs(heading),
            doc: comments::above(self.sources, heading.start),
            place: self.sources.place(heading.pos),
            scalar: body.scalar,
            variants,
            fingerprint: fnv(&outline),
        }))
    }

    /// A member's comment. If one macro call wrote the whole type, its members have the place of
    /// that call, and must not take its comment.
    fn member_doc(&self, heading: &Heading, start: Pos, end: Pos) -> String {
        if start <= heading.pos {
            String::new()
        } else {
            comments::above_or_beside(self.sources, start, end)
        }
    }

    fn record(&self, index: usize, in_signature: bool) -> Option<Arc<Record>> {
        let definition = &self.scope.records[index];
        let heading = &definition.heading;
        let body = definition.body()?;
        let mut fields = vec![];
        let mut outline = format!("{} {} {}", definition.is_union, body.size, body.align);
        for member in &body.members {
            let name = self.text(member.name);
            let ty = self.lower(member.ty, member.start).ok()?;
            _ = write!(outline, ";{name}@{}:", member.offset);
            write_layout(&ty, &mut outline, &mut |record, out| {
                _ = write!(out, "{:x}", record.fingerprint)
            });
            fields.push(Field {
                name,
                doc: self.member_doc(heading, member.start, member.end),
                ty,
                offset: member.offset,
            });
        }
        Some(Arc::new(Record {
            is_union: definition.is_union,
            tag: self.text(heading.tag),
            typedefs: self.typedefs(heading),
            doc: comments::above(self.sources, heading.start),
            place: self.sources.place(heading.pos),
            fields,
            size: body.size,
            align: body.align,
            is_packed: body.is_packed,
            in_signature,
            fingerprint: fnv(&outline),
        }))
    }

    /// The model of a type that is used at `pos`. A struct that is never defined becomes `void`.
    pub(super) fn lower(&self, ty: Ty, pos: Pos) -> Parsed<Type> {
        let without_size = |kind| {
            Ok(Type {
                kind,
                size: 0,
                align: 1,
                generic: None,
            })
        };
        match ty.shape {
            Shape::Void => return without_size(TypeKind::Void),
            Shape::Record(index) if !self.scope.records[index as usize].is_defined() => {
                return without_size(TypeKind::Void);
            }
            Shape::Host(name) => return without_size(TypeKind::Host(self.text(name))),
            _ => {}
        }
        let layout = self.scope.layout(ty, pos)?;
        let undefined = || Fault::new(pos, "this type is not defined yet");
        let kind = match ty.shape {
            Shape::Scalar(scalar) => TypeKind::Scalar(scalar),
            Shape::Vector(scalar, lanes) => TypeKind::Vector(scalar, lanes),
            Shape::Atomic(scalar) => TypeKind::Atomic(scalar),
            Shape::Array(_, length) => {
                let element = self.scope.target(ty).ok_or_else(undefined)?;
                TypeKind::Array(Box::new(self.lower(element, pos)?), length.unwrap_or(0))
            }
            Shape::Record(index) => {
                TypeKind::Record(self.records[index as usize].clone().ok_or_else(undefined)?)
            }
            Shape::Enum(index) => {
                TypeKind::Enum(self.enums[index as usize].clone().ok_or_else(undefined)?)
            }
            // No other shape has a layout.
            _ => TypeKind::Pointer,
        };
        Ok(Type {
            kind,
            size: layout.size,
            align: layout.align,
            generic: (ty.generic != sym::NONE).then(|| self.text(ty.generic)),
        })
    }
}

/// The 128-bit FNV-1a hash, which unlike the standard library's is the same in every build.
pub(super) fn fnv(text: &str) -> u128 {
    let mut hash: u128 = 0x6c62_272e_07bb_0142_62b8_2175_6295_c58d;
    // A slice pattern, because an iterator is slow in a proc macro's unoptimised build.
    let mut bytes = text.as_bytes();
    while let [byte, rest @ ..] = bytes {
        hash = (hash ^ *byte as u128).wrapping_mul(1 << 88 | 0x13b);
        bytes = rest;
    }
    hash
}
