//! Which records and enums the kernels' signatures depend on.

use std::collections::BTreeSet;

use crate::parse::{Function, Heading, Parameter, Scope, Shape, Ty};

/// A record or an enum, by the parser's index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tagged {
    Enum(u32),
    Record(u32),
}

impl Tagged {
    pub(super) fn of(ty: Ty) -> Option<Self> {
        match ty.shape {
            Shape::Record(index) => Some(Self::Record(index)),
            Shape::Enum(index) => Some(Self::Enum(index)),
            _ => None,
        }
    }

    pub(super) fn ty(self) -> Ty {
        Ty::new(match self {
            Self::Record(index) => Shape::Record(index),
            Self::Enum(index) => Shape::Enum(index),
        })
    }

    pub(super) fn heading(self, scope: &Scope) -> &Heading {
        match self {
            Self::Record(index) => &scope.records[index as usize].heading,
            Self::Enum(index) => &scope.enums[index as usize].heading,
        }
    }

    /// The macro that is defined if the device must check this type.
    pub(super) fn marker(self) -> String {
        match self {
            Self::Record(index) => format!("__focal_record_{index}"),
            Self::Enum(index) => format!("__focal_enum_{index}"),
        }
    }

    /// The records and enums that its members hold by value.
    pub(super) fn held(self, scope: &Scope) -> Vec<Self> {
        let Some(body) = scope.record_body(self.ty()) else {
            return vec![];
        };
        body.members
            .iter()
            .filter_map(|member| Self::of(scope.innermost_element(member.ty)))
            .collect()
    }
}

pub(crate) struct Needs {
    pub(super) kernels: Vec<KernelNeeds>,
    /// The types that any kernel's parameters name, and all that those hold.
    pub(super) types: BTreeSet<Tagged>,
}

pub(super) struct KernelNeeds {
    /// Its index among the functions.
    pub(super) index: usize,
    /// The types that its parameters name.
    pub(super) types: BTreeSet<Tagged>,
}

impl Needs {
    pub(crate) fn new(functions: &[Function], scope: &Scope) -> Self {
        let mut kernels = vec![];
        let mut pending = vec![];
        for (index, function) in functions.iter().enumerate() {
            if !function.is_kernel() {
                continue;
            }
            let types: BTreeSet<Tagged> = parameters(function)
                .iter()
                .filter_map(|parameter| Tagged::of(scope.base(parameter.ty)))
                .collect();
            pending.extend(&types);
            kernels.push(KernelNeeds { index, types });
        }
        let mut types = BTreeSet::<Tagged>::new();
        while let Some(next) = pending.pop() {
            if types.insert(next) {
                pending.extend(next.held(scope));
            }
        }
        Self { kernels, types }
    }

    pub(crate) fn has_record(&self, index: u32) -> bool {
        self.types.contains(&Tagged::Record(index))
    }
}

/// The parameters of a kernel, if they could be read.
pub(super) fn parameters(function: &Function) -> &[Parameter] {
    match &function.kernel_parameters {
        Some(Ok(parameters)) => parameters,
        _ => &[],
    }
}
