//! A kernel's name and parameters, as users see them.

use std::fmt;

/// A kernel's name and parameters.
///
/// `{}` prints it with the type names that the source uses. `{:#}` resolves the typedefs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    name: &'static str,
    file: &'static str,
    pub(crate) written: &'static str,
    pub(crate) resolved: &'static str,
}

impl Signature {
    /// The kernel's name in OpenCL C.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The `.cl` file that the kernel was bound from, as the attribute's pattern matched it.
    pub const fn file(&self) -> &'static str {
        self.file
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if f.alternate() {
            self.resolved
        } else {
            self.written
        })
    }
}

/// Makes a [`Signature`], whose fields are private.
pub const fn signature(
    name: &'static str,
    file: &'static str,
    written: &'static str,
    resolved: &'static str,
) -> Signature {
    Signature {
        name,
        file,
        written,
        resolved,
    }
}
