//! Writes the scope in which the paths that the user wrote in the attribute are resolved.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;

use super::input::Input;
use crate::declared::{is_colon, unqualified_names};
use crate::generics::Generic;

/// Declares `__rt`, and an alias `__host::Type0` and so on for each type of the `types` option.
/// The macros of the `derive` option are `__host::Derive0` and so on.
///
/// A name is looked for among the module's own items, `declared`, and then beside the module.
pub(super) fn scope(input: &Input, declared: &[String]) -> TokenStream {
    let mut items = TokenStream::new();
    let mut mentioned = Vec::new();
    for (index, host_type) in input.arguments.host_types.iter().enumerate() {
        let alias = format_ident!("Type{index}");
        let names = unqualified_names(host_type.rust.to_token_stream());
        let parameters = input
            .generics
            .all
            .iter()
            .filter_map(|generic| mention(&names, generic));
        let ty = one_level_down(host_type.rust.to_token_stream());
        items.extend(quote!(pub(super) type #alias<#(#parameters),*> = #ty;));
        mentioned.extend(names);
    }
    for (index, derive) in input.arguments.derives.iter().enumerate() {
        if derive.runs_macro() {
            let alias = format_ident!("Derive{index}");
            let path = macro_path(&derive.path, declared);
            let condition = &derive.condition;
            items.extend(quote!(#[cfg(#condition)] pub(super) use #path as #alias;));
        }
    }
    let import_runtime = match &input.arguments.runtime {
        Some(path) => {
            mentioned.extend(unqualified_names(path.to_token_stream()));
            let path = one_level_down(path.to_token_stream());
            items.extend(quote!(pub(super) use #path as __rt;));
            quote!(
                use self::__host::__rt;
            )
        }
        None => quote!(
            use ::focal_runtime as __rt;
        ),
    };
    if items.is_empty() {
        return import_runtime;
    }

    mentioned.retain(|name| declared.contains(&name.unraw().to_string()));
    mentioned.sort();
    mentioned.dedup();
    for name in &mut mentioned {
        name.set_span(Span::call_site());
    }
    quote! {
        #import_runtime
        #[allow(dead_code, unused_imports, nonstandard_style, clippy::pedantic)]
        mod __host {
            pub(super) use super::super::*;
            #(pub(super) use super::#mentioned;)*
            #items
        }
    }
}

/// The path of a derive macro within `__host`. Its first name is not imported there, because the
/// module may declare that name only under a `cfg`.
fn macro_path(path: &syn::Path, declared: &[String]) -> TokenStream {
    let names = unqualified_names(path.to_token_stream());
    let is_declared = |name: &Ident| declared.contains(&name.unraw().to_string());
    if names.iter().any(is_declared) {
        quote!(super::#path)
    } else {
        one_level_down(path.to_token_stream())
    }
}

/// Whether any type of the `types` option mentions `generic`.
pub(super) fn mentions(input: &Input, generic: &Generic) -> bool {
    input.arguments.host_types.iter().any(|host_type| {
        let names = unqualified_names(host_type.rust.to_token_stream());
        mention(&names, generic).is_some()
    })
}

/// The first of `names` that stands for `generic`.
fn mention<'a>(names: &'a [Ident], generic: &Generic) -> Option<&'a Ident> {
    names.iter().find(|name| name.unraw() == generic.c_name)
}

/// Rewrites paths that start with `self` or `super`, so that they keep their meaning in a child of
/// the user's module.
fn one_level_down(tokens: TokenStream) -> TokenStream {
    let mut out = TokenStream::new();
    let mut follows_colon = false;
    for token in tokens {
        out.extend(match &token {
            TokenTree::Ident(name) if !follows_colon && name == "self" => quote!(super),
            TokenTree::Ident(name) if !follows_colon && name == "super" => quote!(super::#name),
            TokenTree::Group(group) => {
                let mut moved = Group::new(group.delimiter(), one_level_down(group.stream()));
                moved.set_span(group.span());
                moved.into_token_stream()
            }
            other => other.to_token_stream(),
        });
        follows_colon = is_colon(&token);
    }
    out
}
