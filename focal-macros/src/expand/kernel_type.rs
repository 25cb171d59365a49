//! Writes the type that stands for a kernel, such as `Saxpy`.

use super::args_type::ArgsType;
use super::code::emit;
use super::docs;
use super::kernel::{Kernel, Safety, TypeParameters};
use super::parameter::Parameter;
use super::strictness::Strictness;

pub(super) fn write_struct(out: &mut String, kernel: &Kernel) {
    let source = kernel.source;
    let mut summary = format!(
        "The kernel `{}` of {}.\n\n```text\nkernel void {}\n```",
        source.name(),
        docs::code(source.place().file()),
        source.written().replace(['\n', '\r'], " "),
    );
    let bounds: Vec<&str> = kernel
        .parameters
        .iter()
        .filter_map(|parameter| parameter.bound.as_ref())
        .map(|bound| bound.doc.as_str())
        .collect();
    if !bounds.is_empty() {
        emit!(summary, "\n\n# Bounds\n\n{}", bounds.join("\n"));
    }
    if let Some(guards) = &kernel.guards_doc {
        emit!(summary, "\n\n# Guards\n\n{guards}");
    }
    let doc = docs::commented(source.doc(), &summary);
    let name = &kernel.names.kernel;
    let TypeParameters {
        declared, field, ..
    } = &kernel.type_parameters;
    // The runtime's `load` relies on the `repr`.
    emit!(
        out,
        "{doc} #[derive(Clone, Debug)] #[repr(transparent)]
        pub struct {name}{declared} {{ kernel: __rt::Kernel, {field} }}"
    );
}

pub(super) fn write_impls(out: &mut String, kernel: &Kernel, args: &ArgsType) {
    let name = &kernel.names.kernel;
    let TypeParameters {
        declared, passed, ..
    } = &kernel.type_parameters;
    let markers = marker_list(&kernel.parameters);

    emit!(out, "{} {{", kernel.impl_heading(name));
    write_constructors(out, kernel);
    write_launches(out, kernel);
    args.write_method(out);
    if kernel.strictness == Strictness::UnsafeToLaunch {
        let heading = kernel.launch_safety().heading();
        emit!(
            out,
            "///Lets the kernel into an interface, whose launches are safe.
            {heading} trusted(&self) -> __rt::__private::Trusted<{markers}> {{
                unsafe {{ __rt::__private::Trusted::new(&self.kernel) }}
            }}"
        );
    }
    out.push('}');

    if kernel.strictness != Strictness::UnsafeToLaunch {
        emit!(
            out,
            "unsafe impl{declared} __rt::__private::Takes<{markers}> for super::{name}{passed} {{}}"
        );
    }
    if kernel.options_safety() == Safety::Safe {
        let heading = kernel.trait_heading("__rt::BoundKernel", name);
        let descriptor = &kernel.descriptor;
        emit!(
            out,
            "unsafe {heading} {{
                const STATIC_KERNEL: __rt::__private::Placed =
                    ({descriptor}, __focal::programs::CRATE_FOLDER);
            }}"
        );
    }
    emit!(
        out,
        "impl{declared} ::core::ops::Deref for super::{name}{passed} {{
            type Target = __rt::Kernel;
            #[inline] fn deref(&self) -> &__rt::Kernel {{ &self.kernel }}
        }}"
    );
}

/// Writes `new` and `with_options`.
///
/// `new` doesn't call `with_options`, so that the crate's folder stays out of programs that have no
/// use for it.
fn write_constructors(out: &mut String, kernel: &Kernel) {
    let heading = kernel.options_safety().heading();
    let descriptor = &kernel.descriptor;
    emit!(
        out,
        "///Loads the kernel. Its file is built once for each context.
        #[inline] pub fn new(context: &__rt::Context) -> __rt::Result<Self> {{
            unsafe {{ __rt::__private::load(context, {descriptor}) }}
        }}

        ///Loads the kernel, built with further options.
        {heading} with_options(
            context: &__rt::Context, options: &__rt::BuildOptions
        ) -> __rt::Result<Self> {{
            unsafe {{
                __rt::__private::load_with(
                    context, {descriptor}, options, __focal::programs::CRATE_FOLDER
                )
            }}
        }}"
    );
}

/// Writes `launch`, `launch_after` and `bind`.
fn write_launches(out: &mut String, kernel: &Kernel) {
    let Kernel {
        queue,
        after,
        range,
        ..
    } = kernel;
    let mut declarations = String::new();
    let mut names = String::new();
    let mut args = String::new();
    for Parameter { name, ty, arg, .. } in &kernel.parameters {
        emit!(declarations, "{name}: {ty},");
        emit!(names, "{name},");
        emit!(args, "{arg},");
    }
    let safety = kernel.launch_safety();
    let heading = safety.heading();
    let forward = safety.call(&format!(
        "self.launch_after({queue}, __rt::__private::NO_EVENTS, {range}, {names})"
    ));
    let stored = &kernel.names.launch;
    let TypeParameters {
        passed,
        field_value,
        ..
    } = &kernel.type_parameters;
    emit!(
        out,
        "///Enqueues the kernel over the work size `{range}`.
        {heading} launch(
            &self, {queue}: &__rt::Queue, {range}: impl __rt::WorkSize, {declarations}
        ) -> __rt::Result<__rt::Event> {{
            {forward}
        }}

        ///Enqueues the kernel to run once the events `{after}` are complete.
        {heading} launch_after(
            &self, {queue}: &__rt::Queue, {after}: &[&__rt::Event], {range}: impl __rt::WorkSize,
            {declarations}
        ) -> __rt::Result<__rt::Event> {{
            unsafe {{ __rt::__private::launch(&self.kernel, {queue}, {after}, {range}, &[{args}]) }}
        }}

        ///Stores a launch, which keeps its buffers alive.
        #[inline] #[must_use]
        pub fn bind(
            &self, {range}: impl __rt::WorkSize, {declarations}
        ) -> super::{stored}{passed} {{
            super::{stored} {{
                launch: unsafe {{ __rt::__private::Launch::new(&self.kernel, {range}, &[{args}]) }},
                {field_value}
            }}
        }}"
    );
}

/// The parameters as a type for interfaces to check: `(First, (Second, ()))`.
fn marker_list(parameters: &[Parameter]) -> String {
    let mut list = String::new();
    for parameter in parameters {
        emit!(list, "({}, ", parameter.marker);
    }
    list + "()" + &")".repeat(parameters.len())
}
