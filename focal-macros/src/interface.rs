//! `#[cl_interface]`.
//!
//! The generated code has no `unsafe`. It sits in the user's module, where its private fields are
//! visible and its names can be shadowed, so safety rests on the runtime's `TypedLaunch` alone.

use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::parse::Parser;
use syn::{Field, Fields, Ident, ItemStruct, Path, Type, parse_quote};

use crate::crate_option;
use crate::names::Namespace;
use crate::problems::unknown_option;

pub(crate) fn cl_interface(attribute: TokenStream, item: TokenStream) -> syn::Result<TokenStream> {
    let runtime = parse_options(attribute)?;
    match syn::parse2::<ItemStruct>(item) {
        Ok(item) if matches!(item.fields, Fields::Named(_)) => {
            Ok(Interface::new(&item, &runtime).expand())
        }
        _ => Err(syn::Error::new(
            Span::call_site(),
            "`#[cl_interface]` goes on a struct whose named fields are the kernel's leading \
             parameters",
        )),
    }
}

/// Returns the runtime's path, which is the only option.
fn parse_options(attribute: TokenStream) -> syn::Result<Path> {
    let mut runtime = crate_option::default_path();
    let options = syn::meta::parser(|option| {
        if !option.path.is_ident("crate") {
            let name = option.path.to_token_stream().to_string();
            return Err(option.error(unknown_option(&name, &["crate"])));
        }
        runtime = crate_option::parse(option.value()?)?;
        Ok(())
    });
    options.parse2(attribute)?;
    Ok(runtime)
}

struct Interface<'a> {
    item: &'a ItemStruct,
    runtime: &'a Path,
    /// The path of the runtime's hidden module.
    private: TokenStream,
    field_names: Vec<&'a Ident>,
    /// The fields' types, in the form that a bound or a struct can hold.
    static_types: Vec<Type>,
}

