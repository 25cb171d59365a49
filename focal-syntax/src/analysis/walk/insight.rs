//! How much a walk understands.

/// Under `strict`, the pointers that a basic walk follows decide which generated methods are
/// `unsafe`. A change in either direction would break users' programs, so a basic walk must never
/// learn anything new. Whatever is added belongs behind one of the methods below.
///
/// No proof rests on a basic walk. It doesn't even notice that an array has become a pointer.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Insight {
    Basic,
    Full,
}

impl Insight {
    /// Integers that only the device knows, and arithmetic on vectors.
    pub(super) fn follows_data(self) -> bool {
        self == Self::Full
    }

    /// Pointers into variables, and the lengths of arrays.
    pub(super) fn follows_variables(self) -> bool {
        self == Self::Full
    }

    /// Null and `void` pointers, casts to structs, alignment, and every built-in that uses memory.
    pub(super) fn follows_all_pointers(self) -> bool {
        self == Self::Full
    }

    /// Loops other than `for (…; i < end; i += stride)` with no way out but its test.
    pub(super) fn follows_loops(self) -> bool {
        self == Self::Full
    }
}
