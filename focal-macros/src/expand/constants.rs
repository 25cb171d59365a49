//! Writes a file's numeric macros, and the constants of its unnamed enums.

use std::collections::{HashMap, HashSet};

use focal_syntax::{Number, Program, Scalar};

use super::docs;
use super::types::name_of;
use crate::builtin::Builtin;
use crate::names::Namespace;

struct Constant<'a> {
    name: &'a str,
    doc: &'a str,
    /// Its type, `=` and its value.
    definition: String,
}

/// Writes the constants that are the same in every combination of the generic types.
pub(super) fn write(out: &mut String, programs: &[Program]) {
    let mut all = constants(&programs[0]);
    for program in &programs[1..] {
        let others: HashMap<_, _> = constants(program)
            .into_iter()
            .map(|it| (it.name, it.definition))
            .collect();
        all.retain(|constant| others.get(constant.name) == Some(&constant.definition));
    }
    let names = Namespace::default().keep_all(all.iter().map(|constant| constant.name));
    for (
        Constant {
            name,
            doc,
            definition,
        },
        rust,
    ) in all.iter().zip(names)
    {
        emit!(
            *out,
            "{} pub const {rust}: {definition};",
            docs::commented(doc, &format!("The value of `{name}`."))
        );
    }
}

fn constants(program: &Program) -> Vec<Constant<'_>> {
    let mut all = Vec::new();
    for constant in program.constants() {
        let definition = definition(constant.scalar(), constant.value());
        all.extend(definition.map(|definition| Constant {
            name: constant.name(),
            doc: constant.doc(),
            definition,
        }));
    }
    let macros: HashSet<&str> = all.iter().map(|constant| constant.name).collect();
    for unnamed in program
        .enums()
        .iter()
        .filter(|it| name_of(it.tag(), it.typedefs()).is_none())
    {
        for variant in unnamed
            .variants()
            .iter()
            .filter(|variant| !macros.contains(variant.name()))
        {
            // In C an enum's constant is an `int` if it fits one, whatever holds the enum.
            let scalar = if i32::try_from(variant.value()).is_ok() {
                Scalar::Int
            } else {
                unnamed.scalar()
            };
            let definition = definition(scalar, Number::Int(variant.value()));
            all.extend(definition.map(|definition| Constant {
                name: variant.name(),
                doc: variant.doc(),
                definition,
            }));
        }
    }
    all
}

fn definition(scalar: Scalar, number: Number) -> Option<String> {
    let ty = Builtin::scalar(scalar).rust();
    let value = match (number, scalar) {
        (_, Scalar::Half) => return None,
        (Number::Int(value), Scalar::Bool) => return Some(format!("bool = {}", value != 0)),
        (Number::Int(value), _) => value.to_string(),
        (Number::Float(value), _) if value.is_nan() => format!("{ty}::NAN"),
        (Number::Float(f64::INFINITY), _) => format!("{ty}::INFINITY"),
        (Number::Float(f64::NEG_INFINITY), _) => format!("{ty}::NEG_INFINITY"),
        (Number::Float(value), Scalar::Float) => format!("{:?}", value as f32),
        (Number::Float(value), _) => format!("{value:?}"),
        _ => return None,
    };
    Some(format!("{ty} = {value}"))
}
