//! The parser's types as the model's.

use std::fmt::Write;
use std::sync::Arc;

use crate::parse::{Heading, Parsed, Scope, Shape, Ty};
use crate::source::Sources;
use crate::symbols::Sym;
use crate::token::Pos;
use crate::{Enum, Field, Record, Type, TypeKind, Variant, comments};

/// The records and enums of a file, by the parser's indices. Those that couldn't be read are missing.
pub(super) struct Types<'a> {
    scope: &'a Scope,
    sources: &'a Sources,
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
        let (scalar, enumerators) = self.scope.enums[index].body.as_ref()?.as_ref().ok()?;
        let variants = enumerators.iter().map(|enumerator| Variant {
            name: self.text(enumerator.name),
            doc: self.member_doc(heading, enumerator.start, enumerator.end),
            value: enumerator.value,
        });
        let variants: Vec<Variant> = variants.collect();
        let outline: String = variants
            .iter()
            .map(|variant| format!("{}={},", variant.name, variant.value))
            .collect();
        Some(Arc::new(Enum {
            tag: self.text(heading.tag),
            typedefs: self.typedefs(heading),
            doc: comments::above(self.sources, heading.start),
            place: self.sources.place(heading.pos),
            scalar: *scalar,
            variants,
            fingerprint: fnv(&outline),
        }))
    }

    /// The members that a macro writes have its place, and must not take its comment.
    fn member_doc(&self, heading: &Heading, start: Pos, end: Pos) -> String {
        if start <= heading.pos {
            String::new()
        } else {
            comments::above_or_beside(self.sources, start, end)
        }
    }

    fn record(&self, index: usize, in_signature: bool) -> Option<Arc<Record>> {
        let definition = &self.scope.records[index];
        let (heading, body) = (
            &definition.heading,
            definition.body.as_ref()?.as_ref().ok()?,
        );
        let mut fields = vec![];
        let mut outline = format!("{} {} {}", definition.is_union, body.size, body.align);
        for member in &body.members {
            let (name, ty) = (
                self.text(member.name),
                self.lower(member.ty, member.start).ok()?,
            );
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
            Shape::Record(index) if self.scope.records[index as usize].body.is_none() => {
                return without_size(TypeKind::Void);
            }
            Shape::Host(name) => return without_size(TypeKind::Host(self.text(name))),
            _ => {}
        }
        let (size, align) = self.scope.layout(ty, pos)?;
        let kind = match (ty.shape, self.scope.target(ty)) {
            (Shape::Scalar(scalar), _) => Some(TypeKind::Scalar(scalar)),
            (Shape::Vector(scalar, lanes), _) => Some(TypeKind::Vector(scalar, lanes)),
            (Shape::Atomic(scalar), _) => Some(TypeKind::Atomic(scalar)),
            (Shape::Array(_, length), Some(element)) => Some(TypeKind::Array(
                Box::new(self.lower(element, pos)?),
                length.unwrap_or(0),
            )),
            (Shape::Record(index), _) => self.records[index as usize].clone().map(TypeKind::Record),
            (Shape::Enum(index), _) => self.enums[index as usize].clone().map(TypeKind::Enum),
            _ => Some(TypeKind::Pointer),
        };
        let kind =
            kind.ok_or_else(|| crate::source::Fault::new(pos, "this type is not defined yet"))?;
        Ok(Type {
            kind,
            size,
            align,
            generic: (ty.generic != 0).then(|| self.text(ty.generic)),
        })
    }
}

/// Writes a type's layout, leaving each record in it to `record`.
pub(super) fn write_layout(
    ty: &Type,
    out: &mut String,
    record: &mut dyn FnMut(&Arc<Record>, &mut String),
) {
    match &ty.kind {
        TypeKind::Record(inner) => record(inner, out),
        TypeKind::Array(element, length) => {
            _ = write!(out, "[{length}]");
            write_layout(element, out, record);
        }
        TypeKind::Enum(inner) => {
            _ = write!(
                out,
                "enum {} {:x}",
                inner.scalar.name(),
                inner.fingerprint >> 64
            )
        }
        _ => out.push_str(&resolved(ty)),
    }
}

/// A type as a resolved signature spells it.
pub(super) fn resolved(mut ty: &Type) -> String {
    let mut lengths = String::new();
    while let TypeKind::Array(element, length) = &ty.kind {
        _ = write!(lengths, "[{length}]");
        ty = element;
    }
    let name = match &ty.kind {
        TypeKind::Void | TypeKind::Array(..) => "void".into(),
        TypeKind::Scalar(scalar) => scalar.name().into(),
        TypeKind::Vector(scalar, lanes) => format!("{}{lanes}", scalar.name()),
        TypeKind::Atomic(scalar) => format!("atomic_{}", scalar.name()),
        TypeKind::Pointer => "pointer".into(),
        TypeKind::Record(record) => {
            let align = if lengths.is_empty() {
                ty.align
            } else {
                record.align
            };
            format!(
                "{}{{{},{align}}}",
                if record.is_union { "union" } else { "struct" },
                ty.size
            )
        }
        TypeKind::Enum(_) => "enum".into(),
        TypeKind::Host(name) => name.clone(),
    };
    name + &lengths
}

/// The 128-bit FNV-1a hash, which unlike the standard library's is the same in every build.
fn fnv(text: &str) -> u128 {
    let mut hash: u128 = 0x6c62_272e_07bb_0142_62b8_2175_6295_c58d;
    // A slice pattern, because an iterator is slow in a proc macro's unoptimised build.
    let mut bytes = text.as_bytes();
    while let [byte, rest @ ..] = bytes {
        hash = (hash ^ *byte as u128).wrapping_mul(1 << 88 | 0x13b);
        bytes = rest;
    }
    hash
}
