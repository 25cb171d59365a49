//! Writes the struct that holds all the kernels of a file, `Kernels`.

use super::code::emit;
use super::kernel::{Kernel, Safety};
use crate::generics::Generics;
use crate::names::Namespace;

pub(super) struct KernelSet<'a> {
    name: &'a str,
    kernels: &'a [Kernel<'a>],
    /// The name of each kernel's field.
    fields: Vec<String>,
    generics: &'a Generics,
}

impl<'a> KernelSet<'a> {
    pub(super) fn new(name: &'a str, kernels: &'a [Kernel<'a>], generics: &'a Generics) -> Self {
        let c_names = kernels.iter().map(|kernel| kernel.source.name());
        Self {
            name,
            kernels,
            fields: Namespace::with(["__types"]).keep_all(c_names),
            generics,
        }
    }

    /// Rust requires that some field mentions the type parameters.
    fn needs_marker(&self) -> bool {
        let mut kernels = self.kernels.iter();
        kernels.all(|kernel| kernel.only_combination.is_some())
    }

    pub(super) fn write_struct(&self, out: &mut String) {
        let every = self.generics.every();
        emit!(
            out,
            "///All the kernels of the file, under their C names.
            #[derive(Clone, Debug)] pub struct {}{} {{",
            self.name,
            self.generics.parameters(&every)
        );
        for (kernel, field) in self.kernels.iter().zip(&self.fields) {
            let c_name = kernel.source.name();
            let ty = &kernel.names.kernel;
            if kernel.only_combination.is_some() {
                emit!(
                    out,
                    "///The kernel `{c_name}`, if these types define it.
                    pub {field}: ::core::option::Option<{ty}>,"
                );
            } else {
                let passed = &kernel.type_parameters.passed;
                emit!(out, "///The kernel `{c_name}`.\npub {field}: {ty}{passed},");
            }
        }
        if self.needs_marker() {
            emit!(out, "__types: {},", self.generics.phantom_data(&every));
        }
        out.push('}');
    }

    pub(super) fn write_impl(&self, out: &mut String) {
        let every = self.generics.every();
        let bounds: String = self.kernels.iter().map(Kernel::host_type_bounds).collect();
        let options_safety = self
            .kernels
            .iter()
            .map(Kernel::options_safety)
            .find(|safety| matches!(safety, Safety::Unsafe(_)))
            .unwrap_or(Safety::Safe);
        let with_options = self.constructor("with_options(context, options)");
        emit!(
            out,
            "impl{declared} super::{name}{passed} where {bounds} {{
                ///Loads the kernels. Their file is built once for each context.
                #[inline] pub fn new(context: &__rt::Context) -> __rt::Result<Self> {{ {new} }}

                ///Loads the kernels, built with further options.
                {heading} with_options(
                    context: &__rt::Context, options: &__rt::BuildOptions
                ) -> __rt::Result<Self> {{
                    {with_options}
                }}
            }}",
            declared = self.generics.parameters(&every),
            name = self.name,
            passed = self.generics.arguments(&every),
            new = self.constructor("new(context)"),
            heading = options_safety.heading(),
            with_options = options_safety.call(&with_options),
        );
    }

    /// An expression that makes the struct, by `call` on the type of each kernel.
    fn constructor(&self, call: &str) -> String {
        let mut fields = String::new();
        for (kernel, field) in self.kernels.iter().zip(&self.fields) {
            let loaded = format!("super::{}::{call}?", kernel.names.kernel);
            let Some(combination) = kernel.only_combination else {
                emit!(fields, "{field}: {loaded},");
                continue;
            };
            let chosen = self.generics.combination_index(&self.generics.every());
            emit!(
                fields,
                "{field}: match {chosen} {{
                    {combination} => ::core::option::Option::Some({loaded}),
                    _ => ::core::option::Option::None,
                }},"
            );
        }
        if self.needs_marker() {
            fields += "__types: ::core::marker::PhantomData";
        }
        format!("__rt::Result::Ok(Self {{ {fields} }})")
    }
}
