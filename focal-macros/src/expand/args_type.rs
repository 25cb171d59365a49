//! Writes the struct that holds a kernel's arguments by name, such as `SaxpyArgs`.
//!
//! It derives nothing. rustc would take as long to check `Clone` as to check `launch_named`, and it
//! would do so for every kernel.

use super::code::emit;
use super::input::Input;
use super::kernel::Kernel;
use super::parameter::Open;
use crate::generics::GenericSet;
use crate::names::{unraw, upper_camel};

pub(super) struct ArgsType<'a> {
    kernel: &'a Kernel<'a>,
    name: &'a str,
    /// The struct's type parameters, as it declares them.
    declared: String,
    /// Its type arguments in the signature of `launch_named`.
    passed: String,
    fields: String,
}

impl<'a> ArgsType<'a> {
    pub(super) fn new(input: &Input, kernel: &'a Kernel<'a>, name: &'a str) -> Self {
        let mut names = input.struct_names(&[]);
        // Each list has pairs of a declaration and an argument. Those with a default come last.
        let mut required = Vec::new();
        let mut with_default = Vec::new();
        let mut generics = GenericSet::new();
        let mut fields = String::new();
        for parameter in &kernel.parameters {
            let name = &parameter.name;
            let label = unraw(name);
            let mut ty = parameter.ty.replacen('&', "&'a ", 1);
            for &open in &parameter.open {
                let bound = open.bound();
                let anonymous = format!("impl {bound}");
                let named = names.claim(&format!("{}{}", upper_camel(label), open.noun()));
                ty = ty.replacen(&anonymous, &named, 1);
                if matches!(open, Open::Readable | Open::Writable) {
                    with_default.push((format!("{named}: {bound} = __rt::ReadWrite"), anonymous));
                } else {
                    required.push((format!("{named}: {bound}"), anonymous));
                }
            }
            generics.extend(&parameter.generics);
            emit!(fields, "///The argument `{label}`.\npub {name}: {ty},");
        }

        let mut declared = String::new();
        let mut passed = String::new();
        let mut parameters = kernel.parameters.iter();
        if parameters.any(|parameter| parameter.ty.starts_with('&')) {
            declared += "'a,";
            passed += "'_,";
        }
        for index in generics {
            let name = &input.generics.all[index].name;
            emit!(declared, "{name}: __focal::{name},");
            emit!(passed, "{name},");
        }
        for (declaration, argument) in required.into_iter().chain(with_default) {
            emit!(declared, "{declaration},");
            emit!(passed, "{argument},");
        }

        Self {
            kernel,
            name,
            declared,
            passed,
            fields,
        }
    }

    pub(super) fn write_struct(&self, out: &mut String) {
        let Self {
            name,
            declared,
            fields,
            ..
        } = self;
        let owner = &self.kernel.names.kernel;
        emit!(
            out,
            "///The arguments of [`{owner}::launch_named`].
            pub struct {name}<{declared}> {{ {fields} }}"
        );
    }

    /// Writes `launch_named`.
    pub(super) fn write_method(&self, out: &mut String) {
        let Self { name, passed, .. } = self;
        let mut values = String::new();
        for parameter in &self.kernel.parameters {
            emit!(values, "args.{},", parameter.name);
        }
        let args = if values.is_empty() { "_args" } else { "args" };
        let safety = self.kernel.launch_safety();
        let heading = safety.heading();
        let forward = safety.call(&format!("self.launch(queue, range, {values})"));
        emit!(
            out,
            "///Enqueues the kernel over the work size `range`, with its arguments by name.
            {heading} launch_named(
                &self, queue: &__rt::Queue, range: impl __rt::WorkSize,
                {args}: super::{name}<{passed}>
            ) -> __rt::Result<__rt::Event> {{
                {forward}
            }}"
        );
    }
}
