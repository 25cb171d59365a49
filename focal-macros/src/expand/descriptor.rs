//! Writes the statics that describe programs and kernels to the runtime.

use focal_syntax::{Access, Param, ParamKind, Program, Space, Type, TypeKind};

use super::code::emit;
use super::elsewhere;
use super::input::Input;
use super::source_text::SourceText;
use crate::arguments::GivenPath;
use crate::read::{File, Instances};

/// The module `__focal::programs`, which describes every file's programs. It also gets the statics
/// `kernels`.
///
/// They are all in one module because rustc may copy a constant's text into each module that uses
/// it.
pub(super) fn programs_module(input: &Input, files: &[File], kernels: &str) -> String {
    let mut statics = String::new();
    for combination in 0..input.generics.combinations {
        write_options(&mut statics, input, combination);
    }
    let elsewhere: Vec<_> = (0..input.generics.combinations)
        .map(|combination| elsewhere::definitions(files, combination))
        .collect();
    let mut text = SourceText::default();
    for (index, file) in files.iter().enumerate() {
        for (combination, program) in file.programs.iter().enumerate() {
            emit!(
                statics,
                "static PROGRAM_{index}_{combination}: StaticProgram = StaticProgram {{
                    file: {file:?}, source: {source}, lines: {lines},
                    options: &OPTIONS_{combination}, defined_elsewhere: &{elsewhere:?},
                }};",
                file = program.file(),
                source = text.pieces(program),
                lines = line_spans(program),
                elsewhere = elsewhere[combination][index],
            );
        }
    }
    format!(
        "pub mod programs {{
            use super::super::{{__focal, __rt}};
            use __rt::__private::*;
            pub const CRATE_FOLDER: CrateFolder = crate_folder({root:?});
            {constants} {statics} {kernels}
        }}",
        root = input.root.to_string_lossy(),
        constants = text.constants,
    )
}

/// Writes a static with all that the programs of one combination have in common.
fn write_options(out: &mut String, input: &Input, combination: usize) {
    let Input {
        arguments,
        generics,
        ..
    } = input;
    let embedded = |path: &GivenPath| path.for_runtime(input.root);
    let include: Vec<String> = arguments.include.iter().map(embedded).collect();
    let prelude: Vec<String> = arguments.prelude.iter().map(embedded).collect();
    let defines: Vec<(&String, &String)> = arguments
        .defines
        .iter()
        .chain(generics.defines(combination))
        .map(|define| (&define.head, &define.body))
        .collect();
    let choices: Vec<(&str, String)> = generics
        .all
        .iter()
        .filter(|generic| !generic.is_defined_by_files())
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
        r#"static OPTIONS_{combination}: StaticOptions = StaticOptions {{
            defines: &{defines:?}, std: "{std}", compiler_options: {options:?},
            include: &{include:?}, prelude: &{prelude:?}, generics: &{choices:?},
            host_types: &{host_names:?}, host_declarations: || declare_types(&[{host_types}]),
        }};"#,
        std = arguments.std.unwrap_or_default(),
        options = arguments.compiler_options.join(" "),
    );
}

fn line_spans(program: &Program) -> String {
    let mut spans = String::new();
    for span in program.lines() {
        emit!(
            spans,
            "({}, {:?}, {}),",
            span.start(),
            span.file(),
            span.line()
        );
    }
    format!("&[{spans}]")
}

/// The statics that describe one kernel: one for each of its instances.
pub(super) struct KernelStatics<'a> {
    pub(super) input: &'a Input<'a>,
    pub(super) file: &'a File,
    pub(super) file_index: usize,
    /// The kernel's index in its file.
    pub(super) index: usize,
    pub(super) instances: &'a Instances<'a>,
}

impl KernelStatics<'_> {
    fn name(&self, instance: usize) -> String {
        format!("KERNEL_{}_{}_{instance}", self.file_index, self.index)
    }

    /// The path of each static.
    pub(super) fn paths(&self) -> Vec<String> {
        (0..self.instances.kernels.len())
            .map(|instance| format!("__focal::programs::{}", self.name(instance)))
            .collect()
    }

    pub(super) fn write(&self, out: &mut String, checks: &str) {
        let file_index = self.file_index;
        for (instance, kernel) in self.instances.kernels.iter().enumerate() {
            let combination = self.instances.first_combination + instance;
            let params: String = kernel
                .params()
                .iter()
                .map(|param| param_descriptor(self.input, combination, param))
                .collect();
            emit!(
                out,
                "pub static {static_name}: StaticKernel = StaticKernel {{
                    program: &PROGRAM_{file_index}_{combination},
                    signature: signature({name:?}, {file:?}, {written:?}, {resolved:?}),
                    layout: {layout:?}, bounds: {bounds:?}, checks: Checks::{checks},
                    params: &[{params}]
                }};",
                static_name = self.name(instance),
                name = kernel.name(),
                file = self.file.programs[combination].file(),
                written = kernel.written(),
                resolved = kernel.resolved(),
                layout = kernel.layout(),
                bounds = kernel.facts(),
            );
        }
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
    format!("({name:?}, ParamKind::{kind}, {size}, {written}, {restrict}),")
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
            format!("::core::mem::size_of::<{alias}>()")
        }
        None => ty.size().to_string(),
    }
}

/// The path of entry `index` of the `types` option, with the generic types of one combination.
fn host_alias(input: &Input, combination: usize, index: usize) -> String {
    let generics = input.generics;
    let mentioned = generics.mentioned_in(&input.arguments.host_types[index].rust);
    let chosen = generics.chosen(&mentioned, combination);
    format!("__focal::host::Type{index}{chosen}")
}
