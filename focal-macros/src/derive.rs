//! `#[derive(ClType)]`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Fields, Member, Meta, Token, Type, parenthesized, parse_quote};

use crate::arguments::runtime_path;
use crate::generics::all_equal;
use crate::problems::unknown_option;

/// What `#[cl_type(…)]` and `#[repr(…)]` say.
struct Attributes {
    runtime: syn::Path,
    own_pod: bool,
    instances: Vec<Type>,
    repr: Vec<Meta>,
}

impl Attributes {
    fn parse(input: &DeriveInput) -> syn::Result<Self> {
        let mut all = Self {
            runtime: parse_quote!(::focal_runtime),
            own_pod: false,
            instances: vec![],
            repr: vec![],
        };
        for attribute in &input.attrs {
            if attribute.path().is_ident("repr") {
                all.repr.extend(
                    attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)?,
                );
            } else if attribute.path().is_ident("cl_type") {
                attribute.parse_nested_meta(|option| {
                    match option.path.to_token_stream().to_string().as_str() {
                        "crate" => all.runtime = runtime_path(option.value()?)?,
                        "own_pod" => all.own_pod = true,
                        "instances" => {
                            let list;
                            parenthesized!(list in option.input);
                            all.instances
                                .extend(Punctuated::<Type, Token![,]>::parse_terminated(&list)?);
                        }
                        other => {
                            return Err(option
                                .error(unknown_option(other, &["crate", "own_pod", "instances"])));
                        }
                    }
                    Ok(())
                })?;
            }
        }
        Ok(all)
    }

    fn has_repr(&self, name: &str) -> bool {
        self.repr.iter().any(|repr| repr.path().is_ident(name))
    }

    /// Whether the struct has no padding whatever its type parameters are.
    fn never_padded(&self, fields: &Fields) -> bool {
        let one_type = all_equal(
            fields
                .iter()
                .map(|field| innermost(&field.ty).to_token_stream().to_string()),
        );
        let packed = self
            .repr
            .iter()
            .any(|repr| matches!(repr, Meta::Path(path) if path.is_ident("packed")));
        packed || (one_type && !self.has_repr("align"))
    }
}

fn innermost(ty: &Type) -> &Type {
    match ty {
        Type::Array(array) => innermost(&array.elem),
        Type::Group(group) => innermost(&group.elem),
        _ => ty,
    }
}

pub(crate) fn cl_type(input: TokenStream) -> syn::Result<TokenStream> {
    let input: DeriveInput = syn::parse2(input)?;
    let attributes = Attributes::parse(&input)?;
    let name = &input.ident;
    let refuse = |message: String| Err(syn::Error::new(name.span(), message));
    let Data::Struct(syn::DataStruct { fields, .. }) = &input.data else {
        return refuse(
            "only a struct can derive `ClType`: a device may write any bits, so use an integer"
                .into(),
        );
    };
    if !attributes.has_repr("C") && !attributes.has_repr("transparent") {
        return refuse(format!(
            "`{name}` needs `#[repr(C)]`, or Rust may reorder its fields"
        ));
    }
    if fields.is_empty() {
        return refuse(format!(
            "`{name}` has no fields, and OpenCL C has no empty struct"
        ));
    }
    let is_generic = !input.generics.params.is_empty();
    if is_generic
        && attributes.instances.is_empty()
        && !attributes.own_pod
        && !attributes.never_padded(fields)
    {
        return refuse(format!(
            "whether `{name}` has padding depends on its parameters: list the types to check, as in \
             `#[cl_type(instances({name}<f32>, {name}<f64>))]`"
        ));
    }
    Ok(expand(&input, fields, &attributes))
}

fn expand(input: &DeriveInput, fields: &Fields, attributes: &Attributes) -> TokenStream {
    let (name, runtime) = (&input.ident, &attributes.runtime);
    let private = quote!(#runtime::__private);
    let mut generics = input.generics.clone();
    let is_generic = !generics.params.is_empty();
    let (_, arguments, _) = input.generics.split_for_impl();
    let this = quote!(#name #arguments);
    if is_generic {
        let bounds = &mut generics.make_where_clause().predicates;
        bounds.extend(
            fields
                .iter()
                .map(|syn::Field { ty, .. }| -> syn::WherePredicate {
                    parse_quote!(#ty: #runtime::ClType)
                }),
        );
        let own: syn::Path = if attributes.own_pod {
            parse_quote!(#private::bytemuck::Pod)
        } else {
            parse_quote!(::core::marker::Copy)
        };
        bounds.push(parse_quote!(#this: #own + 'static));
    }
    let (parameters, _, bounds) = generics.split_for_impl();

    let described = fields
        .iter()
        .zip(fields.members())
        .map(|(syn::Field { ty, .. }, member)| {
            let label = match &member {
                Member::Named(name) => name.unraw().to_string(),
                Member::Unnamed(position) => format!("_{}", position.index),
            };
            quote!(#private::CField::new::<#ty>(#label, ::core::mem::offset_of!(#this, #member)))
        });
    let label = name.unraw().to_string();
    let describe = if attributes.has_repr("transparent") && fields.len() == 1 {
        quote!(only_field)
    } else {
        quote!(c_type)
    };

    let implement = |parameters: TokenStream,
                     ty: TokenStream,
                     bounds: TokenStream,
                     check: Option<Span>| {
        let check = check.filter(|_| !attributes.own_pod).map(|span| {
            let record = quote!(__Layout::<#ty>::RECORD);
            let span = Span::call_site().located_at(span);
            quote_spanned!(span=> const _: () = if let ::core::option::Option::Some(fault) = #record.padding() {
                ::core::panic!("{}", fault.as_str())
            };)
        });
        // SAFETY (of the generated impls): each field is a `ClType`, or `RECORD` would not compile. There is no
        // padding: `check` says so of one type, and `never_padded` of a generic one.
        let pod = (!attributes.own_pod).then(|| {
            quote! {
                unsafe impl #parameters #private::bytemuck::Zeroable for #ty #bounds {}
                unsafe impl #parameters #private::bytemuck::Pod for #ty #bounds {}
            }
        });
        quote! {
            #check #pod
            #[diagnostic::do_not_recommend]
            impl #parameters #runtime::ClType for #ty #bounds {
                const C_TYPE: #private::CType = __Layout::<#ty>::RECORD.#describe();
            }
        }
    };
    let impls: TokenStream = if attributes.instances.is_empty() {
        implement(
            quote!(#parameters),
            this.clone(),
            quote!(#bounds),
            (!is_generic).then(|| name.span()),
        )
    } else {
        attributes
            .instances
            .iter()
            .map(|ty| implement(quote!(), quote!(#ty), quote!(), Some(ty.span())))
            .collect()
    };
    quote! {
        const _: () = {
            struct __Layout<T>(T);
            impl #parameters __Layout<#this> #bounds {
                const RECORD: &'static #private::CRecord = &#private::CRecord::new::<#this>(#label, false, &[#(#described),*]);
            }
            #impls
        };
    }
}
