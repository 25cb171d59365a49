//! Writes the statics that describe programs and kernels to the runtime.

use focal_syntax::{Access, ParamKind, Space};

use super::{Input, host};
use crate::read::{File, Instances};

/// What the statics' module begins with.
pub(super) const IMPORTS: &str = "use __rt::__private::*;";

/// Writes `PROGRAMS`, with an entry for each combination of the generic types.
pub(super) fn programs(
    out: &mut String,
    Input {
        arguments,
        generics,
        root,
    }: &Input,
    file: &File,
) {
    let absolute = |path: &str| root.join(path).to_string_lossy().into_owned();
    let include: Vec<String> = arguments
        .include
        .iter()
        .map(|folder| absolute(folder))
        .collect();
    let prelude: Vec<String> = arguments
        .prelude
        .iter()
        .map(|path| absolute(&path.value()))
        .collect();
    let host_names: Vec<&String> = arguments.host_types.iter().map(|(name, _)| name).collect();
    emit!(
        *out,
        "static PROGRAMS: [ProgramSpec; {}] = [",
        file.programs.len()
    );
    for (combination, program) in file.programs.iter().enumerate() {
        let mut lines = String::new();
        for span in program.lines() {
            emit!(
                lines,
                "LineSpan {{ start: {}, file: {:?}, line: {} }},",
                span.start(),
                span.file(),
                span.line()
            );
        }
        let mut host_types = String::new();
        for (index, (name, ty)) in arguments.host_types.iter().enumerate() {
            let chosen = generics.chosen(&host::uses(ty, generics), combination);
            emit!(
                host_types,
                "({name:?}, <__focal::host::Type{index}{chosen} as __rt::ClType>::C_TYPE),"
            );
        }
        let chosen: Vec<_> = generics
            .all
            .iter()
            .map(|it| (&it.c_name, it.choice(combination).c()))
            .collect();
        emit!(
            *out,
            "ProgramSpec {{
                file: {file:?}, source: {source:?}, lines: &[{lines}],
                defines: &{defines:?}, std: \"{std}\", options: {options:?},
                host_types: || declare_types(&[{host_types}]),
                reading: ReadingSpec {{
                    path: {path:?}, include: &{include:?}, prelude: &{prelude:?},
                    generics: &{chosen:?}, host_types: &{host_names:?},
                }},
            }},",
            file = program.file(),
            source = program.source(),
            defines = arguments.defines,
            std = arguments.std.unwrap_or_default(),
            options = arguments.options.join(" "),
            path = file.path.to_string_lossy(),
        );
    }
    out.push_str("];");
}

/// Writes the static `name`, with an entry for each instance of a kernel.
pub(super) fn kernel(
    out: &mut String,
    name: &str,
    file: &File,
    instances: &Instances,
    strict: bool,
) {
    emit!(
        *out,
        "pub static {name}: [KernelSpec; {}] = [",
        instances.kernels.len()
    );
    for (kernel, combination) in instances.kernels.iter().zip(instances.first..) {
        emit!(
            *out,
            "KernelSpec {{
                program: &PROGRAMS[{combination}], signature: signature({:?}, {:?}, {:?}, {:?}),
                layout: {:?}, facts: {:?}, strict: {strict}, params: &[",
            kernel.name(),
            file.programs[combination].file(),
            kernel.written(),
            kernel.resolved(),
            kernel.layout(),
            kernel.facts(),
        );
        for param in kernel.params() {
            let (written, restrict, constant) = match param.kind() {
                ParamKind::Pointer(it) => (
                    it.space() == Space::Global && !it.is_const(),
                    it.is_restrict(),
                    it.space() == Space::Constant,
                ),
                ParamKind::Image(_, access) => (*access != Access::ReadOnly, false, false),
                _ => (false, false, false),
            };
            let name = param.name();
            emit!(
                *out,
                "ParamSpec {{ name: {name:?}, written: {written}, restrict: {restrict}, constant: {constant} }},"
            );
        }
        out.push_str("] },");
    }
    out.push_str("];");
}
