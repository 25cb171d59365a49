//! Types as the parser sees them, and the definitions of structs, unions and enums.

use std::collections::HashMap;
use std::rc::Rc;

use crate::model::{Access, ImageShape, Scalar, Space};
use crate::source::Fault;
use crate::symbols::{self as sym, Sym};
use crate::token::Pos;

/// What was read, or why it couldn't be.
pub(crate) type Parsed<T> = Result<T, Fault>;

/// What a type is. Each `u32` is an index into one of the scope's tables.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Void,
    Scalar(Scalar),
    Vector(Scalar, u8),
    Atomic(Scalar),
    Pointer(u32),
    Array(u32, Option<u64>),
    Function(u32),
    Record(u32),
    Enum(u32),
    Host(Sym),
    Image(ImageShape),
    Sampler,
    /// A built-in type that the host can't pass, by name.
    DeviceOnly(&'static str),
    /// A type that couldn't be read. It is a fault only if a kernel's signature needs it.
    Broken(u32),
}

/// A type with its qualifiers. Those of an array's elements are the array's own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ty {
    pub(crate) shape: Shape,
    pub(crate) qualifiers: Qualifiers,
    /// The base-2 logarithm of the alignment that an attribute sets.
    pub(crate) align_log2: Option<u8>,
    /// The number of pointers, arrays and functions that it is made of.
    pub(crate) depth: u8,
    /// Whether a device's macros could make it another type.
    pub(crate) is_unsure: bool,
    /// The generic name that it came from.
    pub(crate) generic: Sym,
    /// The typedef that it was last written as.
    pub(crate) written: Sym,
    /// For an array, why its length couldn't be read.
    pub(crate) fault: Option<u32>,
    /// Its name, if C tells it apart from the usual type of its shape: `signed char`, `size_t`.
    pub(crate) distinct_name: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Qualifiers {
    pub(crate) is_const: bool,
    pub(crate) is_volatile: bool,
    pub(crate) is_restrict: bool,
    pub(crate) space: Option<Space>,
    pub(crate) access: Option<Access>,
}

impl Ty {
    pub(crate) const fn new(shape: Shape) -> Self {
        let qualifiers = Qualifiers {
            is_const: false,
            is_volatile: false,
            is_restrict: false,
            space: None,
            access: None,
        };
        Self {
            shape,
            qualifiers,
            align_log2: None,
            depth: 0,
            is_unsure: false,
            generic: sym::NONE,
            written: sym::NONE,
            fault: None,
            distinct_name: None,
        }
    }

    pub(crate) const fn scalar(scalar: Scalar) -> Self {
        Self::new(Shape::Scalar(scalar))
    }

    pub(super) const fn distinct(name: &'static str, shape: Shape) -> Self {
        Self {
            distinct_name: Some(name),
            ..Self::new(shape)
        }
    }

    /// Whether it lies in local memory.
    pub(crate) fn is_local(self) -> bool {
        self.qualifiers.space == Some(Space::Local)
    }

    pub(super) fn qualify(&mut self, more: Qualifiers) {
        let own = &mut self.qualifiers;
        own.is_const |= more.is_const;
        own.is_volatile |= more.is_volatile;
        own.is_restrict |= more.is_restrict;
        own.space = more.space.or(own.space);
        own.access = more.access.or(own.access);
    }
}

/// The size and alignment of a type, in bytes.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub(crate) size: u64,
    pub(crate) align: u64,
}

/// What structs, unions and enums have in common.
#[derive(Clone, Default)]
pub(crate) struct Heading {
    pub(crate) tag: Sym,
    pub(crate) typedefs: Vec<Sym>,
    /// How C can name it at the end of the file, if it can.
    pub(crate) spelling: Option<String>,
    /// Where its keyword is.
    pub(crate) pos: Pos,
    /// Where the declaration that holds it begins.
    pub(crate) start: Pos,
    /// The index of its keyword among the tokens.
    pub(crate) keyword_at: usize,
}

#[derive(Default)]
pub(crate) struct RecordDef {
    pub(crate) heading: Heading,
    pub(crate) is_union: bool,
    /// Whether it is declared in a function.
    pub(super) is_local: bool,
    /// Whether a device's macros could change its members, or theirs.
    pub(super) is_unsure: bool,
    /// The attributes of its declarations so far.
    pub(super) is_declared_packed: bool,
    pub(super) declared_align: u64,
    /// `None` until it is defined.
    pub(super) body: Option<Parsed<Rc<RecordBody>>>,
}

impl RecordDef {
    pub(crate) fn is_defined(&self) -> bool {
        self.body.is_some()
    }

    /// Its members and layout, if it is defined and could be read.
    pub(crate) fn body(&self) -> Option<&Rc<RecordBody>> {
        self.body.as_ref()?.as_ref().ok()
    }
}

pub(crate) struct RecordBody {
    pub(crate) members: Vec<Member>,
    /// The type and offset of each member, including the members of anonymous ones.
    pub(super) by_name: HashMap<Sym, (Ty, u64)>,
    pub(crate) size: u64,
    pub(crate) align: u64,
    pub(crate) is_packed: bool,
    /// How deeply records and arrays are nested in it.
    pub(super) depth: u32,
}

pub(crate) struct Member {
    /// [`sym::NONE`] for an anonymous struct or union.
    pub(crate) name: Sym,
    pub(crate) ty: Ty,
    pub(crate) offset: u64,
    /// Where its declaration begins and ends.
    pub(crate) start: Pos,
    pub(crate) end: Pos,
}

#[derive(Default)]
pub(crate) struct EnumDef {
    pub(crate) heading: Heading,
    /// `None` until it is defined.
    pub(super) body: Option<Parsed<EnumBody>>,
}

impl EnumDef {
    /// Its type and constants, if it is defined and could be read.
    pub(crate) fn body(&self) -> Option<&EnumBody> {
        self.body.as_ref()?.as_ref().ok()
    }
}

pub(crate) struct EnumBody {
    pub(crate) scalar: Scalar,
    pub(crate) enumerators: Vec<Enumerator>,
}

pub(crate) struct Enumerator {
    pub(crate) name: Sym,
    pub(crate) value: i128,
    pub(crate) start: Pos,
    pub(crate) end: Pos,
}
