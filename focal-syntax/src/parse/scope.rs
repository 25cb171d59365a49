//! Types as the parser sees them, and the names declared at file scope.

use std::collections::HashMap;
use std::rc::Rc;

use super::Parsed;
use super::value::Value;
use crate::source::Fault;
use crate::symbols::{Sym, Symbols};
use crate::token::Pos;
use crate::{Access, ImageShape, Options, Scalar, Space, Std, limits};

const NUMBERS: [Scalar; 11] = {
    use Scalar::*;
    [Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double]
};

const IMAGES: [ImageShape; 8] = {
    use ImageShape::*;
    [Image1D, Image1DArray, Image1DBuffer, Image2D, Image2DArray, Image2DDepth, Image2DArrayDepth, Image3D]
};

/// The scalar and the lanes of a name such as `uint` or `float4`.
pub(crate) fn arithmetic_type(name: &str) -> Option<(Scalar, u8)> {
    let base = name.trim_end_matches(|character: char| character.is_ascii_digit());
    let lanes = match &name[base.len()..] {
        "" => 1,
        lanes @ ("2" | "3" | "4" | "8" | "16") => lanes.parse().ok()?,
        _ => return None,
    };
    NUMBERS.into_iter().find(|scalar| scalar.name() == base).map(|scalar| (scalar, lanes))
}

/// What a type is. Each number is an index into the [`Scope`].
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
    /// The logarithm of the alignment that a typedef's attribute sets.
    pub(crate) align: Option<u8>,
    /// The arrays and pointers that it is made of.
    pub(crate) depth: u8,
    /// Whether a device's macros could make it another type.
    pub(crate) is_unsure: bool,
    /// The generic name that it came from.
    pub(crate) generic: Sym,
    /// The typedef that it was last written as.
    pub(crate) written: Sym,
    /// For an array, why its length couldn't be read.
    pub(crate) fault: Option<u32>,
    /// Its spelling, where C tells it from the usual one: `signed char`, `size_t`.
    pub(crate) exact: Option<&'static str>,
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
        let qualifiers =
            Qualifiers { is_const: false, is_volatile: false, is_restrict: false, space: None, access: None };
        Self {
            shape,
            qualifiers,
            align: None,
            depth: 0,
            is_unsure: false,
            generic: 0,
            written: 0,
            fault: None,
            exact: None,
        }
    }

    pub(crate) const fn scalar(scalar: Scalar) -> Self {
        Self::new(Shape::Scalar(scalar))
    }

    pub(crate) fn qualify(&mut self, more: Qualifiers) {
        let own = &mut self.qualifiers;
        own.is_const |= more.is_const;
        own.is_volatile |= more.is_volatile;
        own.is_restrict |= more.is_restrict;
        own.space = more.space.or(own.space);
        own.access = more.access.or(own.access);
    }
}

/// What an ordinary name stands for.
#[derive(Clone, Copy, Default)]
pub(crate) enum Meaning {
    #[default]
    None,
    Typedef(Ty),
    /// An enum's constant, or a `constant` variable with a known value.
    Constant {
        value: Value,
        is_unsure: bool,
    },
    Object(Ty),
    /// An index into the unit's functions.
    Function(usize),
}

/// What a struct, union and enum have in common.
#[derive(Clone, Default)]
pub(crate) struct Heading {
    pub(crate) tag: Sym,
    pub(crate) typedefs: Vec<Sym>,
    /// How C can name it at the end of the file, if it can.
    pub(crate) spelling: Option<String>,
    /// Where its keyword is, and where the declaration that holds it begins.
    pub(crate) pos: Pos,
    pub(crate) start: Pos,
    /// The index of its keyword among the tokens.
    pub(crate) index: usize,
}

#[derive(Default)]
pub(crate) struct RecordDef {
    pub(crate) heading: Heading,
    pub(crate) is_union: bool,
    /// The attributes of its declarations so far.
    pub(super) is_declared_packed: bool,
    pub(super) declared_align: u64,
    /// Nothing until it is defined.
    pub(crate) body: Option<Parsed<Rc<Body>>>,
}

pub(crate) struct Body {
    pub(crate) members: Vec<Member>,
    pub(crate) size: u64,
    pub(crate) align: u64,
    pub(crate) is_packed: bool,
    /// The records and arrays on the longest way down from it.
    pub(super) depth: u32,
}

pub(crate) struct Member {
    /// 0 for an anonymous struct or union.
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
    pub(crate) body: Option<Parsed<(Scalar, Vec<Enumerator>)>>,
}

pub(crate) struct Enumerator {
    pub(crate) name: Sym,
    pub(crate) value: i128,
    pub(crate) start: Pos,
    pub(crate) end: Pos,
}

