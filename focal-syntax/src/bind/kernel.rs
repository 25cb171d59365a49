//! A kernel's definition as the model's kernel.

use std::collections::HashSet;

use super::parameter;
use super::spelling::{deep_layout, parameter_type, resolved};
use super::types::Types;
use crate::comments;
use crate::model::{Kernel, Param, ParamKind, TypeKind};
use crate::parse::{Function, Parameter, Parsed, Shape};
use crate::source::{Fault, Sources};
use crate::symbols as sym;
use crate::token::{Token, spell};

/// Binds a kernel, or gives all its faults.
pub(super) fn bind(
    function: &Function,
    parameters: &Parsed<Vec<Parameter>>,
    tokens: &[Token],
    types: &Types,
) -> Result<Kernel, Vec<Fault>> {
    let sources = types.sources;
    let name = sources.symbols.text(function.name);
    let pos = tokens[function.name_at].pos;
    let subject = format!("kernel `{name}`");
    let parameters = match parameters {
        Ok(parameters) => parameters,
        Err(fault) => return Err(vec![blame(&subject, fault)]),
    };
    let mut faults = vec![];
    if let Some(fault) = types.scope.why_broken(function.result) {
        faults.push(blame(&subject, &fault));
    } else if function.result.shape != Shape::Void {
        faults.push(Fault::new(pos, format!("{subject} must return `void`")));
    }
    let params = bind_parameters(&subject, parameters, tokens, types, &mut faults);
    if !faults.is_empty() {
        return Err(faults);
    }

    let mut written = vec![];
    let mut resolutions = vec![];
    let mut layouts = vec![];
    let mut described = HashSet::new();
    for (param, parameter) in params.iter().zip(parameters) {
        written.push(param.written.as_str());
        resolutions.push(resolve(param, parameter, types));
        let layout = parameter_type(&param.kind, |ty| deep_layout(ty, &mut described));
        layouts.push(layout);
    }
    Ok(Kernel {
        name: name.into(),
        doc: doc(function, tokens, sources),
        place: sources.place(pos),
        written: format!("{name}({})", written.join(", ")),
        resolved: format!("{name}({})", resolutions.join(", ")),
        layout: layouts.join(", "),
        params,
        required_group_size: function.attributes.required_size,
        facts: String::new(),
        proved_sites: HashSet::new(),
    })
}

/// Binds the parameters that a host can pass, and adds a fault to `faults` for each of the others.
fn bind_parameters(
    subject: &str,
    parameters: &[Parameter],
    tokens: &[Token],
    types: &Types,
    faults: &mut Vec<Fault>,
) -> Vec<Param> {
    let symbols = &types.sources.symbols;
    let mut params = vec![];
    let mut names = HashSet::new();
    let mut follows_pointer = false;
    for (index, parameter) in parameters.iter().enumerate() {
        let name = symbols.text(parameter.name);
        let kind = if parameter.name == sym::NONE || names.insert(parameter.name) {
            parameter::kind(parameter, follows_pointer, types)
        } else {
            Err(Fault::new(parameter.pos, "another parameter has this name"))
        };
        match kind {
            Ok(kind) => {
                follows_pointer |= matches!(kind, ParamKind::Pointer(_));
                params.push(Param {
                    name: name.into(),
                    written: spell(&tokens[parameter.tokens.clone()], symbols),
                    kind,
                });
            }
            Err(fault) => {
                let subject = match name {
                    "" => format!("{subject}, parameter {}", index + 1),
                    _ => format!("{subject}, parameter `{name}`"),
                };
                faults.push(blame(&subject, &fault));
            }
        }
    }
    params
}

pub(super) fn blame(subject: &str, fault: &Fault) -> Fault {
    Fault::new(fault.pos, format!("{subject}: {}", fault.message))
}

/// A parameter's declaration with its typedefs resolved.
fn resolve(param: &Param, parameter: &Parameter, types: &Types) -> String {
    let pointee = types.scope.target(parameter.ty);
    let pointee_name = pointee.map_or("", |pointee| types.sources.symbols.text(pointee.written));
    let mut text = parameter_type(&param.kind, |ty| match ty.kind {
        // The model doesn't tell `atomic_flag` from `atomic_int`.
        TypeKind::Atomic(_) if pointee_name.starts_with("atomic_") => pointee_name.into(),
        _ => resolved(ty),
    });
    if !param.name.is_empty() {
        text.extend([" ", &param.name]);
    }
    text
}

/// The comment above the definition, or else the first one above a prototype.
pub(super) fn doc(function: &Function, tokens: &[Token], sources: &Sources) -> String {
    let starts = [&function.start].into_iter().chain(&function.prototypes);
    starts
        .map(|&start| comments::above(sources, tokens[start].pos))
        .find(|doc| !doc.is_empty())
        .unwrap_or_default()
}
