//! `#[derive(ClType)]`.

mod attributes;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Fields, Generics, Index, Member, Type, parse_quote};

use crate::equal::all_equal;
use attributes::Attributes;

pub(crate) fn cl_type(input: TokenStream) -> syn::Result<TokenStream> {
    let input: DeriveInput = syn::parse2(input)?;
    let attributes = Attributes::parse(&input.attrs)?;
    match Derive::new(&input, attributes) {
        Ok(derive) => Ok(derive.expand()),
        Err(message) => Err(syn::Error::new(input.ident.span(), message)),
    }
}

/// How we know that the struct has no padding, which `Pod` requires.
#[derive(Clone, Copy, PartialEq)]
enum NoPadding {
    /// The user has implemented `Pod`.
    Promised,
    /// rustc checks the struct, or each instance that is listed.
    Checked,
    /// The struct is generic and packed.
    Packed,
    /// The struct is generic, and its fields are all of one type or arrays of that type.
    OneElementType,
}

impl NoPadding {
    fn of(input: &DeriveInput, fields: &Fields, attributes: &Attributes) -> Option<Self> {
        let element_types = fields
            .iter()
            .map(|field| element_type(&field.ty).to_token_stream().to_string());
        if attributes.own_pod {
            Some(Self::Promised)
        } else if input.generics.params.is_empty() || !attributes.instances.is_empty() {
            Some(Self::Checked)
        } else if attributes.is_fully_packed() {
            Some(Self::Packed)
        } else if all_equal(element_types) && !attributes.has_repr("align") {
            Some(Self::OneElementType)
        } else {
            None
        }
    }
}

/// A struct that can derive `ClType`, if rustc accepts the generated checks.
struct Derive<'a> {
    input: &'a DeriveInput,
    fields: &'a Fields,
    attributes: Attributes,
    no_padding: NoPadding,
    /// The struct's type, with its own parameters as arguments.
    own_type: TokenStream,
    /// The path of the runtime's hidden module.
    private: TokenStream,
}