#[derive(Default)]
pub(crate) struct Scope {
    pub(crate) std: Std,
    meanings: Vec<Meaning>,
    pub(super) tags: HashMap<Sym, Shape>,
    targets: Vec<Ty>,
    faults: Vec<Fault>,
    pub(crate) records: Vec<RecordDef>,
    /// The records, in the order in which their definitions ended.
    pub(crate) completed: Vec<u32>,
    pub(crate) enums: Vec<EnumDef>,
    /// For a name in a declaration that couldn't be read, why it couldn't.
    pub(super) casualties: HashMap<Sym, Rc<Fault>>,
    pub(super) generics: Vec<Sym>,
}

impl Scope {
    /// The scope before a file's first line.
    pub(crate) fn new(options: &Options, symbols: &mut Symbols) -> Self {
        let generics = options.generics.iter().map(|generic| symbols.intern(&generic.0)).collect();
        let mut scope = Self { std: options.std, generics, ..Self::default() };
        for name in &options.host_types {
            let sym = symbols.intern(name);
            scope.declare(sym, Meaning::Typedef(Ty::new(Shape::Host(sym))));
        }
        let mut add = |name: &str, shape, exact| {
            scope.declare(symbols.intern(name), Meaning::Typedef(Ty { exact, ..Ty::new(shape) }));
        };
        for scalar in NUMBERS {
            add(scalar.name(), Shape::Scalar(scalar), None);
            for lanes in [2, 3, 4, 8, 16] {
                add(&format!("{}{lanes}", scalar.name()), Shape::Vector(scalar, lanes), None);
            }
        }
        for name in ["size_t", "uintptr_t", "ptrdiff_t", "intptr_t"] {
            add(
                name,
                Shape::Scalar(if name.starts_with(['s', 'u']) { Scalar::ULong } else { Scalar::Long }),
                Some(name),
            );
        }
        IMAGES.into_iter().for_each(|image| add(image.name(), Shape::Image(image), None));
        add("sampler_t", Shape::Sampler, None);
        add("cl_mem_fence_flags", Shape::Scalar(Scalar::UInt), None);
        let multi_sample =
            "image2d_msaa_t image2d_array_msaa_t image2d_msaa_depth_t image2d_array_msaa_depth_t";
        multi_sample.split(' ').chain(["event_t"]).for_each(|name| add(name, Shape::DeviceOnly(name), None));
        if options.std >= Std::Cl20 {
            for scalar in &NUMBERS[4..] {
                add(&format!("atomic_{}", scalar.name()), Shape::Atomic(*scalar), None);
            }
            for (name, scalar) in [
                ("atomic_flag", Scalar::Int),
                ("atomic_size_t", Scalar::ULong),
                ("atomic_uintptr_t", Scalar::ULong),
                ("atomic_ptrdiff_t", Scalar::Long),
                ("atomic_intptr_t", Scalar::Long),
            ] {
                add(name, Shape::Atomic(scalar), Some(name));
            }
            for name in ["memory_order", "memory_scope", "kernel_enqueue_flags_t", "clk_profiling_info"] {
                add(
                    name,
                    Shape::Scalar(if name.starts_with('m') { Scalar::UInt } else { Scalar::Int }),
                    Some(name),
                );
            }
            for name in ["queue_t", "clk_event_t", "ndrange_t", "reserve_id_t"] {
                add(name, Shape::DeviceOnly(name), None);
            }
        }
        scope
    }

    pub(crate) fn meaning(&self, name: Sym) -> Meaning {
        let meanings = &*self.meanings;
        if (name as usize) < meanings.len() { meanings[name as usize] } else { Meaning::None }
    }

    pub(super) fn declare(&mut self, name: Sym, meaning: Meaning) {
        if name as usize >= self.meanings.len() {
            self.meanings.resize(name as usize + 1, Meaning::None);
        }
        self.meanings[name as usize] = meaning;
    }

    pub(super) fn remember(&mut self, fault: Fault) -> u32 {
        self.faults.push(fault);
        self.faults.len() as u32 - 1
    }

    pub(super) fn broken(&mut self, fault: Fault) -> Ty {
        Ty::new(Shape::Broken(self.remember(fault)))
    }

    /// Makes a pointer to `target`, an array of it or a function that returns it.
    pub(crate) fn derive(&mut self, target: Ty, pos: Pos, shape: impl FnOnce(u32) -> Shape) -> Ty {
        if u32::from(target.depth) >= limits::NESTING {
            return self.broken(too_deep(pos));
        }
        self.targets.push(target);
        let mut ty = Ty::new(shape(self.targets.len() as u32 - 1));
        (ty.depth, ty.is_unsure) = (target.depth + 1, target.is_unsure);
        if let Shape::Array(..) = ty.shape {
            ty.qualifiers = target.qualifiers;
        }
        ty
    }