impl<'a> Interface<'a> {
    fn new(item: &'a ItemStruct, runtime: &'a Path) -> Self {
        let fields = || item.fields.iter();
        Self {
            item,
            runtime,
            private: quote!(#runtime::__private),
            field_names: fields().filter_map(|field| field.ident.as_ref()).collect(),
            static_types: fields()
                .map(|field| with_static_lifetime(&field.ty))
                .collect(),
        }
    }

    fn expand(&self) -> TokenStream {
        let runtime = self.runtime;
        let name = &self.item.ident;
        let label = name.unraw().to_string();
        let (parameters, arguments, bounds) = self.item.generics.split_for_impl();
        let handle = self.handle();
        let fit_traits = self.fit_traits();
        let constructor = self.constructor();
        let launches = self.launches();
        quote! {
            #handle

            const _: () = {
                #fit_traits

                #[allow(dead_code, clippy::too_many_arguments)]
                impl #parameters #name #arguments #bounds {
                    #constructor
                    #launches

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
                        Self {
                            launch: ::core::clone::Clone::clone(&self.launch),
                            types: ::core::marker::PhantomData,
                        }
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

    /// The struct that takes the place of the user's.
    fn handle(&self) -> TokenStream {
        let private = &self.private;
        let ItemStruct {
            attrs,
            vis,
            ident,
            generics,
            ..
        } = self.item;
        let bounds = &generics.where_clause;
        let type_parameters = generics.type_params().map(|parameter| &parameter.ident);
        let mut leading = quote!(());
        for ty in &self.static_types {
            leading = quote!((#leading, #ty));
        }
        quote! {
            #(#attrs)*
            #vis struct #ident #generics #bounds {
                launch: #private::TypedLaunch<#leading>,
                types: ::core::marker::PhantomData<fn() -> (#(#type_parameters,)*)>,
            }
        }
    }

    /// A trait for each field, whose only purpose is an error message that names the field.
    fn fit_traits(&self) -> TokenStream {
        let private = &self.private;
        let interface = self.item.ident.unraw();
        let mut traits = TokenStream::new();
        for (number, field) in (1..).zip(&self.field_names) {
            let name = fit_trait(number);
            let message = format!(
                "parameter {number} of `{{K}}` does not fit `{}` of the interface `{interface}`",
                field.unraw(),
            );
            traits.extend(quote! {
                #[diagnostic::on_unimplemented(
                    message = #message,
                    label = "the kernel declares `{Self}`, and the interface passes `{A}`"
                )]
                pub trait #name<K, A>: #private::Accepts<A> {}
                #[diagnostic::do_not_recommend]
                impl<P, K, A: #private::Fits<P>> #name<K, A> for P {}
            });
        }
        traits
    }

    /// `new`, whose bounds take the kernel's list of parameters apart, one for each field.
    ///
    /// `__Param1` is the first parameter, and `__After1` is the list of those that follow it.
    fn constructor(&self) -> TokenStream {
        let private = &self.private;
        let list_after = |count: usize| format_ident!("__After{count}");
        let count = self.field_names.len();
        let mut parameters = Vec::new();
        let mut bounds = TokenStream::new();
        let mut checks = TokenStream::new();
        for (number, ty) in (1..).zip(&self.static_types) {
            let parameter = format_ident!("__Param{number}");
            let list = list_after(number - 1);
            let rest = list_after(number);
            let fits = fit_trait(number);
            bounds.extend(quote! {
                #list: #private::NotEmpty<__Kernel, First = #parameter, Rest = #rest>,
                #parameter: #fits<__Kernel, #ty>,
            });
            checks.extend(quote!(.parameter()));
            parameters.push(parameter);
        }
        let lists = (0..=count).map(list_after);
        let further = list_after(count);
        quote! {
            /// Takes a kernel whose parameters start with the interface's, and a tuple of
            /// arguments for the rest.
            pub fn new<
                __Kernel, __Arguments, #(#parameters,)* #(#lists: ?::core::marker::Sized,)* __Tuple
            >(kernel: &__Kernel, rest: __Arguments) -> Self
            where
                __Kernel: #private::Takes<__After0>,
                #bounds
                #further: #private::Short<Tuple = __Tuple>,
                __Tuple: #private::Further<__Kernel, __Arguments>,
            {
                Self {
                    launch: #private::Matching::new(kernel) #checks .store(rest),
                    types: ::core::marker::PhantomData,
                }
            }
        }
    }

    /// `launch` and `launch_after`.
    fn launches(&self) -> TokenStream {
        let runtime = self.runtime;
        let private = &self.private;
        let names = &self.field_names;
        let types: Vec<&Type> = self.item.fields.iter().map(|field| &field.ty).collect();
        let count = Literal::usize_unsuffixed(names.len());
        let docs = self.item.fields.iter().filter_map(field_docs);

        let mut taken = Namespace::with(names.iter().map(|name| name.unraw().to_string()));
        let queue = format_ident!("{}", taken.claim("queue"));
        let after = format_ident!("{}", taken.claim("after"));
        let range = format_ident!("{}", taken.claim("range"));
        quote! {
            /// Enqueues the kernel with these leading arguments, and then the stored ones.
            #(#docs)*
            pub fn launch(
                &self,
                #queue: &#runtime::Queue,
                #range: impl #runtime::WorkSize,
                #(#names: #types),*
            ) -> #runtime::Result<#runtime::Event> {
                self.launch_after(#queue, &[], #range, #(#names),*)
            }

            /// Enqueues the kernel to run once the given events are complete.
            pub fn launch_after(
                &self,
                #queue: &#runtime::Queue,
                #after: &[&#runtime::Event],
                #range: impl #runtime::WorkSize,
                #(#names: #types),*
            ) -> #runtime::Result<#runtime::Event> {
                self.launch.launch(
                    #queue,
                    #after,
                    #range,
                    &#private::ArgumentList::<_, #count>::empty()
                        #(.and(<#types as #private::Argument>::typed(&#names)))*,
                )
            }
        }
    }
}

fn fit_trait(number: usize) -> Ident {
    format_ident!("FitsParameter{number}")
}

/// Gives a reference the lifetime `'static`, because a bound or a struct can't leave it out.
/// Whether an argument fits a parameter never depends on its lifetime.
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

/// A field's rustdoc, as a paragraph for the rustdoc of `launch`.
fn field_docs(field: &Field) -> Option<TokenStream> {
    let docs: Vec<_> = field
        .attrs
        .iter()
        .filter(|attribute| attribute.path().is_ident("doc"))
        .collect();
    if docs.is_empty() {
        return None;
    }
    let lead = format!(" `{}`:", field.ident.as_ref()?.unraw());
    Some(quote!(#[doc = ""] #[doc = #lead] #(#docs)*))
}
