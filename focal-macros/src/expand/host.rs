//! The scope in which the paths that the user wrote in the attribute are resolved.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;

use super::Input;
use crate::generics::{Generics, Uses};

/// Declares `__rt`, and an alias `__host::Type0` and so on for each type of the `types` option.
///
/// A name is looked for among the module's own items, `declared`, and then beside the module.
pub(super) fn scope(input: &Input, declared: &[String]) -> TokenStream {
    let Input {
        arguments,
        generics,
        ..
    } = input;
    let mut items = TokenStream::new();
    let mut mentioned = Vec::new();
    for (index, (_, ty)) in arguments.host_types.iter().enumerate() {
        let alias = format_ident!("Type{index}");
        let names = identifiers(ty.to_token_stream());
        let parameters = uses(ty, generics).into_iter().filter_map(|index| {
            names
                .iter()
                .find(|name| name.unraw() == generics.all[index].c_name)
        });
        let ty = one_level_down(ty.to_token_stream());
        items.extend(quote!(pub(super) type #alias<#(#parameters),*> = #ty;));
        mentioned.extend(names);
    }
    let runtime = match &arguments.runtime {
        Some(path) => {
            mentioned.extend(identifiers(path.to_token_stream()));
            let path = one_level_down(path.to_token_stream());
            items.extend(quote!(pub(super) use #path as __rt;));
            quote!(self::__host::__rt)
        }
        None => quote!(::focal_runtime as __rt),
    };
    if items.is_empty() {
        return quote!(use #runtime;);
    }
    mentioned.retain(|name| declared.contains(&name.unraw().to_string()));
    mentioned.sort();
    mentioned.dedup();
    mentioned
        .iter_mut()
        .for_each(|name| name.set_span(Span::call_site()));
    quote! {
        use #runtime;
        #[allow(dead_code, unused_imports, nonstandard_style, clippy::pedantic)]
        mod __host {
            pub(super) use super::super::*;
            #(pub(super) use super::#mentioned;)*
            #items
        }
    }
}

/// The generic types that a type of the `types` option mentions.
pub(super) fn uses(ty: &syn::Type, generics: &Generics) -> Uses {
    let names = identifiers(ty.to_token_stream());
    (0..generics.all.len())
        .filter(|&i| {
            names
                .iter()
                .any(|name| name.unraw() == generics.all[i].c_name)
        })
        .collect()
}

/// The identifiers in `tokens` that are looked up in the scope: those that don't follow `::`.
fn identifiers(tokens: TokenStream) -> Vec<Ident> {
    let (mut all, mut qualified) = (Vec::new(), false);
    for token in tokens {
        match &token {
            TokenTree::Ident(name) if !qualified => all.push(name.clone()),
            TokenTree::Group(group) => all.extend(identifiers(group.stream())),
            _ => {}
        }
        qualified = is_colon(&token);
    }
    all
}

/// Makes paths that start with `self` or `super` mean in a child module what they mean in the user's.
fn one_level_down(tokens: TokenStream) -> TokenStream {
    let (mut out, mut qualified) = (TokenStream::new(), false);
    for token in tokens {
        out.extend(match &token {
            TokenTree::Ident(name) if !qualified && name == "self" => quote!(super),
            TokenTree::Ident(name) if !qualified && name == "super" => quote!(super::#name),
            TokenTree::Group(group) => {
                let mut moved = Group::new(group.delimiter(), one_level_down(group.stream()));
                moved.set_span(group.span());
                moved.into_token_stream()
            }
            other => other.to_token_stream(),
        });
        qualified = is_colon(&token);
    }
    out
}

fn is_colon(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == ':')
}
