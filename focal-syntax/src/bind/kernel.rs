//! A kernel's definition as the model's kernel, refusing the parameters that no host can pass.

use std::collections::HashSet;
use std::fmt::Write;
use std::sync::Arc;

use super::types::{Types, resolved, write_layout};
use crate::parse::{Function, Parameter, Parsed, Scope, Shape, Ty};
use crate::source::{Fault, Sources};
use crate::token::{Token, spell};
use crate::{
    Access, Bound, Kernel, Param, ParamKind, Pointer, Record, Scalar, Space, Std, Type, TypeKind,
    comments,
};

pub(super) struct Binder<'a> {
    pub(super) tokens: &'a [Token],
    pub(super) scope: &'a Scope,
    pub(super) sources: &'a Sources,
    pub(super) types: &'a Types<'a>,
}

impl Binder<'_> {
    /// Binds a kernel, with nothing yet learnt from its body, or gives all its faults.
    pub(super) fn kernel(
        &self,
        function: &Function,
        parameters: &Parsed<Vec<Parameter>>,
    ) -> Result<Kernel, Vec<Fault>> {
        let symbols = &self.sources.symbols;
        let (name, pos) = (
            symbols.text(function.name),
            self.tokens[function.name_at].pos,
        );
        let blame = |part: String, fault: Fault| {
            Fault::new(
                fault.pos,
                format!("kernel `{name}`{part}: {}", fault.message),
            )
        };
        let parameters = parameters
            .as_ref()
            .map_err(|fault| vec![blame(String::new(), fault.clone())])?;
        let mut faults = vec![];
        match function.result.shape {
            Shape::Void => {}
            Shape::Broken(_) => faults.extend(
                self.scope
                    .layout(function.result, pos)
                    .err()
                    .map(|f| blame(String::new(), f)),
            ),
            _ => faults.push(Fault::new(
                pos,
                format!("kernel `{name}` must return `void`"),
            )),
        }
        let (mut params, mut resolutions, mut layouts) = (vec![], vec![], vec![]);
        let (mut names, mut described) = (HashSet::new(), HashSet::new());
        let mut has_buffer = false;
        for (index, parameter) in parameters.iter().enumerate() {
            let own = symbols.text(parameter.name);
            let kind = match parameter.name == 0 || names.insert(parameter.name) {
                true => self.kind(parameter, has_buffer),
                false => Err(Fault::new(parameter.pos, "another parameter has this name")),
            };
            match kind {
                Ok(kind) => {
                    has_buffer |= matches!(kind, ParamKind::Pointer(_));
                    let pointee = self
                        .scope
                        .target(parameter.ty)
                        .map_or("", |pointee| symbols.text(pointee.written));
                    let resolution = describe(&kind, |ty| match ty.kind {
                        TypeKind::Atomic(_) if pointee.starts_with("atomic_") => pointee.into(),
                        _ => resolved(ty),
                    });
                    resolutions.push(format!("{resolution} {own}").trim_end().to_owned());
                    layouts.push(describe(&kind, |ty| layout(ty, &mut described)));
                    let written = spell(&self.tokens[parameter.tokens.clone()], symbols);
                    params.push(Param {
                        name: own.into(),
                        written,
                        kind,
                    });
                }
                Err(fault) if own.is_empty() => {
                    faults.push(blame(format!(", parameter {}", index + 1), fault))
                }
                Err(fault) => faults.push(blame(format!(", parameter `{own}`"), fault)),
            }
        }
        if !faults.is_empty() {
            return Err(faults);
        }
        let written: Vec<&str> = params.iter().map(|param| param.written.as_str()).collect();
        let mut docs = [&function.start]
            .into_iter()
            .chain(&function.prototypes)
            .map(|&start| comments::above(self.sources, self.tokens[start].pos));
        Ok(Kernel {
            name: name.into(),
            doc: docs.find(|doc| !doc.is_empty()).unwrap_or_default(),
            place: self.sources.place(pos),
            written: format!("{name}({})", written.join(", ")),
            resolved: format!("{name}({})", resolutions.join(", ")),
            layout: layouts.join(", "),
            params,
            required_group_size: function.attributes.required_size,
            facts: String::new(),
        })
    }

    /// `after_pointer` says whether a pointer parameter comes before it.
    fn kind(&self, parameter: &Parameter, after_pointer: bool) -> Parsed<ParamKind> {
        let Parameter { ty, pos, .. } = *parameter;
        let refuse = |reason: &str| Err(Fault::new(pos, reason));
        match (ty.shape, self.scope.target(ty)) {
            (Shape::Image(shape), _) => Ok(ParamKind::Image(
                shape,
                ty.qualifiers.access.unwrap_or(Access::ReadOnly),
            )),
            (Shape::Sampler, _) => Ok(ParamKind::Sampler),
            (Shape::DeviceOnly("pipe"), _) => refuse("pipes are not supported"),
            (Shape::DeviceOnly("queue_t"), _) => {
                refuse("device queues (`queue_t`) are not supported")
            }
            (Shape::Pointer(_), Some(target)) => {
                let pointee = self.types.lower(target, pos)?;
                if pointee.kind == TypeKind::Pointer && self.scope.std < Std::Cl20 {
                    return refuse("OpenCL 1.2 forbids a pointer to a pointer");
                }
                let Some(space) = target.qualifiers.space else {
                    return refuse(
                        "a pointer needs an address space: put `global`, `constant` or `local` before its type",
                    );
                };
                let is_const = target.qualifiers.is_const || space == Space::Constant;
                let (is_restrict, bound) = (ty.qualifiers.is_restrict, Bound::Unknown);
                Ok(ParamKind::Pointer(Pointer {
                    space,
                    is_const,
                    is_restrict,
                    pointee,
                    bound,
                    bound_text: String::new(),
                }))
            }
            (Shape::Void, _) => refuse("a parameter can't be `void`"),
            (Shape::Host(_), _) => self.types.lower(ty, pos).map(ParamKind::Value),
            _ => {
                self.scope.layout(ty, pos)?;
                if let Some(space) = ty.qualifiers.space {
                    return refuse(&format!(
                        "only what a pointer points to can be `{}`: is a `*` missing?",
                        space.name()
                    ));
                }
                // Compilers let a struct hold the type of an earlier parameter, so there the device decides.
                let takes_pointers = after_pointer || self.scope.std >= Std::Cl20;
                match self.forbidden(ty, takes_pointers, &mut HashSet::new()) {
                    Some((what, advice)) if self.scope.body(ty).is_some() => refuse(&format!(
                        "OpenCL forbids passing by value a struct or union that holds {what}: {advice}"
                    )),
                    Some((what, advice)) => {
                        refuse(&format!("OpenCL forbids passing {what} by value: {advice}"))
                    }
                    None => self.types.lower(ty, pos).map(ParamKind::Value),
                }
            }
        }
    }

    /// What, in a type or its members, can't be passed by value, and what to do about it.
    fn forbidden(
        &self,
        ty: Ty,
        takes_pointers: bool,
        seen: &mut HashSet<u32>,
    ) -> Option<(String, String)> {
        let ty = self.scope.element(ty);
        match (ty.shape, ty.exact) {
            (Shape::Scalar(Scalar::Bool), _) => {
                Some(("a `bool`".into(), "use `uchar` or `int`".into()))
            }
            (Shape::Scalar(scalar @ (Scalar::Long | Scalar::ULong)), Some(name)) => Some((
                format!("a `{name}`"),
                format!("its size is the device's, so use `{}`", scalar.name()),
            )),
            (Shape::Pointer(_), _) if !takes_pointers => Some((
                "a pointer".into(),
                "make that a parameter of its own".into(),
            )),
            (Shape::Record(index), _) if seen.insert(index) => self
                .scope
                .body(ty)?
                .members
                .iter()
                .find_map(|member| self.forbidden(member.ty, takes_pointers, seen)),
            _ => None,
        }
    }
}

