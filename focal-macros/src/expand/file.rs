//! Writes the module of one `.cl` file.

use super::kernel::{self, Kernel};
use super::types::Types;
use super::{ALLOW, IMPORTS, Input, constants, docs, spec};
use crate::names::upper_camel;
use crate::read::File;

/// What the enclosing module needs to know of a file's.
pub(super) struct Bound {
    /// The names of each kernel's type and of its stored launch.
    pub(super) kernels: Vec<(String, String)>,
    /// Expressions for the kernels' signatures, each followed by a comma.
    pub(super) signatures: String,
}

pub(super) fn write(
    out: &mut String,
    input: &Input,
    types: &mut Types,
    file: &File,
    module: &str,
    types_module: &str,
) -> Bound {
    let shown = docs::code(file.programs[0].file());
    let doc = docs::attribute(&format!("The kernels and constants of {shown}."));
    emit!(*out, "{doc} {ALLOW} pub mod {module} {{ {IMPORTS}");
    constants::write(out, &file.programs);
    let own_types = types.add_file(&file.programs);
    if !own_types.is_empty() {
        let doc = docs::attribute(&format!(
            "The types of {shown}, under the names that they have there."
        ));
        emit!(
            *out,
            "{doc} pub mod types {{ pub use super::super::{types_module}::{{{own_types}}}; }}"
        );
    }

    let all = file.kernels();
    let mut names = input.structs(&[]);
    let wanted: Vec<_> = all
        .iter()
        .map(|it| (it.kernels[0].name(), upper_camel(it.kernels[0].name())))
        .collect();
    let mut bound = Bound {
        kernels: Vec::new(),
        signatures: String::new(),
    };
    let (mut specs, mut methods) = (String::new(), String::new());
    spec::programs(&mut specs, input, file);
    for (index, (instances, name)) in all.iter().zip(names.claim_all(&wanted)).enumerate() {
        let launch = names.claim(&format!("{name}Launch"));
        let spec = format!("KERNEL_{index}");
        let kernel = Kernel::new(input, types, instances, &name, &launch, &spec);
        kernel.write_types(out);
        kernel.write_methods(&mut methods);
        spec::kernel(
            &mut specs,
            &spec,
            file,
            instances,
            kernel.relies_on_bounds(),
        );
        for instance in 0..instances.kernels.len() {
            emit!(
                bound.signatures,
                "self::{module}::__spec::{spec}[{instance}].signature,"
            );
        }
        bound.kernels.push((name, launch));
    }
    if !all.is_empty() {
        // A parameter is a pattern. Away from the constants, the statics and the prelude, any name binds.
        emit!(
            *out,
            "pub(super) mod __spec {{ {IMPORTS} {} {specs} }}
            #[no_implicit_prelude] mod __methods {{ {IMPORTS} {} {methods} }}",
            spec::IMPORTS,
            kernel::IMPORTS
        );
    }
    out.push('}');
    bound
}