    /// What a pointer points to, an array holds or a function returns.
    pub(crate) fn target(&self, ty: Ty) -> Option<Ty> {
        match ty.shape {
            Shape::Pointer(index) | Shape::Function(index) => Some(self.targets[index as usize]),
            Shape::Array(index, _) => Some(Ty { qualifiers: ty.qualifiers, ..self.targets[index as usize] }),
            _ => None,
        }
    }

    /// The elements of an array of any rank, or else the type itself.
    pub(crate) fn element(&self, mut ty: Ty) -> Ty {
        while let (Shape::Array(..), Some(element)) = (ty.shape, self.target(ty)) {
            ty = element;
        }
        ty
    }

    /// The scalar that holds a number or an enum.
    pub(crate) fn scalar(&self, ty: Ty) -> Option<Scalar> {
        match ty.shape {
            Shape::Scalar(scalar) => Some(scalar),
            Shape::Enum(index) => Some(self.enums[index as usize].body.as_ref()?.as_ref().ok()?.0),
            _ => None,
        }
    }

    /// A record's members, if they are known.
    pub(crate) fn body(&self, ty: Ty) -> Option<&Rc<Body>> {
        let Shape::Record(index) = ty.shape else { return None };
        self.records[index as usize].body.as_ref()?.as_ref().ok()
    }

    /// The type and offset of a member, which may lie in an anonymous one.
    pub(crate) fn member(&self, record: Ty, name: Sym) -> Option<(Ty, u64)> {
        self.body(record)?.members.iter().find_map(|member| match member.name {
            0 => self.member(member.ty, name).map(|(ty, offset)| (ty, offset + member.offset)),
            own => (own == name).then_some((member.ty, member.offset)),
        })
    }

    /// The size and alignment of a type that is used at `pos`.
    pub(crate) fn layout(&self, ty: Ty, pos: Pos) -> Parsed<(u64, u64)> {
        let fault = |reason: &str| Fault::new(pos, reason);
        let both = |bytes| (bytes, bytes);
        let (size, align) = match ty.fault.map_or(ty.shape, Shape::Broken) {
            Shape::Scalar(scalar) | Shape::Atomic(scalar) => both(scalar.size()),
            Shape::Vector(scalar, lanes) => both(scalar.size() * u64::from(lanes.next_power_of_two())),
            Shape::Pointer(_) => both(8),
            Shape::Array(index, length) => {
                let (size, align) = self.layout(self.targets[index as usize], pos)?;
                if size % align != 0 {
                    return Err(fault("an array's elements can't be aligned to more than their size"));
                }
                let size = size.checked_mul(length.unwrap_or(0)).filter(|&size| size <= limits::TYPE_BYTES);
                (size.ok_or_else(|| too_large(pos))?, align)
            }
            Shape::Record(index) => {
                let body = self.records[index as usize].body.as_ref();
                let body = body.ok_or_else(|| fault("this struct or union is not defined yet"))?;
                body.as_ref().map(|body| (body.size, body.align)).map_err(Fault::clone)?
            }
            Shape::Enum(index) => {
                let body = self.enums[index as usize].body.as_ref();
                let body = body.ok_or_else(|| fault("this enum is not defined"))?;
                both(body.as_ref().map_err(Fault::clone)?.0.size())
            }
            Shape::Broken(index) => return Err(self.faults[index as usize].clone()),
            Shape::Host(_) => {
                return Err(fault(
                    "the size of a type that the host supplies isn't known here: have the host supply the type \
                     that holds it too",
                ));
            }
            Shape::Void => return Err(fault("`void` has no size")),
            Shape::Function(_) => return Err(fault("a function is not data")),
            Shape::Image(_) | Shape::Sampler => {
                return Err(fault("an image or a sampler can't be kept in memory"));
            }
            Shape::DeviceOnly(name) => return Err(fault(&format!("the host can't supply a `{name}`"))),
        };
        Ok((size, ty.align.map_or(align, |logarithm| 1 << logarithm)))
    }
}

pub(super) fn too_deep(pos: Pos) -> Fault {
    Fault::new(pos, format!("this is nested deeper than the limit of {}", limits::NESTING))
}

pub(super) fn too_large(pos: Pos) -> Fault {
    Fault::new(pos, format!("this type is larger than the limit of {} GiB", limits::TYPE_BYTES >> 30))
}