/// A parameter's kind as text, with `spell` for its data type.
fn describe(kind: &ParamKind, spell: impl FnOnce(&Type) -> String) -> String {
    match kind {
        ParamKind::Value(ty) => spell(ty),
        ParamKind::Pointer(Pointer {
            space,
            is_const,
            pointee,
            ..
        }) => {
            let constness = if *is_const && *space == Space::Global {
                "const "
            } else {
                ""
            };
            format!("{} {constness}{}*", space.name(), spell(pointee))
        }
        ParamKind::Image(shape, access) => format!("{} {}", access.name(), shape.name()),
        ParamKind::Sampler => "sampler_t".into(),
    }
}

/// A type down to its fields. A record that is already `described`, or too much to read, stands as its fingerprint.
fn layout(ty: &Type, described: &mut HashSet<u128>) -> String {
    let mut text = String::new();
    write_layout(ty, &mut text, &mut |record: &Arc<Record>, out| {
        if record.fields.len() > 64 || described.len() > 16 || !described.insert(record.fingerprint)
        {
            _ = write!(out, "#{:x}", record.fingerprint >> 64);
            return;
        }
        _ = write!(
            out,
            "{}({},{}){{",
            if record.is_union { "union" } else { "struct" },
            record.size,
            record.align
        );
        for field in &record.fields {
            _ = write!(
                out,
                "{}@{}: {}; ",
                field.name,
                field.offset,
                layout(&field.ty, described)
            );
        }
        out.truncate(out.trim_end().len());
        out.push('}');
    });
    text
}
