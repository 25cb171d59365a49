//! What the two types of a kernel are written from: the kernel's own, and its stored launch.
//!
//! SAFETY (of every `unsafe` block in their methods): a type's handle is private to the file's
//! module, where the user can put no code, and it was loaded from the kernel's own descriptor. Each
//! list of arguments is written from the same parameters as that descriptor, so it has their
//! number, kinds and types.

use super::input::Input;
use super::parameter::{Parameter, parameters};
use super::strictness::{Strictness, guards_doc};
use super::types::Types;
use crate::names::Namespace;
use crate::read::Instances;

/// The names of a kernel's two types.
pub(super) struct KernelNames {
    pub(super) kernel: String,
    pub(super) launch: String,
}

/// Whether a generated method is `unsafe`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Safety {
    Safe,
    /// It is, and the caller must ensure what this sentence says.
    Unsafe(&'static str),
}

impl Safety {
    /// The method's `# Safety` section and attributes, and its signature up to its name.
    pub(super) fn heading(self) -> String {
        match self {
            Self::Safe => "#[inline] pub fn".to_owned(),
            Self::Unsafe(duty) => {
                format!("///\n///# Safety\n///\n///{duty}\n#[inline] pub unsafe fn")
            }
        }
    }

    /// A call of the method, in an `unsafe` block if it needs one.
    pub(super) fn call(self, call: &str) -> String {
        match self {
            Self::Safe => call.to_owned(),
            Self::Unsafe(_) => format!("unsafe {{ {call} }}"),
        }
    }
}

/// The type parameters of a kernel's types, in each form that the code needs. All are empty for a
/// kernel that is not generic.
#[derive(Default)]
pub(super) struct TypeParameters {
    /// `<Real: __focal::Real>`
    pub(super) declared: String,
    /// `<Real>`
    pub(super) passed: String,
    /// The field that mentions them.
    pub(super) field: String,
    /// That field in a struct expression.
    pub(super) field_value: &'static str,
}

pub(super) struct Kernel<'a> {
    pub(super) source: &'a focal_syntax::Kernel,
    pub(super) names: KernelNames,
    /// The combination of the generic types that defines it, if the others don't.
    pub(super) only_combination: Option<usize>,
    /// An expression for a reference to its descriptor.
    pub(super) descriptor: String,
    pub(super) parameters: Vec<Parameter>,
    /// The name of the Rust parameter for the queue. It yields to the kernel's own parameters.
    pub(super) queue: String,
    /// The same for the events to wait for.
    pub(super) after: String,
    /// The same for the work size.
    pub(super) range: String,
    pub(super) type_parameters: TypeParameters,
    pub(super) strictness: Strictness,
    /// What its rustdoc says of guards, if anything.
    pub(super) guards_doc: Option<String>,
}

impl<'a> Kernel<'a> {
    /// `descriptors` has the path of the static that describes each of `instances`.
    pub(super) fn new<'model: 'a>(
        input: &Input,
        types: &mut Types<'model>,
        instances: &Instances<'model>,
        names: KernelNames,
        descriptors: &[String],
    ) -> Self {
        let mut parameter_names = Namespace::default();
        let parameters = parameters(types, instances, &names.kernel, &mut parameter_names);

        let generics = input.generics;
        let is_everywhere = instances.kernels.len() == generics.combinations;
        let is_generic = is_everywhere && !generics.all.is_empty();
        let mut descriptor = format!("&{}", descriptors[0]);
        let mut type_parameters = TypeParameters::default();
        if is_generic {
            let used_generics = generics.every();
            let combination = generics.combination_index(&used_generics);
            descriptor = format!("[&{}][{combination}]", descriptors.join(", &"));
            type_parameters = TypeParameters {
                declared: generics.parameters(&used_generics),
                passed: generics.arguments(&used_generics),
                field: format!("types: {}", generics.phantom_data(&used_generics)),
                field_value: "types: ::core::marker::PhantomData",
            };
        }

        let strictness = Strictness::of(input.arguments, &parameters, instances.gaps.is_empty());
        Self {
            source: instances.first(),
            names,
            only_combination: (!is_everywhere).then_some(instances.first_combination),
            descriptor,
            parameters,
            queue: parameter_names.claim("queue"),
            after: parameter_names.claim("after"),
            range: parameter_names.claim("range"),
            type_parameters,
            strictness,
            guards_doc: guards_doc(input.arguments, strictness, &instances.gaps),
        }
    }

    /// The safety of the methods that launch it.
    pub(super) fn launch_safety(&self) -> Safety {
        match self.strictness {
            Strictness::UnsafeToLaunch => Safety::Unsafe(
                "The kernel must stay within its memory wherever no bound or guard keeps it there.",
            ),
            _ => Safety::Safe,
        }
    }

    /// The safety of `with_options`.
    pub(super) fn options_safety(&self) -> Safety {
        match self.strictness {
            Strictness::ReliesOnBounds => Safety::Unsafe(
                "The options may void the kernel's bounds, so it must stay within its pointers in \
                 every launch.",
            ),
            _ => Safety::Safe,
        }
    }

    /// The bounds that its methods need, each followed by a comma. A host's generic struct may be
    /// a `ClType` only for the instances that it lists.
    pub(super) fn host_type_bounds(&self) -> String {
        self.parameters
            .iter()
            .filter_map(|parameter| parameter.generic_host_type.as_ref())
            .map(|ty| format!("{ty}: __rt::ClType,"))
            .collect()
    }

    /// The start of the block of methods for one of its two types, without the brace.
    pub(super) fn impl_heading(&self, type_name: &str) -> String {
        self.heading(&format!("super::{type_name}"))
    }

    /// The same for the implementation of a trait.
    pub(super) fn trait_heading(&self, trait_path: &str, type_name: &str) -> String {
        self.heading(&format!("{trait_path} for super::{type_name}"))
    }

    fn heading(&self, subject: &str) -> String {
        let TypeParameters {
            declared, passed, ..
        } = &self.type_parameters;
        let heading = format!("impl{declared} {subject}{passed}");
        let bounds = self.host_type_bounds();
        if bounds.is_empty() {
            heading
        } else {
            format!("{heading} where {bounds}")
        }
    }
}
