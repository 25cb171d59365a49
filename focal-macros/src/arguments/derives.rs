//! The `derive` option: which of its paths we know, and so can keep away from padding.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

/// The traits that every generated type has.
const BUILT_IN: [&str; 10] = [
    "AnyBitPattern",
    "ClType",
    "Clone",
    "Copy",
    "Debug",
    "Default",
    "NoUninit",
    "PartialEq",
    "Pod",
    "Zeroable",
];

/// What may stand before `Serialize` and `Deserialize` in the path of serde's macros.
const SERDE_PARENTS: [&str; 5] = ["serde", "serde_derive", "self", "super", "crate"];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum DeriveKind {
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    /// Any other macro. It can't be told to skip a field.
    Unknown,
}

/// One entry of the `derive` option.
pub(crate) struct Derive {
    pub(crate) kind: DeriveKind,
    pub(crate) path: syn::Path,
    /// When it applies, as the argument of a `cfg`. Without a `#[cfg]` it is `all()`, which is true.
    pub(crate) condition: TokenStream,
}

impl Derive {
    /// `None` if every generated type already has the trait.
    pub(super) fn new(path: syn::Path, conditions: &[TokenStream]) -> Option<Self> {
        let name = path.segments.last()?.ident.to_string();
        let first = &path.segments.first()?.ident;
        let is_standard = path.segments.len() == 1 || first == "std" || first == "core";
        // Other crates have macros with the names of serde's.
        let is_serdes = match path.segments.iter().nth_back(1) {
            Some(parent) => SERDE_PARENTS.iter().any(|name| parent.ident == name),
            None => true,
        };
        let kind = match name.as_str() {
            name if BUILT_IN.contains(&name) => return None,
            "Eq" if is_standard => DeriveKind::Eq,
            "Hash" if is_standard => DeriveKind::Hash,
            "PartialOrd" if is_standard => DeriveKind::PartialOrd,
            "Ord" if is_standard => DeriveKind::Ord,
            "Serialize" if is_serdes => DeriveKind::Serialize,
            "Deserialize" if is_serdes => DeriveKind::Deserialize,
            _ => DeriveKind::Unknown,
        };
        Some(Self {
            kind,
            path,
            condition: quote!(all(#(all(#conditions)),*)),
        })
    }

    /// Makes it apply under a further condition as well.
    pub(super) fn also_when(&mut self, further: TokenStream) {
        let condition = &self.condition;
        self.condition = quote!(any(#condition, #further));
    }

    /// Whether the generated code runs the macro. We write the standard traits ourselves.
    pub(crate) fn runs_macro(&self) -> bool {
        matches!(
            self.kind,
            DeriveKind::Serialize | DeriveKind::Deserialize | DeriveKind::Unknown
        )
    }

    /// The path as the user wrote it.
    pub(crate) fn written(&self) -> String {
        self.path.to_token_stream().to_string().replace(' ', "")
    }

    pub(super) fn repeats(&self, other: &Self) -> bool {
        let is_known = self.kind != DeriveKind::Unknown;
        self.kind == other.kind && (is_known || self.written() == other.written())
    }
}
