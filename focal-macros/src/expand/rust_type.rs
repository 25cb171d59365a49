//! A Rust type, as generated code writes it.

use crate::generics::{GenericSet, Generics};

#[derive(Clone)]
pub(super) struct RustType {
    pub(super) text: String,
    /// The generic types that `text` mentions.
    pub(super) generics: GenericSet,
    /// Whether it holds a `repr(align)` type, which Rust forbids in a packed struct.
    pub(super) holds_repr_align: bool,
}

/// A generated type or alias that still needs its type arguments.
#[derive(Clone)]
pub(super) struct TypeConstructor {
    pub(super) name: String,
    /// The generic types that it takes as parameters.
    pub(super) parameters: GenericSet,
    pub(super) holds_repr_align: bool,
}

/// Which type arguments to give a [`TypeConstructor`].
#[derive(Clone, Copy)]
pub(super) enum TypeArguments {
    /// The type parameters of the item that mentions it, such as `Real`.
    Generic,
    /// The choices of one combination, such as `f32`.
    Of(usize),
}

impl TypeConstructor {
    /// The type, with a path through `module`.
    pub(super) fn apply(
        &self,
        module: &str,
        arguments: TypeArguments,
        generics: &Generics,
    ) -> RustType {
        let name = &self.name;
        match arguments {
            TypeArguments::Generic => RustType {
                text: format!("{module}::{name}{}", generics.arguments(&self.parameters)),
                generics: self.parameters.clone(),
                holds_repr_align: self.holds_repr_align,
            },
            TypeArguments::Of(combination) => RustType {
                text: format!(
                    "{module}::{name}{}",
                    generics.chosen(&self.parameters, combination)
                ),
                generics: GenericSet::new(),
                holds_repr_align: self.holds_repr_align,
            },
        }
    }
}