impl<'a> Derive<'a> {
    fn new(input: &'a DeriveInput, attributes: Attributes) -> Result<Self, String> {
        let name = &input.ident;
        let Data::Struct(syn::DataStruct { fields, .. }) = &input.data else {
            let message = "only a struct can derive `ClType`: a device may write any bits, so use \
                           an integer";
            return Err(message.into());
        };
        if !attributes.has_repr("C") && !attributes.has_repr("transparent") {
            return Err(format!(
                "`{name}` needs `#[repr(C)]`, or Rust may reorder its fields"
            ));
        }
        if fields.is_empty() {
            return Err(format!(
                "`{name}` has no fields, and OpenCL C has no empty struct"
            ));
        }
        let Some(no_padding) = NoPadding::of(input, fields, &attributes) else {
            return Err(format!(
                "whether `{name}` has padding depends on its parameters: list the types to check, \
                 as in `#[cl_type(instances({name}<f32>, {name}<f64>))]`"
            ));
        };
        let (_, arguments, _) = input.generics.split_for_impl();
        let runtime = &attributes.runtime;
        Ok(Self {
            input,
            fields,
            no_padding,
            own_type: quote!(#name #arguments),
            private: quote!(#runtime::__private),
            attributes,
        })
    }

    fn expand(&self) -> TokenStream {
        let generics = self.bounded_generics();
        let mut items = self.layout(&generics);
        if self.attributes.instances.is_empty() {
            items.extend(self.padding_check(&self.own_type, self.input.ident.span()));
            items.extend(self.implementations(&self.own_type, &generics));
        }
        for instance in &self.attributes.instances {
            let ty = instance.to_token_stream();
            items.extend(self.padding_check(&ty, instance.span()));
            items.extend(self.implementations(&ty, &Generics::default()));
        }
        quote!(const _: () = { #items };)
    }

    /// The struct's parameters, with the bounds under which it is a `ClType`.
    fn bounded_generics(&self) -> Generics {
        let mut generics = self.input.generics.clone();
        if generics.params.is_empty() {
            return generics;
        }
        let runtime = &self.attributes.runtime;
        let private = &self.private;
        let own_type = &self.own_type;
        let bounds = &mut generics.make_where_clause().predicates;
        for field in self.fields {
            let ty = &field.ty;
            bounds.push(parse_quote!(#ty: #runtime::ClType));
        }
        bounds.push(if self.attributes.own_pod {
            parse_quote!(#own_type: #private::bytemuck::Pod + 'static)
        } else {
            parse_quote!(#own_type: ::core::marker::Copy + 'static)
        });
        generics
    }

    /// Describes the struct in a trait that only it has, so `instances` can list no other type.
    ///
    /// The trait is `unsafe` because a type that the user wrote can hold a block, and the items in
    /// that block can name the trait. It is hidden so that clippy asks for no `# Safety` section.
    fn layout(&self, generics: &Generics) -> TokenStream {
        let private = &self.private;
        let own_type = &self.own_type;
        let (parameters, _, bounds) = generics.split_for_impl();
        let label = self.input.ident.unraw().to_string();
        let fields = self.fields.iter().zip(self.fields.members());
        let descriptions = fields.map(|(field, member)| {
            let ty = &field.ty;
            let c_name = match &member {
                Member::Named(name) => name.unraw().to_string(),
                Member::Unnamed(position) => format!("_{}", position.index),
            };
            quote!(#private::CField::new::<#ty>(#c_name, ::core::mem::offset_of!(Self, #member)))
        });
        let field_check = self.field_check();
        quote! {
            #[doc(hidden)]
            unsafe trait __Layout {
                const RECORD: &'static #private::CRecord;
            }
            unsafe impl #parameters __Layout for #own_type #bounds {
                const RECORD: &'static #private::CRecord = {
                    #field_check
                    &#private::CRecord::new::<Self>(#label, false, &[#(#descriptions),*])
                };
            }
        }
    }

    /// A statement that compiles only if the struct has exactly the fields that we believe it has.
    ///
    /// A later attribute may change the struct, and two types that are spelt alike may differ.
    fn field_check(&self) -> TokenStream {
        let mut types: Vec<Type> = self.fields.iter().map(|field| field.ty.clone()).collect();
        if self.no_padding == NoPadding::OneElementType {
            let element = element_type(&types[0]).clone();
            for ty in &mut types {
                replace_element_type(ty, &element);
            }
        }
        let members = self.fields.members();
        let positions = (0..types.len()).map(Index::from);
        quote! {
            let _: fn((#(#types,)*)) -> Self =
                |__fields| Self { #(#members: __fields.#positions),* };
        }
    }

    /// A constant that fails to evaluate if `ty` has padding. The error is shown at `span`.
    fn padding_check(&self, ty: &TokenStream, span: Span) -> TokenStream {
        if self.no_padding != NoPadding::Checked {
            return TokenStream::new();
        }
        let record = quote!(<#ty as __Layout>::RECORD);
        let span = Span::call_site().located_at(span);
        quote_spanned! {span=>
            const _: () = if let ::core::option::Option::Some(__fault) = #record.padding() {
                ::core::panic!("{}", __fault.as_str())
            };
        }
    }

    // SAFETY (of the generated impls): each field is a `ClType`, or `RECORD` would not compile.
    // `RECORD` has the real size and offsets, and `no_padding` says why there is no padding.
    fn implementations(&self, ty: &TokenStream, generics: &Generics) -> TokenStream {
        let runtime = &self.attributes.runtime;
        let private = &self.private;
        let (parameters, _, bounds) = generics.split_for_impl();
        let mut items = TokenStream::new();
        if !self.attributes.own_pod {
            items.extend(quote! {
                unsafe impl #parameters #private::bytemuck::Zeroable for #ty #bounds {}
                unsafe impl #parameters #private::bytemuck::Pod for #ty #bounds {}
            });
        }
        let is_wrapper = self.attributes.has_repr("transparent") && self.fields.len() == 1;
        let describe = if is_wrapper {
            quote!(only_field)
        } else {
            quote!(c_type)
        };
        items.extend(quote! {
            #[diagnostic::do_not_recommend]
            unsafe impl #parameters #runtime::ClType for #ty #bounds {
                const C_TYPE: #private::CType = <Self as __Layout>::RECORD.#describe();
            }
        });
        items
    }
}

/// The type without any arrays around it.
fn element_type(ty: &Type) -> &Type {
    match ty {
        Type::Array(array) => element_type(&array.elem),
        Type::Group(group) => element_type(&group.elem),
        _ => ty,
    }
}

fn replace_element_type(ty: &mut Type, element: &Type) {
    match ty {
        Type::Array(array) => replace_element_type(&mut array.elem, element),
        Type::Group(group) => replace_element_type(&mut group.elem, element),
        _ => *ty = element.clone(),
    }
}
