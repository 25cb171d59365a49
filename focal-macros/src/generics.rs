//! The combinations of the `generic` option, and Rust code that depends on which one is chosen.
//!
//! Combinations are numbered so that the first generic type varies slowest. A list of values has
//! one for each combination in that order, or else a single value that holds for all of them.

use std::collections::BTreeSet;

use focal_syntax::Scalar;
use quote::ToTokens;
use syn::ext::IdentExt;

use crate::arguments::{Define, GenericOption};
use crate::builtin::Builtin;
use crate::declared::unqualified_names;
use crate::equal::all_equal;
use crate::names::{Namespace, upper_camel};

/// A type that the host chooses.
pub(crate) struct Generic {
    /// Its name in OpenCL C.
    pub(crate) c_name: String,
    /// The name of its trait, and of the type parameter that stands for it.
    pub(crate) name: String,
    pub(crate) choices: Vec<Builtin>,
    /// If the files define the type themselves, the macros that make it each choice.
    defines: Option<Vec<Vec<Define>>>,
    /// How many consecutive combinations have the same choice for it.
    stride: usize,
}

impl Generic {
    pub(crate) fn choice(&self, combination: usize) -> Builtin {
        self.choices[self.choice_index(combination)]
    }

    /// Whether the files define the type themselves. If not, we declare it for them.
    pub(crate) fn is_defined_by_files(&self) -> bool {
        self.defines.is_some()
    }

    /// The indices of `f32` and `f64`, if both are choices. The runtime's `Real` then stands for it.
    pub(crate) fn float_indices(&self) -> Option<(usize, usize)> {
        let index_of = |scalar| {
            let mut choices = self.choices.iter();
            choices.position(|&choice| choice == Builtin::scalar(scalar))
        };
        index_of(Scalar::Float).zip(index_of(Scalar::Double))
    }

    /// The type of its vector of `lanes` lanes.
    pub(crate) fn vector(&self, lanes: u8) -> String {
        match self.float_indices() {
            Some(_) => format!("{}::__Vector{lanes}", self.name),
            None => format!("{}::Vector{lanes}", self.name),
        }
    }

    fn choice_index(&self, combination: usize) -> usize {
        combination / self.stride % self.choices.len()
    }

    /// Whether changing only this type's choice ever changes the value.
    fn affects<T: PartialEq>(&self, values: &[T]) -> bool {
        values.iter().enumerate().any(|(combination, value)| {
            let with_first_choice = combination - self.choice_index(combination) * self.stride;
            *value != values[with_first_choice]
        })
    }
}

/// Some of the generic types, as indices into [`Generics::all`].
pub(crate) type GenericSet = BTreeSet<usize>;

/// All the generic types of a module. If there are none, there is one combination.
pub(crate) struct Generics {
    pub(crate) all: Vec<Generic>,
    pub(crate) combinations: usize,
}

impl Generics {
    /// Takes a name for each generic type's trait from `names`.
    pub(crate) fn new(options: &[GenericOption], names: &mut Namespace) -> Self {
        let combinations = options.iter().map(|option| option.choices.len()).product();
        let mut stride = combinations;
        let mut all = Vec::new();
        for option in options {
            stride /= option.choices.len();
            all.push(Generic {
                c_name: option.c_name.clone(),
                name: names.claim(&upper_camel(&option.c_name)),
                choices: option.choices.clone(),
                defines: option.defines.clone(),
                stride,
            });
        }
        Self { all, combinations }
    }

    /// The macros that make the files define the choices of one combination.
    pub(crate) fn defines(&self, combination: usize) -> Vec<&Define> {
        let mut chosen = Vec::new();
        for generic in &self.all {
            if let Some(by_choice) = &generic.defines {
                chosen.extend(&by_choice[generic.choice_index(combination)]);
            }
        }
        chosen
    }

    pub(crate) fn every(&self) -> GenericSet {
        (0..self.all.len()).collect()
    }

    /// The generic types that a type of the `types` option mentions.
    pub(crate) fn mentioned_in(&self, ty: &syn::Type) -> GenericSet {
        let names = unqualified_names(ty.to_token_stream());
        let is_mentioned = |c_name: &str| names.iter().any(|name| name.unraw() == c_name);
        (0..self.all.len())
            .filter(|&index| is_mentioned(&self.all[index].c_name))
            .collect()
    }

    /// The generic types whose choice changes `values`.
    pub(crate) fn affecting<T: PartialEq>(&self, values: &[T]) -> GenericSet {
        (0..self.all.len())
            .filter(|&index| self.all[index].affects(values))
            .collect()
    }

    /// `<Real: __focal::Real>`, which declares the type parameters.
    pub(crate) fn parameters(&self, set: &GenericSet) -> String {
        self.in_angle_brackets(set, |generic| format!("{0}: __focal::{0}", generic.name))
    }

    /// `<Real>`, which passes the type parameters on.
    pub(crate) fn arguments(&self, set: &GenericSet) -> String {
        self.in_angle_brackets(set, |generic| generic.name.clone())
    }

    /// `<f32>`, which gives the choices of one combination.
    pub(crate) fn chosen(&self, set: &GenericSet, combination: usize) -> String {
        self.in_angle_brackets(set, |generic| generic.choice(combination).rust())
    }

    /// `PhantomData<(Real,)>`, the type of a field that only mentions the type parameters.
    pub(crate) fn phantom_data(&self, set: &GenericSet) -> String {
        let names = self.each(set, |generic| generic.name.clone());
        format!("::core::marker::PhantomData<({},)>", names.join(", "))
    }

    /// An expression for the number of the chosen combination. A generic type that is not in `set`
    /// counts as its first choice.
    pub(crate) fn combination_index(&self, set: &GenericSet) -> String {
        if set.is_empty() {
            return "0".to_owned();
        }
        let terms = self.each(set, |generic| match generic.stride {
            1 => format!("{}::__INDEX", generic.name),
            stride => format!("{}::__INDEX * {stride}", generic.name),
        });
        terms.join(" + ")
    }

    /// A type that is whichever of `types` belongs to the chosen combination.
    pub(crate) fn select(&self, types: &[String]) -> String {
        select(&self.all, types)
    }

    fn each(&self, set: &GenericSet, text: impl Fn(&Generic) -> String) -> Vec<String> {
        set.iter().map(|&index| text(&self.all[index])).collect()
    }

    fn in_angle_brackets(&self, set: &GenericSet, text: impl Fn(&Generic) -> String) -> String {
        if set.is_empty() {
            String::new()
        } else {
            format!("<{}>", self.each(set, text).join(", "))
        }
    }
}

fn select(generics: &[Generic], types: &[String]) -> String {
    let Some((first, others)) = generics.split_first() else {
        return types[0].clone();
    };
    let by_choice: Vec<String> = types
        .chunks(first.stride)
        .map(|types| select(others, types))
        .collect();
    if all_equal(&by_choice) {
        by_choice[0].clone()
    } else {
        format!("{}::__Select<{}>", first.name, by_choice.join(", "))
    }
}
