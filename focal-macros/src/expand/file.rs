//! Writes the module of one `.cl` file.

use super::args_type::ArgsType;
use super::code::{ALLOW, IMPORTS, emit};
use super::descriptor::KernelStatics;
use super::input::Input;
use super::kernel::{Kernel, KernelNames};
use super::kernel_set::KernelSet;
use super::late_names::LateNames;
use super::types::Types;
use super::{docs, kernel_type, launch_type};
use crate::names::upper_camel;
use crate::read::File;

pub(super) struct FileModule<'a> {
    file: &'a File,
    pub(super) name: String,
    pub(super) kernels: Vec<Kernel<'a>>,
    /// Expressions for the kernels' signatures, each followed by a comma.
    pub(super) signatures: String,
    /// The statics that describe the kernels, which go into `__focal::programs`.
    pub(super) descriptors: String,
}

impl<'a> FileModule<'a> {
    /// Describes the kernels of `file`, which has the index `file_index`.
    pub(super) fn new(
        input: &Input,
        types: &mut Types<'a>,
        file: &'a File,
        file_index: usize,
        name: String,
    ) -> Self {
        let all_instances = file.kernels();
        let all_names = kernel_names(
            input,
            all_instances
                .iter()
                .map(|instances| instances.first().name()),
        );
        let mut kernels = Vec::new();
        let mut signatures = String::new();
        let mut descriptors = String::new();
        for (index, (instances, names)) in all_instances.iter().zip(all_names).enumerate() {
            let statics = KernelStatics {
                input,
                file,
                file_index,
                index,
                instances,
            };
            let paths = statics.paths();
            let kernel = Kernel::new(input, types, instances, names, &paths);
            statics.write(&mut descriptors, kernel.strictness.checks(input.arguments));
            for path in paths {
                emit!(signatures, "{path}.signature,");
            }
            kernels.push(kernel);
        }
        Self {
            file,
            name,
            kernels,
            signatures,
            descriptors,
        }
    }

    /// Writes the whole module, with the code for the file's constants and functions, `values`, and
    /// for its type names.
    pub(super) fn write(
        &self,
        out: &mut String,
        input: &Input,
        late_names: &LateNames,
        values: &str,
        type_names: &str,
    ) {
        let path = docs::code(self.file.programs[0].file());
        let doc = docs::attribute(&format!("The kernels and constants of {path}."));
        emit!(
            out,
            "{doc} {ALLOW} pub mod {} {{ {IMPORTS} {values}",
            self.name
        );
        if !type_names.is_empty() {
            let doc = format!("The types of {path}, under the names that they have there.");
            emit!(
                out,
                "{} pub mod types {{ {type_names} }}",
                docs::attribute(&doc)
            );
        }
        if !self.kernels.is_empty() {
            self.write_kernels(out, input, late_names);
        }
        out.push('}');
    }

    /// Writes the kernels' types and methods.
    fn write_kernels(&self, out: &mut String, input: &Input, late_names: &LateNames) {
        let mut methods = String::new();
        for kernel in &self.kernels {
            let args = ArgsType::new(input, kernel, late_names.args(&kernel.names.kernel));
            kernel_type::write_struct(out, kernel);
            launch_type::write_struct(out, kernel);
            args.write_struct(out);
            kernel_type::write_impls(&mut methods, kernel, &args);
            launch_type::write_impls(&mut methods, kernel);
        }
        let set = KernelSet::new(&late_names.kernel_set, &self.kernels, input.generics);
        set.write_struct(out);
        set.write_impl(&mut methods);
        // A parameter can't have the name of a constant, a static or a variant that is in scope.
        // The methods' module has none of those, so every C name works.
        emit!(
            out,
            "#[no_implicit_prelude] mod __methods {{ {IMPORTS} {methods} }}"
        );
    }
}

/// Names the types of a file's kernels. Every kernel gets its name before any stored launch does.
fn kernel_names<'a>(input: &Input, c_names: impl Iterator<Item = &'a str>) -> Vec<KernelNames> {
    let mut names = input.struct_names(&[]);
    let wanted: Vec<_> = c_names
        .map(|c_name| (c_name, upper_camel(c_name)))
        .collect();
    let kernels = names.claim_all(&wanted).into_iter();
    kernels
        .map(|kernel| KernelNames {
            launch: names.claim(&format!("{kernel}Launch")),
            kernel,
        })
        .collect()
}
