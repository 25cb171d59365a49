//! What all the generated code has in common, and the macro that writes it.

/// Appends formatted text to a `String`.
macro_rules! emit {
    ($out:expr, $($format:tt)*) => {{
        use std::fmt::Write as _;
        // Writing to a `String` can't fail.
        let _ = write!($out, $($format)*);
    }};
}
pub(super) use emit;

/// The names that generated modules use for themselves.
pub(crate) const RESERVED: [&str; 5] = ["__focal", "__host", "__rt", "__spec", "__methods"];

/// C names break Rust's conventions, and a program need not use every kernel.
pub(super) const ALLOW: &str = "#[allow(
    dead_code, unused_imports, nonstandard_style, private_interfaces, private_bounds,
    clippy::all, clippy::pedantic, clippy::nursery
)]";

/// How a generated module at any depth reaches the runtime, `__rt`, and the module `__focal`, which
/// holds what the files share.
pub(super) const IMPORTS: &str = "use super::{__focal, __rt};";
