//! Writes the type of a kernel's stored launch, such as `SaxpyLaunch`.

use super::code::emit;
use super::kernel::{Kernel, KernelNames, Safety, TypeParameters};
use super::parameter::Parameter;
use crate::names::{Namespace, unraw};

pub(super) fn write_struct(out: &mut String, kernel: &Kernel) {
    let KernelNames {
        kernel: owner,
        launch,
    } = &kernel.names;
    let TypeParameters {
        declared, field, ..
    } = &kernel.type_parameters;
    emit!(
        out,
        "///A launch of [`{owner}`] that keeps its work size and its arguments.
        #[derive(Clone, Debug)]
        pub struct {launch}{declared} {{ launch: __rt::__private::Launch, {field} }}"
    );
}

pub(super) fn write_impls(out: &mut String, kernel: &Kernel) {
    let impl_heading = kernel.impl_heading(&kernel.names.launch);
    let safety = kernel.launch_safety();
    let heading = safety.heading();
    let forward = safety.call("self.launch_after(queue, __rt::__private::NO_EVENTS)");
    emit!(
        out,
        "{impl_heading} {{
            ///Enqueues the kernel with what is stored.
            {heading} launch(&self, queue: &__rt::Queue) -> __rt::Result<__rt::Event> {{
                {forward}
            }}
            ///Enqueues it to run once the events `after` are complete.
            {heading} launch_after(
                &self, queue: &__rt::Queue, after: &[&__rt::Event]
            ) -> __rt::Result<__rt::Event> {{
                unsafe {{ self.launch.launch_stored(queue, after) }}
            }}
            ///Replaces the work size.
            #[inline] pub fn resize(&mut self, range: impl __rt::WorkSize) -> &mut Self {{
                self.launch.resize(range);
                self
            }}
            ///The stored work size.
            #[inline] pub fn range(&self) -> __rt::Range {{ self.launch.range() }}
            ///The kernel's name in OpenCL C.
            #[inline] pub fn name(&self) -> &'static str {{ self.launch.name() }}
            ///The kernel that it launches.
            #[inline] pub fn kernel(&self) -> &__rt::Kernel {{ self.launch.kernel() }}"
    );
    for (index, setter) in setter_names(kernel).iter().enumerate() {
        let Parameter { name, ty, arg, .. } = &kernel.parameters[index];
        let label = unraw(name);
        emit!(
            out,
            "///Replaces the argument `{label}`.
            #[inline] pub fn {setter}(&mut self, {name}: {ty}) -> &mut Self {{
                unsafe {{ self.launch.set({index}, {arg}) }};
                self
            }}"
        );
    }
    out.push('}');

    if safety == Safety::Safe {
        let heading = kernel.trait_heading("__rt::IntoAnyLaunch", &kernel.names.launch);
        emit!(
            out,
            "{heading} {{
                #[inline] fn into_any_launch(self) -> __rt::Result<__rt::AnyLaunch> {{
                    unsafe {{ self.launch.into_any() }}
                }}
            }}"
        );
    }
}

/// A setter is named after the C parameter, or after the Rust one if the C parameter has no name.
fn setter_names(kernel: &Kernel) -> Vec<String> {
    let parameters = kernel.source.params().iter().zip(&kernel.parameters);
    let wanted: Vec<String> = parameters
        .map(|(in_c, in_rust)| match in_c.name() {
            "" => format!("set_{}", in_rust.name),
            name => format!("set_{name}"),
        })
        .collect();
    Namespace::default().keep_all(wanted.iter().map(String::as_str))
}
