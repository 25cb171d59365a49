//! `#[cl_kernels]`, from its arguments to the finished module.

use std::path::Path;

use focal_syntax::Errors;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{AttrStyle, Item, ItemMod};

use crate::arguments::Arguments;
use crate::generics::Generics;
use crate::inline::Inline;
use crate::names::Namespace;
use crate::problems::Problems;
use crate::read::{File, FileReader};
use crate::{declared, expand, files, functions, read, validate};

/// Expands the attribute. Relative paths start at `root`.
pub(crate) fn cl_kernels(attribute: TokenStream, item: TokenStream, root: &Path) -> TokenStream {
    let Ok(ItemMod {
        attrs,
        vis,
        mod_token,
        ident,
        content: Some((_, items)),
        ..
    }) = syn::parse2(item.clone())
    else {
        let message = "`#[cl_kernels]` goes on a module with braces, such as `mod kernels {}`";
        let error = syn::Error::new(Span::call_site(), message).into_compile_error();
        return quote!(#error #item);
    };
    let (outer, inner): (Vec<_>, Vec<_>) = attrs
        .iter()
        .partition(|attr| matches!(attr.style, AttrStyle::Outer));
    let generated = generate(attribute, &items, root).unwrap_or_else(Problems::into_compile_errors);
    quote!(#(#outer)* #vis #mod_token #ident { #(#inner)* #(#items)* #generated })
}

/// The items to add to a module that has the user's `items`.
fn generate(attribute: TokenStream, items: &[Item], root: &Path) -> Result<TokenStream, Problems> {
    let mut problems = Problems::default();
    let mut arguments = Arguments::parse(attribute, &mut problems);
    arguments.look_up_variables(root, &mut problems);
    if !problems.is_empty() {
        // With wrong options the files would give misleading errors, so only the paths are checked.
        arguments.exclude.clear();
        files::find(&arguments, root, &mut problems);
        return Err(problems);
    }

    let declared = declared::type_names(items);
    let mut names = Namespace::with(declared.iter().map(String::as_str).chain(expand::RESERVED));
    let generics = Generics::new(&arguments.generics, &mut names);
    let files = read_files(&arguments, &generics, root, &mut problems);
    if !problems.is_empty() {
        return Err(problems);
    }

    let functions = functions::find(&arguments, &generics, &files, &mut problems);
    if !problems.is_empty() {
        return Err(problems);
    }

    let input = expand::Input {
        functions: &functions,
        arguments: &arguments,
        generics: &generics,
        maybe_declared: &declared::possible_names(items),
        root,
    };
    Ok(expand::module(&input, files, &declared, names))
}

/// Finds, reads and validates the files, and then the text of `source`.
fn read_files(
    arguments: &Arguments,
    generics: &Generics,
    root: &Path,
    problems: &mut Problems,
) -> Vec<File> {
    let found = files::find(arguments, root, problems);
    if !files::preludes_exist(arguments, root, problems) {
        return Vec::new();
    }
    let options = read::options(arguments, generics, root);
    let mut reader = FileReader::new(&options);
    let mut files = Vec::new();
    for files::Found { path, pattern } in found {
        files.extend(validated(reader.read(path), pattern, problems));
    }
    if let Some(literal) = &arguments.source {
        let outcome = reader.read_inline(&Inline::new(literal, root));
        files.extend(validated(outcome, literal.span(), problems));
    }
    files
}

/// The file, if it was read. Its errors are shown at `span`, the argument that named it.
fn validated(outcome: Result<File, Errors>, span: Span, problems: &mut Problems) -> Option<File> {
    match outcome {
        Ok(file) => {
            for fault in validate::faults(&file) {
                problems.add(span, fault);
            }
            Some(file)
        }
        Err(errors) => {
            for diagnostic in errors.diagnostics() {
                problems.add(span, diagnostic);
            }
            None
        }
    }
}

/// These are not compile-fail tests, because not every file system can hold their files.
#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::ffi::OsStr;
    use std::os::unix::{ffi::OsStrExt, fs::symlink};

    #[test]
    fn links_to_nothing_and_to_paths_that_are_not_unicode_are_errors() {
        let folder = tempfile::tempdir().unwrap();
        let latin1 = folder.path().join(OsStr::from_bytes(b"caf\xe9.txt"));
        std::fs::write(&latin1, "kernel void nothing(void) {}").unwrap();
        symlink(latin1, folder.path().join("linked.cl")).unwrap();
        symlink("nowhere", folder.path().join("broken.cl")).unwrap();
        let problems = super::generate(quote::quote!("*.cl"), &[], folder.path()).unwrap_err();
        let errors = problems.into_compile_errors().to_string();
        assert!(
            errors.contains("can't read broken.cl") && errors.contains("is not Unicode"),
            "{errors}"
        );
    }
}
