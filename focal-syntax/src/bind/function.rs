//! A plain function as the model's, or why it can't be bound.

use std::collections::HashSet;

use super::kernel::{blame, doc};
use super::spelling::deep_layout;
use super::types::{Types, fnv};
use crate::extract::{Index, Input, Selection, Signature, Slot};
use crate::model::functions::{Callable, Lookup};
use crate::model::{Type, TypeKind};
use crate::parse::{Function, Parameter, Parsed, Scope, Shape, Ty, read_parameters};
use crate::source::Fault;
use crate::symbols::{self as sym, Sym};
use crate::token::{Pos, spell};

const POINTERS: &str = "a bound function takes values, and no pointer but a private `const T*`";

/// What is needed to write a bound function out.
pub(crate) struct Found {
    pub(crate) signature: Signature,
    pub(crate) selection: Selection,
}

/// Looks for each function that the options name. The second list has those that are bound.
pub(crate) fn look_up(input: Input, scope: &mut Scope) -> (Vec<Lookup>, Vec<Found>) {
    let mut lookups = vec![];
    let mut all_found = vec![];
    let mut index = None;
    for name in &input.options.functions {
        let function = match definition(input, scope, name) {
            Ok(function) => function,
            Err(lookup) => {
                lookups.push(lookup);
                continue;
            }
        };
        let index = index.get_or_insert_with(|| Index::new(input, scope));
        match bind(input, scope, index, function) {
            Ok((callable, found)) => {
                lookups.push(Lookup::Bound(Box::new(callable)));
                all_found.push(found);
            }
            Err(fault) => lookups.push(refusal(input, name, &fault)),
        }
    }
    (lookups, all_found)
}

fn refusal(input: Input, name: &str, fault: &Fault) -> Lookup {
    let fault = blame(&format!("function `{name}` can't be bound"), fault);
    Lookup::Refused(input.sources.diagnostic(fault).to_string())
}

/// The one plain function that is called `name`, or else what the file has under that name.
fn definition<'a>(input: Input<'a>, scope: &Scope, name: &str) -> Result<&'a Function, Lookup> {
    let spelling = input.sources.symbols.find(name).ok_or(Lookup::Missing)?;
    let pos = |function: &Function| input.output.tokens[function.name_at].pos;
    let mut functions = input.unit.functions.iter();
    let Some(first) = functions.find(|function| function.name == spelling) else {
        return Err(undefined(input, scope, spelling));
    };
    if let Some(second) = functions.find(|function| function.name == spelling) {
        let message = "it is overloaded: bind a function with a name of its own that calls it";
        return Err(refusal(input, name, &Fault::new(pos(second), message)));
    }
    if first.is_kernel() {
        return Err(Lookup::Kernel(input.sources.place(pos(first))));
    }
    Ok(first)
}

/// What the file has under a name that it doesn't define as a function.
fn undefined(input: Input, scope: &Scope, name: Sym) -> Lookup {
    if let Some(cause) = scope.unreadable.get(&name) {
        return refusal(input, input.sources.symbols.text(name), cause);
    }
    let declared = input.unit.declared.iter();
    let prototypes = declared.filter(|declared| declared.is_function);
    let mut names = prototypes.map(|prototype| input.output.tokens[prototype.name_at]);
    match names.find(|token| token.sym == name) {
        Some(token) => Lookup::Prototype(input.sources.place(token.pos)),
        None => Lookup::Missing,
    }
}

