//! Parses the attributes of a struct that derives `ClType`.

use quote::ToTokens;
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Path, Token, Type, parenthesized};

use crate::crate_option;
use crate::problems::unknown_option;

/// What `#[cl_type(…)]` and `#[repr(…)]` say.
pub(super) struct Attributes {
    pub(super) runtime: Path,
    pub(super) own_pod: bool,
    pub(super) instances: Vec<Type>,
    repr: Vec<Meta>,
}

impl Attributes {
    pub(super) fn parse(attributes: &[Attribute]) -> syn::Result<Self> {
        let mut parsed = Self {
            runtime: crate_option::default_path(),
            own_pod: false,
            instances: Vec::new(),
            repr: Vec::new(),
        };
        for attribute in attributes {
            if is_named(attribute.path(), "repr") {
                let list = Punctuated::<Meta, Token![,]>::parse_terminated;
                parsed.repr.extend(attribute.parse_args_with(list)?);
            } else if attribute.path().is_ident("cl_type") {
                attribute.parse_nested_meta(|option| parsed.parse_option(&option))?;
            }
        }
        Ok(parsed)
    }

    fn parse_option(&mut self, option: &ParseNestedMeta) -> syn::Result<()> {
        match option.path.to_token_stream().to_string().as_str() {
            "crate" => self.runtime = crate_option::parse(option.value()?)?,
            "own_pod" => self.own_pod = true,
            "instances" => {
                let list;
                parenthesized!(list in option.input);
                let types = Punctuated::<Type, Token![,]>::parse_terminated(&list)?;
                self.instances.extend(types);
            }
            other => {
                let known = ["crate", "own_pod", "instances"];
                return Err(option.error(unknown_option(other, &known)));
            }
        }
        Ok(())
    }

    pub(super) fn has_repr(&self, name: &str) -> bool {
        self.repr.iter().any(|repr| is_named(repr.path(), name))
    }

    /// Whether the struct is `packed` with no number, which leaves no padding at all.
    pub(super) fn is_fully_packed(&self) -> bool {
        self.repr
            .iter()
            .any(|repr| matches!(repr, Meta::Path(path) if is_named(path, "packed")))
    }
}

/// Compares as rustc does, to which `r#align` is `align`.
fn is_named(path: &Path, name: &str) -> bool {
    path.get_ident().is_some_and(|ident| ident.unraw() == name)
}
