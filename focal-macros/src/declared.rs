//! Finds the names that the user's own items have in a `#[cl_kernels]` module.

use std::collections::HashSet;

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::ext::IdentExt;
use syn::{Ident, Item, UseTree};

/// The names that `items` may take in the namespace of types and modules.
pub(crate) fn type_names(items: &[Item]) -> Vec<String> {
    let mut names = Vec::new();
    for item in items {
        match item {
            Item::Enum(item) => names.push(&item.ident),
            Item::ExternCrate(item) => match &item.rename {
                Some((_, alias)) => names.push(alias),
                None => names.push(&item.ident),
            },
            Item::Mod(item) => names.push(&item.ident),
            Item::Struct(item) => names.push(&item.ident),
            Item::Trait(item) => names.push(&item.ident),
            Item::Type(item) => names.push(&item.ident),
            Item::Union(item) => names.push(&item.ident),
            Item::Use(item) => add_imported(&item.tree, None, &mut names),
            _ => {}
        }
    }
    names.iter().map(|name| name.unraw().to_string()).collect()
}

/// `parent` is the segment before `tree`, which `self` imports.
fn add_imported<'a>(tree: &'a UseTree, parent: Option<&'a Ident>, names: &mut Vec<&'a Ident>) {
    match tree {
        UseTree::Path(path) => add_imported(&path.tree, Some(&path.ident), names),
        UseTree::Name(name) if name.ident == "self" => names.extend(parent),
        UseTree::Name(name) => names.push(&name.ident),
        UseTree::Rename(rename) => names.push(&rename.rename),
        UseTree::Group(group) => {
            for tree in &group.items {
                add_imported(tree, parent, names);
            }
        }
        UseTree::Glob(_) => {}
    }
}

/// The names that `items` use without a path, if a glob import or a macro may be what declares them.
pub(crate) fn possible_names(items: &[Item]) -> HashSet<String> {
    let hides_names = |item: &Item| match item {
        Item::Macro(item) => item.ident.is_none(),
        Item::Use(item) => has_glob(&item.tree),
        _ => false,
    };
    if !items.iter().any(hides_names) {
        return HashSet::new();
    }
    let names = unqualified_names(quote!(#(#items)*));
    names.iter().map(|name| name.unraw().to_string()).collect()
}

fn has_glob(tree: &UseTree) -> bool {
    match tree {
        UseTree::Glob(_) => true,
        UseTree::Path(path) => has_glob(&path.tree),
        UseTree::Group(group) => group.items.iter().any(has_glob),
        UseTree::Name(_) | UseTree::Rename(_) => false,
    }
}

/// The identifiers in `tokens` that don't follow `::`, and so are looked up in the scope.
pub(crate) fn unqualified_names(tokens: TokenStream) -> Vec<Ident> {
    let mut names = Vec::new();
    let mut colons = 0;
    for token in tokens {
        match &token {
            TokenTree::Ident(name) if colons < 2 => names.push(name.clone()),
            TokenTree::Group(group) => names.extend(unqualified_names(group.stream())),
            _ => {}
        }
        colons = if is_colon(&token) { colons + 1 } else { 0 };
    }
    names
}

pub(crate) fn is_colon(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == ':')
}
