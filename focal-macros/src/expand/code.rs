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

/// The names that generated modules keep for themselves. Dropping one would rename a C type that
/// has it.
pub(crate) const RESERVED: [&str; 5] = ["__focal", "__host", "__rt", "__spec", "__methods"];

/// C names break Rust's conventions, and a program need not use every kernel.
pub(super) const ALLOW: &str = "#[allow(
    dead_code, unused_imports, nonstandard_style, private_interfaces, private_bounds,
    clippy::all, clippy::pedantic, clippy::nursery
)]";

/// The module `__focal::prelude`. It has the runtime, `__rt`, and the module `__focal`, which holds
/// what the files share. No type parameter can have one of these names.
pub(super) const PRELUDE: &str = "pub mod prelude {
    pub(in super::super) use super::super::{__focal, __rt};
    pub(in super::super) use __rt::__private::Arg as __Arg;
}";

/// How a generated module at any depth imports the prelude. One glob costs rustc less than an
/// import of each name.
pub(super) const IMPORTS: &str = "use super::__focal::prelude::*;";
