//! Reading source that is given at run time, as the macro read the embedded source.

use std::path::{Path, PathBuf};

use focal_syntax::{Options, ParamKind, Std};

use super::options::{BuildOptions, Source};
use super::text;
use crate::base::descriptor::{KernelDescriptor, ProgramDescriptor, Stretch};
use crate::base::error::{Error, ErrorKind, Result, refuse};

/// Describes `source`, and the kernel in it that replaces the bound one.
pub(super) fn read(
    bound_program: ProgramDescriptor,
    bound: KernelDescriptor,
    options: &BuildOptions,
    source: &Source,
) -> Result<(ProgramDescriptor, KernelDescriptor)> {
    let program = read_source(&bound_program, options, source)?;
    let kernel = find_kernel(&program, &bound)?;
    check_signature(program.file(), kernel, &bound)?;

    let stretches = program.lines().iter().map(|span| Stretch {
        start: span.start() as usize,
        file: span.file().to_owned().into(),
        line: span.line() as usize,
    });
    let new_program = ProgramDescriptor {
        // The file may change between two loads, so the context must not keep it.
        identity: None,
        file: program.file().to_owned().into(),
        source: vec![program.source().to_owned().into()],
        stretches: stretches.collect(),
        ..bound_program
    };
    let new_kernel = KernelDescriptor {
        bounds: kernel.facts().to_owned().into(),
        ..bound
    };
    Ok((new_program, new_kernel))
}

fn read_source(
    bound: &ProgramDescriptor,
    options: &BuildOptions,
    source: &Source,
) -> Result<focal_syntax::Program> {
    let known_folder = bound.reading.crate_folder.as_deref();
    let folder = known_folder.map_or_else(running_crates_folder, PathBuf::from);
    let reading = reading_options(bound, &folder, options);
    let program = match source {
        Source::Text(text) => focal_syntax::read_text(&folder.join(&*bound.file), text, &reading),
        Source::File(path) => focal_syntax::read_file(path, &reading),
    };
    program.map_err(|errors| match source {
        Source::File(path) if !path.is_file() => Error::new(ErrorKind::Io, errors.to_string()),
        _ if known_folder.is_some() => Error::new(ErrorKind::Build, errors.to_string()),
        _ => Error::new(ErrorKind::Build, errors.to_string()).note(format_args!(
            "The attribute's paths were taken to start at {}. With focal-runtime's feature \
             `reload`, they start where the crate was built.",
            folder.display()
        )),
    })
}

/// The folder of the crate that Cargo is running, or else the current one. The macro has the same
/// rule.
fn running_crates_folder() -> PathBuf {
    std::env::var_os("CARGO_MANIFEST_DIR")
        .map(PathBuf::from)
        .or_else(|| std::env::current_dir().ok())
        .unwrap_or_default()
}

fn reading_options(bound: &ProgramDescriptor, folder: &Path, options: &BuildOptions) -> Options {
    let reading = &bound.reading;
    let mut all = Options::new()
        .base_dir(folder)
        .std(reading.std.parse().unwrap_or(Std::Cl12))
        .compiler_options(format!("{}{}", reading.options, options.flags));
    for (name, body) in text::defines(reading, options) {
        all = all.define(name, body);
    }
    for path in &reading.include {
        all = all.include(folder.join(&**path));
    }
    for path in &reading.prelude {
        all = all.prelude(folder.join(&**path));
    }
    for (name, c_type) in &reading.generics {
        all = all.generic(&**name, &**c_type);
    }
    for name in &reading.host_types {
        all = all.host_type(&**name);
    }
    all
}

fn find_kernel<'a>(
    program: &'a focal_syntax::Program,
    bound: &KernelDescriptor,
) -> Result<&'a focal_syntax::Kernel> {
    if let Some(kernel) = program
        .kernels()
        .iter()
        .find(|kernel| kernel.name() == bound.name)
    {
        return Ok(kernel);
    }
    let mut signatures = format!("\n  bound:  {}", bound.written);
    for kernel in program.kernels() {
        signatures += &format!("\n  loaded: {}", kernel.written());
    }
    refuse!(
        SignatureMismatch,
        "the source loaded as {} has no such kernel{signatures}",
        program.file()
    )
}

fn check_signature(
    file: &str,
    loaded: &focal_syntax::Kernel,
    bound: &KernelDescriptor,
) -> Result<()> {
    let is_restrict = |param: &focal_syntax::Param| match param.kind() {
        ParamKind::Pointer(pointer) => pointer.is_restrict(),
        _ => false,
    };
    let bound_restricts = bound.params.iter().map(|param| param.restrict);
    let same_restricts = loaded.params().iter().map(is_restrict).eq(bound_restricts);
    if same_restricts && loaded.resolved() == bound.resolved && loaded.layout() == bound.layout {
        return Ok(());
    }

    // Typedefs or fields can hide the difference, so show each form up to the first that has it.
    let forms: [(&str, &str); 3] = [
        (&bound.written, loaded.written()),
        (&bound.resolved, loaded.resolved()),
        (&bound.layout, loaded.layout()),
    ];
    let last_shown = forms.iter().position(|(old, new)| old != new).unwrap_or(0);
    let mut shown = String::new();
    for (old, new) in &forms[..=last_shown] {
        shown += &format!("\n  bound:  {old}\n  loaded: {new}");
    }
    refuse!(
        SignatureMismatch,
        "its signature in {file} differs from the bound one; compile the Rust code again to change \
         it{shown}"
    )
}
