//! The functions that a file defines, and the faults that were met on the way.

use std::collections::HashMap;
use std::ops::Range;

use super::attributes::Attributes;
use super::ty::{Parsed, Ty};
use crate::source::Fault;
use crate::symbols::Sym;
use crate::token::Pos;

/// A file with all that it includes: C's translation unit.
#[derive(Default)]
pub(crate) struct Unit {
    pub(crate) functions: Vec<Function>,
    /// Faults that may have hidden a kernel.
    pub(crate) faults: Vec<Fault>,
    /// Faults in declarations that no kernel seems to need.
    pub(crate) suspicions: Vec<Fault>,
    /// The tokens of each declaration or definition at file scope, whether or not it could be read.
    pub(crate) declarations: Vec<Range<usize>>,
    /// The typedefs, variables and functions that they declare.
    pub(crate) declared: Vec<Declared>,
    pub(super) prototypes: HashMap<Sym, Prototypes>,
}

/// One declarator at file scope.
#[derive(Clone, Copy)]
pub(crate) struct Declared {
    /// The index of its name's token.
    pub(crate) name_at: usize,
    pub(crate) is_function: bool,
}

/// A function's definition. Its numbers are indices of tokens.
pub(crate) struct Function {
    pub(crate) name: Sym,
    pub(crate) start: usize,
    pub(crate) name_at: usize,
    /// The `(` of its parameters.
    pub(crate) open: usize,
    /// Its body, with the braces.
    pub(crate) body: Range<usize>,
    pub(crate) result: Ty,
    pub(crate) attributes: Attributes,
    /// Its parameters, if it is a kernel. Those of other functions are read with their bodies.
    pub(crate) kernel_parameters: Option<Parsed<Vec<Parameter>>>,
    /// Whether its parameters are declared in the old way, after their list.
    pub(crate) is_old_style: bool,
    /// The starts of its earlier declarations.
    pub(crate) prototypes: Vec<usize>,
    /// Whether other functions have the same name.
    pub(crate) is_overloaded: bool,
}

impl Function {
    pub(crate) fn is_kernel(&self) -> bool {
        self.kernel_parameters.is_some()
    }
}

#[derive(Clone)]
pub(crate) struct Parameter {
    pub(crate) name: Sym,
    pub(crate) pos: Pos,
    /// Its type, in which an array has become a pointer.
    pub(crate) ty: Ty,
    /// Whether it is declared as an array.
    pub(crate) is_array: bool,
    pub(crate) tokens: Range<usize>,
}

/// What the declarations before a function's definition say about it.
#[derive(Default)]
pub(super) struct Prototypes {
    pub(super) is_kernel: bool,
    pub(super) required_size: Option<[u64; 3]>,
    pub(super) fixes_shape: bool,
    /// The index of each one's first token.
    pub(super) starts: Vec<usize>,
}
