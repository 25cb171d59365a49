//! `#[cl_kernels]`, from its arguments to the finished module.

use std::path::Path;

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::{AttrStyle, Ident, Item, ItemMod, UseTree};

use crate::arguments::Arguments;
use crate::generics::Generics;
use crate::names::Namespace;
use crate::problems::Problems;
use crate::{expand, read};

/// Expands the attribute, with relative paths starting at `root`.
pub(crate) fn cl_kernels(attribute: TokenStream, item: TokenStream, root: &Path) -> TokenStream {
    let Ok(
        module @ ItemMod {
            content: Some(_), ..
        },
    ) = syn::parse2::<ItemMod>(item.clone())
    else {
        let message = "`#[cl_kernels]` goes on a module with braces, such as `mod kernels {}`";
        let error = syn::Error::new(Span::call_site(), message).into_compile_error();
        return quote!(#error #item);
    };
    let ItemMod {
        attrs,
        vis,
        mod_token,
        ident,
        content,
        ..
    } = &module;
    let items = content.as_ref().map_or(&[][..], |(_, items)| items);
    let (outer, inner): (Vec<_>, Vec<_>) = attrs
        .iter()
        .partition(|attr| matches!(attr.style, AttrStyle::Outer));
    let generated = generate(attribute, items, root).unwrap_or_else(Problems::into_compile_errors);
    quote!(#(#outer)* #vis #mod_token #ident { #(#inner)* #(#items)* #generated })
}

fn generate(attribute: TokenStream, items: &[Item], root: &Path) -> Result<TokenStream, Problems> {
    let mut problems = Problems::default();
    let mut arguments = Arguments::parse(attribute, &mut problems);
    if !problems.is_empty() {
        // Read with the wrong options, the files would give errors that mislead. The paths can still be checked.
        arguments.exclude.clear();
        crate::files::find(&arguments, root, &mut problems);
        return Err(problems);
    }
    let declared = declared_types(items);
    let mut names = Namespace::with(
        declared
            .iter()
            .cloned()
            .chain(expand::RESERVED.map(String::from)),
    );
    let generics = Generics::new(&arguments.generics, &mut names);
    let files = read::read(&arguments, &generics, root, &mut problems);
    if !problems.is_empty() {
        return Err(problems);
    }
    Ok(expand::module(
        &expand::Input {
            arguments: &arguments,
            generics: &generics,
            root,
        },
        &files,
        &declared,
        names,
    ))
}

/// The names that the user's own items may take among the module's types and modules.
fn declared_types(items: &[Item]) -> Vec<String> {
    let mut names = Vec::new();
    for item in items {
        match item {
            Item::Enum(item) => names.push(&item.ident),
            Item::ExternCrate(item) => {
                names.push(item.rename.as_ref().map_or(&item.ident, |(_, name)| name))
            }
            Item::Mod(item) => names.push(&item.ident),
            Item::Struct(item) => names.push(&item.ident),
            Item::Trait(item) => names.push(&item.ident),
            Item::Type(item) => names.push(&item.ident),
            Item::Union(item) => names.push(&item.ident),
            Item::Use(item) => imported(&item.tree, None, &mut names),
            _ => {}
        }
    }
    names.iter().map(|name| name.unraw().to_string()).collect()
}

fn imported<'a>(tree: &'a UseTree, parent: Option<&'a Ident>, names: &mut Vec<&'a Ident>) {
    match tree {
        UseTree::Path(path) => imported(&path.tree, Some(&path.ident), names),
        UseTree::Name(name) if name.ident == "self" => names.extend(parent),
        UseTree::Name(name) => names.push(&name.ident),
        UseTree::Rename(rename) => names.push(&rename.rename),
        UseTree::Group(group) => group
            .items
            .iter()
            .for_each(|tree| imported(tree, parent, names)),
        UseTree::Glob(_) => {}
    }
}

/// What the compile-fail tests can't show, since not every file system can hold it.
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
