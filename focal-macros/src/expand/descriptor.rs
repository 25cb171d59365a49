//! Writes the statics that describe programs and kernels to the runtime.

use focal_syntax::{Access, Param, ParamKind, Program, Space, Type, TypeKind};

use super::code::emit;
use super::host;
use super::input::Input;
use super::source_text::SourceText;
use crate::read::{File, Instances};

/// The module `__focal::programs`, which describes every file's programs.
///
/// They are all in one module because rustc may copy a constant's text into each module that uses
/// it.
pub(super) fn programs_module(input: &Input, files: &[File]) -> String {
    let mut statics = String::new();
    for combination in 0..input.generics.combinations {
        write_options(&mut statics, input, combination);
    }
    let mut text = SourceText::default();
    for (index, file) in files.iter().enumerate() {
        let count = file.programs.len();
        emit!(
            statics,
            "pub static FILE_{index}: [StaticProgram; {count}] = ["
        );
        for (combination, program) in file.programs.iter().enumerate() {
            emit!(
                statics,
                "StaticProgram {{
                    file: {file:?}, source: {source}, lines: {lines},
                    reading: StaticReading {{ path: {path:?}, ..OPTIONS_{combination}.reading }},
                    ..OPTIONS_{combination}
                }},",
                file = program.file(),
                source = text.pieces(program),
                lines = line_spans(program),
                path = file.path.to_string_lossy(),
            );
        }
        statics += "];";
    }
    format!(
        "pub mod programs {{
            use super::super::{{__focal, __rt}};
            use __rt::__private::*;
            {} {statics}
        }}",
        text.constants
    )
}

/// Writes a constant with all that the programs of one combination have in common.
fn write_options(out: &mut String, input: &Input, combination: usize) {
    let Input {
        arguments,
        generics,
        root,
    } = input;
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
    let choices: Vec<(&str, String)> = generics
        .all
        .iter()
        .map(|generic| {
            (
                generic.c_name.as_str(),
                generic.choice(combination).c_name(),
            )
        })
        .collect();

    let mut host_names = Vec::new();
    let mut host_types = String::new();
    for (index, host_type) in arguments.host_types.iter().enumerate() {
        let name = &host_type.c_name;
        let alias = host_alias(input, combination, index);
        emit!(host_types, "({name:?}, <{alias} as __rt::ClType>::C_TYPE),");
        host_names.push(name);
    }
    emit!(
        out,
        r#"const OPTIONS_{combination}: StaticProgram = StaticProgram {{
            file: "", source: &[], lines: &[],
            defines: &{defines:?}, std: "{std}", options: {options:?},
            host_types: || declare_types(&[{host_types}]),
            reading: StaticReading {{
                path: "", include: &{include:?}, prelude: &{prelude:?},
                generics: &{choices:?}, host_types: &{host_names:?},
            }},
        }};"#,
        defines = arguments.defines,
        std = arguments.std.unwrap_or_default(),
        options = arguments.compiler_options.join(" "),
    );
}

fn line_spans(program: &Program) -> String {
    let mut spans = String::new();
    for span in program.lines() {
        emit!(
            spans,
            "StaticStretch {{ start: {}, file: {:?}, line: {} }},",
            span.start(),
            span.file(),
            span.line()
        );
    }
    format!("&[{spans}]")
}

/// The statics of one file's kernels, which go into its module `__spec`.
pub(super) struct KernelDescriptors<'a> {
    input: &'a Input<'a>,
    file: &'a File,
    file_index: usize,
    statics: String,
}

impl<'a> KernelDescriptors<'a> {
    pub(super) fn new(input: &'a Input, file: &'a File, file_index: usize) -> Self {
        Self {
            input,
            file,
            file_index,
            statics: String::new(),
        }
    }

    /// Adds the static `name`, with an entry for each instance of a kernel.
    pub(super) fn add(&mut self, name: &str, instances: &Instances, relies_on_bounds: bool) {
        let file_index = self.file_index;
        let count = instances.kernels.len();
        emit!(
            self.statics,
            "pub static {name}: [StaticKernel; {count}] = ["
        );
        for (combination, kernel) in (instances.first_combination..).zip(&instances.kernels) {
            emit!(
                self.statics,
                "StaticKernel {{
                    program: &super::__focal::programs::FILE_{file_index}[{combination}],
                    signature: signature({name:?}, {file:?}, {written:?}, {resolved:?}),
                    layout: {layout:?}, bounds: {bounds:?}, strict: {relies_on_bounds},
                    params: &[{params}]
                }},",
                name = kernel.name(),
                file = self.file.programs[combination].file(),
                written = kernel.written(),
                resolved = kernel.resolved(),
                layout = kernel.layout(),
                bounds = kernel.facts(),
                params = kernel
                    .params()
                    .iter()
                    .map(|param| param_descriptor(self.input, combination, param))
                    .collect::<String>(),
            );
        }
        self.statics += "];";
    }

    pub(super) fn module(&self) -> String {
        format!(
            "pub(super) mod __spec {{ use super::__rt; use __rt::__private::*; {} }}",
            self.statics
        )
    }
}

fn param_descriptor(input: &Input, combination: usize, param: &Param) -> String {
    let mut written = false;
    let mut restrict = false;
    let mut size = "0".to_owned();
    let kind = match param.kind() {
        ParamKind::Value(ty) => {
            size = size_of(input, combination, ty);
            "Value"
        }
        ParamKind::Pointer(pointer) => {
            written = pointer.space() == Space::Global && !pointer.is_const();
            restrict = pointer.is_restrict();
            size = size_of(input, combination, pointer.pointee());
            match pointer.space() {
                Space::Local => "Local",
                Space::Constant => "Constant",
                _ => "Global",
            }
        }
        ParamKind::Image(_, access) => {
            written = *access != Access::ReadOnly;
            "Image"
        }
        _ => "Sampler",
    };
    let name = param.name();
    format!(
        "StaticParam {{
            name: {name:?}, kind: ParamKind::{kind}, size: {size},
            written: {written}, restrict: {restrict}
        }},"
    )
}

/// An expression for a type's size. Only rustc knows that of a type which the host supplies.
fn size_of(input: &Input, combination: usize, ty: &Type) -> String {
    let TypeKind::Host(name) = ty.kind() else {
        return ty.size().to_string();
    };
    let mut host_types = input.arguments.host_types.iter();
    match host_types.position(|host_type| host_type.c_name == *name) {
        Some(index) => {
            let alias = host_alias(input, combination, index);
            format!("::core::mem::size_of::<super::{alias}>()")
        }
        None => ty.size().to_string(),
    }
}

/// The path of entry `index` of the `types` option, with the generic types of one combination.
fn host_alias(input: &Input, combination: usize, index: usize) -> String {
    let generics = input.generics;
    let mentioned = host::generics_in(&input.arguments.host_types[index].rust, generics);
    let chosen = generics.chosen(&mentioned, combination);
    format!("__focal::host::Type{index}{chosen}")
}
