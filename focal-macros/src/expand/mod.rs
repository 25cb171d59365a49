//! Writes the contents of a `#[cl_kernels]` module. Nothing here can fail.
//!
//! The code is written as text and lexed once by rustc. Users build this crate unoptimised, where making tokens
//! one by one costs more than reading the OpenCL C. Only names from a [`Namespace`], numbers and `{:?}` strings
//! go into the text; what the user wrote in Rust stays tokens, in [`host`].

/// Appends formatted text to a `String`.
macro_rules! emit {
    ($out:expr, $($format:tt)*) => {{
        let _ = std::fmt::Write::write_fmt(&mut $out, format_args!($($format)*));
    }};
}

mod constants;
mod docs;
mod enumeration;
mod file;
mod generic;
mod host;
mod kernel;
mod layout;
mod parameter;
mod record;
mod spec;
mod types;

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use proc_macro2::TokenStream;
use quote::quote;

use crate::arguments::Arguments;
use crate::generics::Generics;
use crate::names::{Namespace, module_names, unraw};
use crate::read::File;

/// The names that generated modules use for themselves.
pub(crate) const RESERVED: [&str; 5] = ["__focal", "__host", "__rt", "__spec", "__methods"];

/// C names break Rust's conventions, and a program need not use every kernel.
const ALLOW: &str = "#[allow(dead_code, unused_imports, nonstandard_style, private_interfaces, private_bounds, \
                     clippy::all, clippy::pedantic, clippy::nursery)]";

/// How each generated module reaches the runtime and the rest of the generated code, at any depth.
const IMPORTS: &str = "use super::{__focal, __rt};";

/// What all of a module's files share.
pub(crate) struct Input<'a> {
    pub(crate) arguments: &'a Arguments,
    pub(crate) generics: &'a Generics,
    pub(crate) root: &'a Path,
}

impl Input<'_> {
    /// A namespace for generated structs, none of which may be named like one of its own type parameters.
    fn structs<'a>(&'a self, reserved: &[&'a str]) -> Namespace {
        let generics = self
            .generics
            .all
            .iter()
            .map(|generic| generic.name.as_str());
        Namespace::with(generics.chain(RESERVED).chain(reserved.iter().copied()))
    }
}

/// The items to add to a module whose own items declare `declared`.
pub(crate) fn module(
    input: &Input,
    files: &[File],
    declared: &[String],
    mut names: Namespace,
) -> TokenStream {
    let types_module = names.claim("types");
    let paths: Vec<&Path> = files.iter().map(|file| file.path.as_path()).collect();
    let stems = paths.iter().map(|path| {
        path.file_stem()
            .and_then(|stem| stem.to_str())
            .unwrap_or_default()
    });
    let modules = names.claim_all(&stems.zip(module_names(&paths)).collect::<Vec<_>>());

    let mut types = types::Types::new(input);
    let mut out = String::new();
    let mut bound = Vec::new();
    for (file, module) in files.iter().zip(&modules) {
        bound.push(file::write(
            &mut out,
            input,
            &mut types,
            file,
            module,
            &types_module,
        ));
    }
    emit!(
        out,
        "#[doc = \"The structs, unions and enums of the OpenCL C files.\"] {ALLOW}"
    );
    emit!(
        out,
        "pub mod {types_module} {{ {IMPORTS} {} }}",
        types.finish()
    );
    reexports(&mut out, &modules, &bound, &mut names);

    let signatures: String = bound.iter().map(|file| file.signatures.as_str()).collect();
    emit!(
        out,
        "#[doc = \"The signature of every kernel, by file and then in the order of the source.\"] {ALLOW}
        pub const SIGNATURES: &[__rt::Signature] = &[{signatures}];"
    );
    generic::write_traits(&mut out, input.generics);

    let traits: String = input
        .generics
        .all
        .iter()
        .map(|generic| format!(", {}", generic.name))
        .collect();
    emit!(
        out,
        "{ALLOW} mod __focal {{ pub(super) use super::{{{types_module} as types {traits}}};"
    );
    generic::write_seals(&mut out, input.generics);
    if !input.arguments.host_types.is_empty() {
        emit!(out, "pub(super) use super::__host as host;");
    }
    // Cargo rebuilds when a file that rustc has read changes.
    let watched: BTreeSet<_> = files
        .iter()
        .flat_map(|file| &file.programs)
        .flat_map(|it| it.files())
        .collect();
    for path in watched {
        emit!(
            out,
            "const _: &[u8] = ::core::include_bytes!({:?});",
            path.to_string_lossy()
        );
    }
    out.push('}');

    let host = host::scope(input, declared);
    let generated = lex(&out);
    quote!(#host #generated)
}

/// Inside rustc, proc-macro2 would first check the text with a lexer of its own, which takes most of the time.
fn lex(code: &str) -> TokenStream {
    let tokens = if proc_macro::is_available() {
        code.parse::<proc_macro::TokenStream>().ok().map(Into::into)
    } else {
        code.parse().ok()
    };
    tokens.expect("generated code holds only checked names and escaped text")
}

/// Brings each kernel up into the module, unless another kernel or item has its name.
fn reexports(out: &mut String, modules: &[String], files: &[file::Bound], names: &mut Namespace) {
    let mut count: HashMap<&str, u32> = HashMap::new();
    for (kernel, _) in files.iter().flat_map(|file| &file.kernels) {
        *count.entry(kernel).or_default() += 1;
    }
    let mut unique = Vec::new();
    for (module, file) in modules.iter().zip(files) {
        for (kernel, launch) in &file.kernels {
            if count[kernel.as_str()] == 1 && names.claim_exactly(unraw(kernel)).is_some() {
                unique.push((module, kernel, launch));
            }
        }
    }
    let mut paths = String::new();
    for (module, kernel, launch) in unique {
        emit!(paths, "{module}::{kernel},");
        if !count.contains_key(launch.as_str()) && names.claim_exactly(launch).is_some() {
            emit!(paths, "{module}::{launch},");
        }
    }
    if !paths.is_empty() {
        emit!(*out, "#[allow(unused_imports)] pub use self::{{{paths}}};");
    }
}
