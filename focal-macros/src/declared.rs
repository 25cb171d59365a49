//! Finds the names that the user's own items have in a `#[cl_kernels]` module.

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
