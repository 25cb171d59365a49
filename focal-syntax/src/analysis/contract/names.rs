//! What the names in a contract stand for.

use std::collections::HashMap;

use crate::macro_values::MacroValue;
use crate::model::{Kernel, Number, ParamKind, Scalar, TypeKind};
use crate::parse::{Meaning, Scope, Value};
use crate::symbols::{self as sym, Sym, Symbols};

pub(super) struct Names<'a> {
    pub(super) kernel: &'a Kernel,
    pub(super) scope: &'a Scope,
    /// The spellings of the file, which are not those of the contract.
    pub(super) symbols: &'a Symbols,
    pub(super) macros: &'a HashMap<Sym, &'a MacroValue>,
}

pub(super) enum Resolved {
    /// An integer that the kernel takes by value.
    Parameter { param: usize, scalar: Scalar },
    /// A macro, an enumerator or another constant of the file.
    Constant(i128),
}

impl Names<'_> {
    /// The index of the pointer parameter `name`.
    pub(super) fn pointer(&self, name: &str) -> Option<usize> {
        let mut params = self.kernel.params.iter();
        params.position(|param| param.name == name && matches!(param.kind, ParamKind::Pointer(_)))
    }

    /// The integer that `name` stands for, or a message that says why there is none.
    pub(super) fn resolve(&self, name: &str) -> Result<Resolved, String> {
        let mut params = self.kernel.params.iter();
        match params.position(|param| param.name == name) {
            Some(param) => self.parameter(param, name),
            None => self.constant(name).map(Resolved::Constant),
        }
    }

    fn parameter(&self, param: usize, name: &str) -> Result<Resolved, String> {
        let scalar = match &self.kernel.params[param].kind {
            ParamKind::Pointer(_) => {
                return Err(format!(
                    "`{name}` is a pointer: its length is `len({name})`"
                ));
            }
            ParamKind::Value(ty) => match &ty.kind {
                TypeKind::Scalar(scalar) if !scalar.is_float() => *scalar,
                TypeKind::Enum(definition) => definition.scalar,
                _ => return Err(no_integer(name)),
            },
            _ => return Err(no_integer(name)),
        };
        Ok(Resolved::Parameter { param, scalar })
    }

    fn constant(&self, name: &str) -> Result<i128, String> {
        let spelling = self.symbols.find(name).unwrap_or(sym::NONE);
        if let Some(found) = self.macros.get(&spelling) {
            return known_integer(name, found.value, found.is_unsure);
        }
        match self.scope.meaning(spelling) {
            Meaning::Constant { value, is_unsure } => known_integer(name, value, is_unsure),
            _ => Err(format!(
                "`{name}` is neither a parameter of the kernel nor a constant of the file"
            )),
        }
    }
}

fn known_integer(name: &str, value: Value, is_unsure: bool) -> Result<i128, String> {
    match value.number {
        Number::Float(_) => Err(no_integer(name)),
        Number::Int(_) if is_unsure => Err(format!(
            "`{name}` depends on the device, so the host can't know its value"
        )),
        Number::Int(value) => Ok(value),
    }
}

fn no_integer(name: &str) -> String {
    format!("`{name}` is no integer")
}
