//! The model's types as text, for signatures and for comparing layouts.

use std::collections::HashSet;
use std::fmt::Write;

use crate::model::{ParamKind, Record, Space, Type, TypeKind};

/// Beyond these sizes, a kernel's layout gives a record's fingerprint instead of its fields.
const MOST_FIELDS: usize = 64;
const MOST_RECORDS: usize = 16;

/// A parameter's type, in which `spell` writes the data type.
pub(super) fn parameter_type(kind: &ParamKind, spell: impl FnOnce(&Type) -> String) -> String {
    match kind {
        ParamKind::Value(ty) => spell(ty),
        ParamKind::Pointer(pointer) if pointer.is_const && pointer.space == Space::Global => {
            format!("global const {}*", spell(&pointer.pointee))
        }
        ParamKind::Pointer(pointer) => {
            format!("{} {}*", pointer.space.name(), spell(&pointer.pointee))
        }
        ParamKind::Image(shape, access) => format!("{} {}", access.name(), shape.name()),
        ParamKind::Sampler => "sampler_t".into(),
    }
}

/// A type as a resolved signature spells it.
pub(crate) fn resolved(mut ty: &Type) -> String {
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
            let is_element = !lengths.is_empty();
            let align = if is_element { record.align } else { ty.align };
            format!("{}{{{},{align}}}", keyword(record), ty.size)
        }
        TypeKind::Enum(_) => "enum".into(),
        TypeKind::Host(name) => name.clone(),
    };
    name + &lengths
}

/// A type down to its fields. `described` has the fingerprints of the records that were already
/// written out. Such a record is written as its fingerprint from then on.
pub(super) fn deep_layout(ty: &Type, described: &mut HashSet<u128>) -> String {
    let mut text = String::new();
    write_layout(ty, &mut text, &mut |record, out| {
        let is_too_long = record.fields.len() > MOST_FIELDS || described.len() > MOST_RECORDS;
        if is_too_long || !described.insert(record.fingerprint) {
            _ = write!(out, "#{:x}", record.fingerprint >> 64);
            return;
        }
        let mut fields = vec![];
        for field in &record.fields {
            let layout = deep_layout(&field.ty, described);
            fields.push(format!("{}@{}: {layout};", field.name, field.offset));
        }
        let Record { size, align, .. } = record;
        let fields = fields.join(" ");
        _ = write!(out, "{}({size},{align}){{{fields}}}", keyword(record));
    });
    text
}

/// Writes a type's layout, and calls `write_record` for a record in it.
pub(super) fn write_layout(
    ty: &Type,
    out: &mut String,
    write_record: &mut dyn FnMut(&Record, &mut String),
) {
    match &ty.kind {
        TypeKind::Record(record) => write_record(record, out),
        TypeKind::Array(element, length) => {
            _ = write!(out, "[{length}]");
            write_layout(element, out, write_record);
        }
        TypeKind::Enum(definition) => {
            let scalar = definition.scalar.name();
            _ = write!(out, "enum {scalar} {:x}", definition.fingerprint >> 64);
        }
        _ => out.push_str(&resolved(ty)),
    }
}

fn keyword(record: &Record) -> &'static str {
    if record.is_union { "union" } else { "struct" }
}
