//! The `crate` option, with which all three macros find a renamed or re-exported runtime.

use syn::parse::ParseStream;
use syn::{LitStr, Path, parse_quote};

/// The runtime's path when the option is not given.
pub(crate) fn default_path() -> Path {
    parse_quote!(::focal_runtime)
}

/// Parses the option's value. It may be in quotes, as serde's is.
pub(crate) fn parse(input: ParseStream) -> syn::Result<Path> {
    if input.peek(LitStr) {
        input.parse::<LitStr>()?.parse()
    } else {
        input.call(Path::parse_mod_style)
    }
}
