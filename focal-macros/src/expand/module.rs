//! Puts the parts of a `#[cl_kernels]` module together.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use focal_syntax::Program;
use proc_macro2::TokenStream;
use quote::quote;

use super::code::{ALLOW, IMPORTS, PRELUDE, emit};
use super::constants::Constants;
use super::file::FileModule;
use super::function::FunctionType;
use super::function_names::FunctionNames;
use super::input::Input;
use super::kernel::KernelNames;
use super::late_names::LateNames;
use super::type_names::TypeNames;
use super::types::Types;
use super::{descriptor, generic_trait, host};
use crate::names::{Namespace, module_names, unraw};
use crate::read::File;

/// The items to add to a module. The user's own items there declare the names `declared`, and
/// `names` has all the names that are taken so far.
pub(crate) fn module(
    input: &Input,
    files: Vec<File>,
    declared: &[String],
    names: Namespace,
) -> TokenStream {
    let code = items(input, &files, names);
    // The tokens can then reuse the files' memory.
    drop(files);
    let host = host::scope(input, declared);
    let generated = lex(&code);
    quote!(#host #generated)
}

/// The code of all the items that hold none of the user's tokens.
fn items<'a>(input: &'a Input, files: &'a [File], mut names: Namespace) -> String {
    let types_module = names.claim("types");
    let mut types = Types::new(input);
    let mut type_names = TypeNames::new(&types_module);
    let mut constants = Constants::default();
    let mut modules = Vec::new();
    for (index, name) in claim_module_names(files, &mut names)
        .into_iter()
        .enumerate()
    {
        let file = &files[index];
        constants.add_file(index, &file.programs);
        type_names.add_file(index, &file.programs, &mut types);
        modules.push(FileModule::new(input, &mut types, file, index, name));
    }
    let functions = input.functions.iter().enumerate();
    let functions: Vec<FunctionType> = functions
        .map(|(index, function)| FunctionType::new(input, &mut types, function, index))
        .collect();
    let (types, mut all_names) = types.finish(type_names.all());
    all_names.take_all_of(&names);
    let kernels = modules.iter().flat_map(|module| &module.kernels);
    let kernel_names: Vec<&KernelNames> = kernels.map(|kernel| &kernel.names).collect();
    let late_names = LateNames::new(&mut all_names, &kernel_names);
    let function_names = FunctionNames::new(input, all_names, &constants);
    let constants = constants.place(files.len());
    let type_names = type_names.place(files.len());

    let mut out = String::new();
    // rustc reports errors in the order of the items. Those about the `types` option explain the
    // others, so they come first.
    emit!(out, "{ALLOW} mod __focal {{");
    write_shared_names(&mut out, input, &types_module);
    write_watched(&mut out, input, files);
    let descriptors: String = modules
        .iter()
        .map(|module| module.descriptors.as_str())
        .chain(functions.iter().map(|function| function.statics.as_str()))
        .collect();
    out += &descriptor::programs_module(input, files, &descriptors);
    out += &constants.shared;
    out += &type_names.shared;
    out.push('}');

    let module_names: Vec<&str> = modules.iter().map(|module| module.name.as_str()).collect();
    for (index, module) in modules.iter().enumerate() {
        let mut values = constants.by_file[index].clone();
        for function in &functions {
            function.write(&mut values, index, &module_names, &function_names);
        }
        module.write(
            &mut out,
            input,
            &late_names,
            &values,
            &type_names.by_file[index],
        );
    }
    emit!(
        out,
        "///The structs, unions and enums of the OpenCL C files.
        {ALLOW} pub mod {types_module} {{ {IMPORTS} {types} }}"
    );
    write_reexports(&mut out, input, &modules, &late_names, &mut names);
    function_names.write_reexports(&mut out, input, &module_names);
    let signatures: String = modules
        .iter()
        .map(|module| module.signatures.as_str())
        .collect();
    emit!(
        out,
        "///The signature of every kernel, by file and then in the order of the source.
        {ALLOW} pub const SIGNATURES: &[__rt::Signature] = &[{signatures}];"
    );
    for generic in &input.generics.all {
        generic_trait::write(&mut out, input, generic);
    }
    out
}

