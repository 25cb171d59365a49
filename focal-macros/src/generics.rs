//! The `generic` option's combinations, and Rust that depends on which one is chosen.
//!
//! A list with a value for each combination has the first generic type varying slowest. A list of one value
//! holds for all of them.

use std::collections::BTreeSet;

use crate::builtin::Builtin;
use crate::names::{Namespace, upper_camel};

/// A type that the host chooses.
pub(crate) struct Generic {
    /// Its name in OpenCL C.
    pub(crate) c_name: String,
    /// The name of its trait, and of the type parameter that stands for it.
    pub(crate) name: String,
    pub(crate) choices: Vec<Builtin>,
    /// How many combinations pass before its choice changes.
    stride: usize,
}

impl Generic {
    pub(crate) fn choice(&self, combination: usize) -> Builtin {
        self.choices[combination / self.stride % self.choices.len()]
    }
}

/// Some of the generic types, by position.
pub(crate) type Uses = BTreeSet<usize>;

/// All the generic types of a module. There may be none, which makes one combination.
pub(crate) struct Generics {
    pub(crate) all: Vec<Generic>,
    pub(crate) combinations: usize,
}

impl Generics {
    pub(crate) fn new(generics: &[(String, Vec<Builtin>)], module: &mut Namespace) -> Self {
        let combinations = generics.iter().map(|(_, choices)| choices.len()).product();
        let mut stride = combinations;
        let generic = |(c_name, choices): &(String, Vec<Builtin>)| {
            stride /= choices.len();
            let name = module.claim(&upper_camel(c_name));
            Generic {
                c_name: c_name.clone(),
                name,
                choices: choices.clone(),
                stride,
            }
        };
        Self {
            all: generics.iter().map(generic).collect(),
            combinations,
        }
    }

    pub(crate) fn every(&self) -> Uses {
        (0..self.all.len()).collect()
    }

    /// The generic types whose choice changes `values`.
    pub(crate) fn affecting<T: PartialEq>(&self, values: &[T]) -> Uses {
        let affects = |&index: &usize| {
            let Generic {
                stride, choices, ..
            } = &self.all[index];
            (0..values.len()).any(|i| values[i] != values[i - i / stride % choices.len() * stride])
        };
        (0..self.all.len()).filter(affects).collect()
    }

    /// `<Real: Real>`, to declare the type parameters.
    pub(crate) fn parameters(&self, uses: &Uses) -> String {
        self.angled(uses, |generic| format!("{0}: __focal::{0}", generic.name))
    }

    /// `<Real>`, to pass them on.
    pub(crate) fn arguments(&self, uses: &Uses) -> String {
        self.angled(uses, |generic| generic.name.clone())
    }

    /// `<f32>`, for one combination.
    pub(crate) fn chosen(&self, uses: &Uses, combination: usize) -> String {
        self.angled(uses, |generic| generic.choice(combination).rust())
    }

    fn angled(&self, uses: &Uses, each: impl Fn(&Generic) -> String) -> String {
        let all: Vec<String> = uses.iter().map(|&index| each(&self.all[index])).collect();
        if all.is_empty() {
            String::new()
        } else {
            format!("<{}>", all.join(", "))
        }
    }

    /// An expression for the number of the chosen combination, with the first choice of what is not in `uses`.
    pub(crate) fn index(&self, uses: &Uses) -> String {
        let term = |&index: &usize| match &self.all[index] {
            Generic {
                name, stride: 1, ..
            } => format!("{name}::__INDEX"),
            Generic { name, stride, .. } => format!("{name}::__INDEX * {stride}"),
        };
        if uses.is_empty() {
            "0".to_owned()
        } else {
            uses.iter().map(term).collect::<Vec<_>>().join(" + ")
        }
    }

    /// A type that is whichever of `types` belongs to the chosen combination.
    pub(crate) fn select(&self, types: &[String]) -> String {
        select(&self.all, types)
    }
}

fn select(generics: &[Generic], types: &[String]) -> String {
    match generics.split_first() {
        Some((first, rest)) if !all_equal(types) => {
            let each: Vec<String> = types
                .chunks(first.stride)
                .map(|types| select(rest, types))
                .collect();
            if all_equal(&each) {
                each[0].clone()
            } else {
                format!("{}::__Select<{}>", first.name, each.join(", "))
            }
        }
        _ => types[0].clone(),
    }
}

pub(crate) fn all_equal<T: PartialEq>(values: impl IntoIterator<Item = T>) -> bool {
    let mut values = values.into_iter();
    values
        .next()
        .is_none_or(|first| values.all(|value| value == first))
}
