//! `#[cl_interface]`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::parse::Parser;
use syn::{Field, Fields, Ident, ItemStruct, Type, parse_quote};

use crate::arguments::runtime_path;
use crate::names::Namespace;
use crate::problems::unknown_option;

pub(crate) fn cl_interface(attribute: TokenStream, item: TokenStream) -> syn::Result<TokenStream> {
    let mut runtime = parse_quote!(::focal_runtime);
    let options = syn::meta::parser(|option| {
        if !option.path.is_ident("crate") {
            return Err(option.error(unknown_option(
                &option.path.to_token_stream().to_string(),
                &["crate"],
            )));
        }
        runtime = runtime_path(option.value()?)?;
        Ok(())
    });
    options.parse2(attribute)?;
    match syn::parse2::<ItemStruct>(item) {
        Ok(
            item @ ItemStruct {
                fields: Fields::Named(_),
                ..
            },
        ) => Ok(expand(&item, &runtime)),
        _ => Err(syn::Error::new(
            Span::call_site(),
            "`#[cl_interface]` goes on a struct whose named fields are the kernel's leading parameters",
        )),
    }
}

fn expand(item: &ItemStruct, runtime: &syn::Path) -> TokenStream {
    let ItemStruct {
        attrs,
        vis,
        ident: name,
        generics,
        fields,
        ..
    } = item;
    let private = quote!(#runtime::__private);
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let names: Vec<&Ident> = fields.iter().flat_map(|field| &field.ident).collect();
    let types: Vec<&Type> = fields.iter().map(|field| &field.ty).collect();
    let lasting: Vec<Type> = types.iter().map(|ty| with_static_lifetime(ty)).collect();
    let mut taken = Namespace::with(names.iter().map(|name| name.unraw().to_string()));
    let [queue, after, range] =
        ["queue", "after", "range"].map(|own| format_ident!("{}", taken.claim(own)));

    let numbered = |prefix: &str| {
        (1..=names.len())
            .map(|n| format_ident!("{prefix}{n}"))
            .collect::<Vec<_>>()
    };
    let (declared, checks) = (numbered("__Param"), numbered("FitsParameter"));
    // The kernel's parameters from the first on, from the second on, and so on to those after the interface's.
    let lists: Vec<Ident> = (0..=names.len())
        .map(|skipped| format_ident!("__After{skipped}"))
        .collect();
    let (all, from, rests, further) = (
        &lists[0],
        &lists[..names.len()],
        &lists[1..],
        &lists[names.len()],
    );
    let messages = names.iter().zip(1..).map(|(field, n)| {
        format!(
            "parameter {n} of `{{K}}` does not fit `{}` of the interface `{}`",
            field.unraw(),
            name.unraw()
        )
    });
    let docs = fields.iter().flat_map(field_docs);
    let phantoms = generics.type_params().map(|parameter| &parameter.ident);
    let label = name.unraw().to_string();

    // SAFETY (of the generated blocks): `new` has rustc check that the kernel's parameters are those of the
    // fields and then those of `rest`, and the launch is private, so nothing else is ever passed.
    quote! {
        #(#attrs)*
        #vis struct #name #generics #bounds {
            launch: #private::Launch,
            types: ::core::marker::PhantomData<fn() -> (#(#phantoms,)*)>,
        }

        const _: () = {
            #(
                #[diagnostic::on_unimplemented(
                    message = #messages,
                    label = "the kernel declares `{Self}`, and the interface passes `{A}`"
                )]
                pub trait #checks<K, A> {}
                #[diagnostic::do_not_recommend]
                impl<P, K, A: #private::Fits<P>> #checks<K, A> for P {}
            )*

            #[allow(dead_code, clippy::too_many_arguments)]
            impl #parameters #name #arguments #bounds {
                /// Takes a kernel whose parameters start with the interface's, and a tuple of arguments for the rest.
                pub fn new<__Kernel, __Arguments, #(#declared,)* #(#lists: ?::core::marker::Sized,)* __Tuple>(
                    kernel: &__Kernel,
                    rest: __Arguments,
                ) -> Self
                where
                    __Kernel: #private::Takes<#all>,
                    #(
                        #from: #private::NotEmpty<__Kernel, First = #declared, Rest = #rests>,
                        #declared: #checks<__Kernel, #lasting>,
                    )*
                    #further: #private::Short<Tuple = __Tuple>,
                    __Tuple: #private::Further<__Kernel, __Arguments>,
                {
                    Self { launch: unsafe { __Tuple::store(kernel, rest) }, types: ::core::marker::PhantomData }
                }

                /// Enqueues the kernel with these leading arguments, and then the stored ones.
                #(#docs)*
                pub fn launch(
                    &self, #queue: &#runtime::Queue, #range: impl #runtime::WorkSize, #(#names: #types),*
                ) -> #runtime::Result<#runtime::Event> {
                    self.launch_after(#queue, &[], #range, #(#names),*)
                }

                /// Enqueues the kernel to run once the given events are complete.
                pub fn launch_after(
                    &self, #queue: &#runtime::Queue, #after: &[&#runtime::Event], #range: impl #runtime::WorkSize,
                    #(#names: #types),*
                ) -> #runtime::Result<#runtime::Event> {
                    let #range = ::core::option::Option::Some(#runtime::Range::of(#range));
                    unsafe { self.launch.launch(#queue, #after, #range, &[#(<#types as #private::Argument>::arg(&#names)),*]) }
                }

                /// The kernel's name in OpenCL C.
                pub fn name(&self) -> &'static str {
                    self.launch.kernel().name()
                }

                /// The kernel that it launches.
                pub fn kernel(&self) -> &#runtime::Kernel {
                    self.launch.kernel()
                }
            }

            impl #parameters ::core::clone::Clone for #name #arguments #bounds {
                fn clone(&self) -> Self {
                    Self { launch: ::core::clone::Clone::clone(&self.launch), types: ::core::marker::PhantomData }
                }
            }

            impl #parameters ::core::fmt::Debug for #name #arguments #bounds {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    f.debug_tuple(#label).field(&self.launch).finish()
                }
            }
        };
    }
}

/// A bound can't leave a reference's lifetime out, and no argument fits or not because of it.
fn with_static_lifetime(ty: &Type) -> Type {
    match ty {
        Type::Group(group) => with_static_lifetime(&group.elem),
        Type::Reference(reference) => Type::Reference(syn::TypeReference {
            lifetime: Some(parse_quote!('static)),
            ..reference.clone()
        }),
        other => other.clone(),
    }
}

/// A field's rustdoc, as a paragraph of that of `launch`.
fn field_docs(Field { attrs, ident, .. }: &Field) -> Option<TokenStream> {
    let docs: Vec<_> = attrs
        .iter()
        .filter(|attribute| attribute.path().is_ident("doc"))
        .collect();
    let lead = format!(" `{}`:", ident.as_ref()?.unraw());
    (!docs.is_empty()).then(|| quote!(#[doc = ""] #[doc = #lead] #(#docs)*))
}