fn claim_module_names(files: &[File], names: &mut Namespace) -> Vec<String> {
    let paths: Vec<&Path> = files
        .iter()
        .filter_map(|file| file.path.as_deref())
        .collect();
    let stems = paths.iter().map(|path| {
        path.file_stem()
            .and_then(|stem| stem.to_str())
            .unwrap_or_default()
    });
    let wanted: Vec<(&str, String)> = stems.zip(module_names(&paths)).collect();
    let mut modules = names.claim_all(&wanted);
    // Inline source is the last of the files.
    if paths.len() < files.len() {
        modules.push(names.claim("source"));
    }
    modules
}

/// Writes the names by which code at any depth reaches the types and the generic types' traits.
fn write_shared_names(out: &mut String, input: &Input, types_module: &str) {
    out.push_str(PRELUDE);
    emit!(out, "pub(super) use super::{types_module} as types;");
    if !input.arguments.host_types.is_empty() {
        emit!(out, "pub(super) use super::__host as host;");
    }
    for generic in &input.generics.all {
        generic_trait::write_hidden(out, input, generic);
    }
}

/// Has rustc read each file and variable that we have read, so that Cargo rebuilds the crate when
/// one changes.
fn write_watched(out: &mut String, input: &Input, files: &[File]) {
    let programs = files.iter().flat_map(|file| &file.programs);
    let paths: BTreeSet<_> = programs
        .flat_map(Program::files)
        .map(|path| path.to_string_lossy())
        .collect();
    emit!(out, "const _: () = {{");
    for path in paths {
        emit!(out, "let _ = ::core::include_bytes!({path:?});");
    }
    for variable in input.arguments.variables() {
        emit!(out, "let _ = ::core::option_env!({variable:?});");
    }
    emit!(out, "}};");
}

/// Re-exports the types of each kernel from the module, if their names are unique there.
fn write_reexports(
    out: &mut String,
    input: &Input,
    modules: &[FileModule],
    late_names: &LateNames,
    names: &mut Namespace,
) {
    let all_kernels = || {
        modules.iter().flat_map(|module| {
            let kernels = module.kernels.iter();
            kernels.map(|kernel| (&module.name, &kernel.names))
        })
    };
    let mut counts: HashMap<&str, u32> = HashMap::new();
    for (_, kernel) in all_kernels() {
        *counts.entry(&kernel.kernel).or_default() += 1;
    }
    let mut paths = String::new();
    for (module, types) in all_kernels() {
        let is_unique = counts[types.kernel.as_str()] == 1;
        if !is_unique || names.claim_exactly(unraw(&types.kernel)).is_none() {
            continue;
        }
        emit!(paths, "{module}::{},", types.kernel);
        let is_a_kernels_name = counts.contains_key(types.launch.as_str());
        if !is_a_kernels_name && names.claim_exactly(&types.launch).is_some() {
            emit!(paths, "{module}::{},", types.launch);
        }
        let args = late_names.args(&types.kernel);
        if !input.maybe_declared.contains(args) {
            emit!(paths, "{module}::{args},");
        }
    }
    if !paths.is_empty() {
        emit!(out, "#[allow(unused_imports)] pub use self::{{{paths}}};");
    }
}

/// Turns the text into tokens. Inside rustc this avoids proc-macro2, which would first check the
/// text with its own lexer, and so take most of the macro's time.
fn lex(code: &str) -> TokenStream {
    let tokens = if proc_macro::is_available() {
        code.parse::<proc_macro::TokenStream>().ok().map(Into::into)
    } else {
        code.parse().ok()
    };
    tokens.expect("generated code holds only checked names and escaped text")
}
