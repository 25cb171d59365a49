//! Reading source that is given at run time, as the macro read the embedded source.

use std::path::PathBuf;

use focal_syntax::ParamKind;

use super::options::Source;
use super::read::{Outcome, Reader};
use super::settled::Settled;
use crate::base::descriptor::{KernelDescriptor, ProgramDescriptor};
use crate::base::error::{Error, ErrorKind, Result, refuse};

/// Reads `source` as if it stood where the file of `bound` did.
pub(super) fn read(
    reader: Reader<'_>,
    bound: &ProgramDescriptor,
    source: &Source,
) -> Result<Settled> {
    let known_folder = bound.reading.crate_folder.as_deref();
    let folder = known_folder.map_or_else(running_crates_folder, PathBuf::from);
    let place = folder.join(&*bound.file);
    match reader.read(source.text_at(&place), &folder)? {
        Outcome::Read(read) => Ok(Settled::new(&read, bound)),
        Outcome::Faulty(errors) if source.is_missing_file() => {
            Err(Error::new(ErrorKind::Io, errors))
        }
        Outcome::Faulty(errors) if known_folder.is_some() => {
            Err(Error::new(ErrorKind::Build, errors))
        }
        Outcome::Faulty(errors) => Err(Error::new(ErrorKind::Build, errors).note(format_args!(
            "The attribute's paths were taken to start at {}. With focal-runtime's feature \
             `reload`, they start where the crate was built.",
            folder.display()
        ))),
    }
}

/// The folder of the crate that Cargo is running, or else the current one. The macro has the same
/// rule.
fn running_crates_folder() -> PathBuf {
    std::env::var_os("CARGO_MANIFEST_DIR")
        .map(PathBuf::from)
        .or_else(|| std::env::current_dir().ok())
        .unwrap_or_default()
}

/// The kernel that replaces the bound one.
pub(super) fn find_kernel<'a>(
    loaded: &'a Settled,
    bound: &KernelDescriptor,
) -> Result<&'a focal_syntax::Kernel> {
    if let Some(kernel) = loaded.kernel(&bound.name) {
        return Ok(kernel);
    }
    let mut signatures = format!("\n  bound:  {}", bound.written);
    for kernel in &loaded.kernels {
        signatures += &format!("\n  loaded: {}", kernel.written());
    }
    refuse!(
        SignatureMismatch,
        "the source loaded as {} has no such kernel{signatures}",
        loaded.program.file
    )
}

pub(super) fn check_signature(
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
