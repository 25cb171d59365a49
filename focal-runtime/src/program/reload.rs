//! Reading source given at run time, as the macro read the embedded one.

use std::path::Path;

use focal_syntax::{Options, ParamKind, Std};

use super::BuildOptions;
use super::options::Source;
use super::text::{self, Text};
use crate::error::refuse;
use crate::spec::{KernelSpec, LineSpan};
use crate::{Error, ErrorKind, Result};

/// The text to compile, and the encoded facts of the kernel in it.
pub(super) fn read(
    bound: &KernelSpec,
    options: &BuildOptions,
    source: &Source,
) -> Result<(Text, String)> {
    let reading = reading_options(bound, options);
    let program = match source {
        Source::Text(text) => {
            focal_syntax::read_text(Path::new(bound.program.reading.path), text, &reading)
        }
        Source::File(path) => focal_syntax::read_file(path, &reading),
    };
    let unreadable = matches!(source, Source::File(path) if !path.is_file());
    let program = program.map_err(|errors| {
        Error::new(
            if unreadable {
                ErrorKind::Io
            } else {
                ErrorKind::Build
            },
            errors.to_string(),
        )
    })?;

    let (file, signature) = (program.file(), &bound.signature);
    let Some(kernel) = program
        .kernels()
        .iter()
        .find(|kernel| kernel.name() == signature.name())
    else {
        let names: Vec<String> = program
            .kernels()
            .iter()
            .map(|kernel| format!("\n  loaded: {}", kernel.written()))
            .collect();
        refuse!(
            SignatureMismatch,
            "the source loaded as {file} has no such kernel\n  bound:  {signature}{}",
            names.concat()
        );
    };
    let resolved = format!("{signature:#}");
    let restricts = kernel
        .params()
        .iter()
        .map(|param| matches!(param.kind(), ParamKind::Pointer(pointer) if pointer.is_restrict()));
    let same_restricts = restricts.eq(bound.params.iter().map(|param| param.restrict));
    if !same_restricts || kernel.resolved() != resolved || kernel.layout() != bound.layout {
        // Where typedefs or fields hide the difference, show the first form that has it.
        let forms = [
            (&*signature.to_string(), kernel.written()),
            (&*resolved, kernel.resolved()),
            (bound.layout, kernel.layout()),
        ];
        let shown = forms.iter().position(|(old, new)| old != new).unwrap_or(0);
        let both: Vec<String> = forms[..=shown]
            .iter()
            .map(|(old, new)| format!("\n  bound:  {old}\n  loaded: {new}"))
            .collect();
        refuse!(
            SignatureMismatch,
            "its signature in {file} differs from the bound one; compile the Rust code again to change it{}",
            both.concat()
        );
    }
    let lines = program.lines().iter().map(|span| LineSpan {
        start: span.start(),
        file: span.file(),
        line: span.line(),
    });
    Ok((
        Text::new(bound.program, options, file, program.source(), lines),
        kernel.facts().to_owned(),
    ))
}

fn reading_options(bound: &KernelSpec, options: &BuildOptions) -> Options {
    let (spec, reading) = (bound.program, &bound.program.reading);
    let mut read = Options::new()
        .std(spec.std.parse().unwrap_or(Std::Cl12))
        .compiler_options(format!("{}{}", spec.options, options.flags));
    if let Some(base) = reading
        .path
        .strip_suffix(spec.file)
        .filter(|base| !base.is_empty())
    {
        read = read.base_dir(base);
    }
    read = text::defines(spec, options).fold(read, |read, (name, body)| read.define(name, body));
    read = reading.include.iter().fold(read, Options::include);
    read = reading.prelude.iter().fold(read, Options::prelude);
    read = reading
        .generics
        .iter()
        .fold(read, |read, &(name, c_type)| read.generic(name, c_type));
    reading
        .host_types
        .iter()
        .copied()
        .fold(read, Options::host_type)
}
