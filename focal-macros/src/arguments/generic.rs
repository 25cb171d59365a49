//! One entry of the `generic` option.

use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Ident, LitStr};

use super::define::Define;
use crate::builtin::Builtin;
use crate::problems::Problems;

/// A choice as the attribute has it: `f32`, or `f32: "PRECISION=32"`.
pub(super) struct WrittenChoice {
    pub(super) ty: syn::Type,
    pub(super) defines: Option<Vec<LitStr>>,
}

pub(crate) struct GenericOption {
    pub(crate) c_name: String,
    pub(crate) choices: Vec<Builtin>,
    /// If the files define the type themselves, the macros that make it each choice.
    pub(crate) defines: Option<Vec<Vec<Define>>>,
}

impl GenericOption {
    /// Keeps the valid choices among those that are `written` for the generic type `name`.
    pub(super) fn new(name: &Ident, written: &[WrittenChoice], problems: &mut Problems) -> Self {
        let is_defined_by_files = written.iter().any(|choice| choice.defines.is_some());
        let mut choices = Vec::new();
        let mut defines = Vec::new();
        for WrittenChoice { ty, defines: texts } in written {
            let Some(choice) = new_choice(name, ty, &choices, problems) else {
                continue;
            };
            if is_defined_by_files && texts.is_none() {
                let choice = choice.name();
                let message = format!(
                    "give defines for every choice of `{name}` or for none: write \
                     `{choice}: \"NAME=value\"`, or `{choice}: []` if this one needs no define"
                );
                problems.add(ty.span(), message);
            }
            let parse = |text: &LitStr| Define::parse(&text.value(), text.span(), problems);
            defines.push(texts.iter().flatten().filter_map(parse).collect());
            choices.push(choice);
        }
        Self {
            c_name: name.unraw().to_string(),
            choices,
            defines: is_defined_by_files.then_some(defines),
        }
    }

    /// The defines of all its choices.
    pub(super) fn all_defines(&self) -> impl Iterator<Item = &Define> {
        self.defines.iter().flatten().flatten()
    }
}

/// The choice that `ty` names, unless it can't be one or is among `earlier`.
fn new_choice(
    name: &Ident,
    ty: &syn::Type,
    earlier: &[Builtin],
    problems: &mut Problems,
) -> Option<Builtin> {
    let message = match Builtin::from_rust(ty) {
        Some(choice) if earlier.contains(&choice) => format!("`{name}` lists this type twice"),
        Some(choice) => return Some(choice),
        None => format!(
            "`{name}` can be a number such as `f32`, `u8` or `Half`, or a vector such as \
             `Float4`; a struct goes in `types({name} = …)`"
        ),
    };
    problems.add(ty.span(), message);
    None
}