fn bind(
    input: Input,
    scope: &mut Scope,
    index: &Index,
    function: &Function,
) -> Parsed<(Callable, Found)> {
    let tokens = &input.output.tokens;
    let symbols = &input.sources.symbols;
    let pos = tokens[function.name_at].pos;
    let declared = read_parameters(function, tokens, symbols, scope)?;
    let types = Types::new(scope, input.sources, |_| false);
    let result = result(function.result, pos, &types)?;
    let mut parameters = vec![];
    for (position, declared) in declared.iter().enumerate() {
        let subject = match declared.name {
            sym::NONE => format!("parameter {}", position + 1),
            name => format!("parameter `{}`", symbols.text(name)),
        };
        parameters.push(parameter(declared, &types).map_err(|fault| blame(&subject, &fault))?);
    }

    let selection = index.select(function);
    selection.require_independence(input)?;
    let signature = Signature {
        name: function.name,
        parameters,
        result,
    };
    let models = signature.parameters.iter().map(|slot| slot.model.clone());
    let callable = Callable {
        name: symbols.text(function.name).into(),
        doc: doc(function, tokens, input.sources),
        place: input.sources.place(pos),
        written: spell(&tokens[function.start..function.body.start], symbols),
        layout: layout(&signature),
        parameters: models.collect(),
        result: signature.result.model.clone(),
        host_types: selection.host_types.clone(),
        fingerprint: fnv(&selection.outline(input)),
    };
    let found = Found {
        signature,
        selection,
    };
    Ok((callable, found))
}

fn layout(signature: &Signature) -> String {
    let mut described = HashSet::new();
    let mut describe = |slot: &Slot| deep_layout(&slot.model, &mut described);
    let parameters: Vec<String> = signature.parameters.iter().map(&mut describe).collect();
    let result = describe(&signature.result);
    format!("({}) -> {result}", parameters.join(", "))
}

fn result(ty: Ty, pos: Pos, types: &Types) -> Parsed<Slot> {
    match ty.shape {
        Shape::Void => Err(Fault::new(
            pos,
            "it returns `void`, but must return a value",
        )),
        Shape::Pointer(_) => Err(Fault::new(
            pos,
            "it returns a pointer, but must return a value",
        )),
        _ => value(ty, pos, types),
    }
}

fn parameter(parameter: &Parameter, types: &Types) -> Parsed<Slot> {
    let Parameter { ty, pos, .. } = *parameter;
    if parameter.is_array {
        return Err(Fault::new(
            pos,
            "an array is not passed by value: put it in a struct",
        ));
    }
    let (Shape::Pointer(_), Some(target)) = (ty.shape, types.scope.target(ty)) else {
        return value(ty, pos, types);
    };
    if !target.qualifiers.is_const || target.qualifiers.space.is_some() {
        return Err(Fault::new(pos, POINTERS));
    }
    Ok(Slot {
        is_by_address: true,
        ..value(target, pos, types)?
    })
}

fn value(ty: Ty, pos: Pos, types: &Types) -> Parsed<Slot> {
    let refuse = |reason: &str| Err(Fault::new(pos, reason));
    match ty.shape {
        Shape::Image(_) | Shape::Sampler => {
            return refuse("a bound function takes values, and no image or sampler");
        }
        Shape::Pointer(_) | Shape::Array(..) | Shape::Void => return refuse(POINTERS),
        Shape::Atomic(_) => return refuse("an atomic type is not passed by value"),
        Shape::Host(_) => {}
        _ => _ = types.scope.layout(ty, pos)?,
    }
    if let Shape::Record(index) = ty.shape
        && types.scope.records[index as usize]
            .heading
            .spelling
            .is_none()
    {
        return refuse("this struct or union has no name: give it a tag or a typedef");
    }
    let model = types.lower(ty, pos)?;
    if holds_pointer(&model, &mut HashSet::new()) {
        return refuse("this struct or union holds a pointer, which the host can't supply");
    }
    Ok(Slot {
        ty,
        model,
        is_by_address: false,
    })
}

/// `seen` has the fingerprints of the records that were already searched.
fn holds_pointer(ty: &Type, seen: &mut HashSet<u128>) -> bool {
    match &ty.kind {
        TypeKind::Pointer => true,
        TypeKind::Array(element, _) => holds_pointer(element, seen),
        TypeKind::Record(record) if seen.insert(record.fingerprint) => {
            let mut fields = record.fields.iter();
            fields.any(|field| holds_pointer(&field.ty, seen))
        }
        _ => false,
    }
}
