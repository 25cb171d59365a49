//! Comparing a struct or an array of OpenCL C with a Rust type of the same size.
//!
//! Names and nesting don't matter, so `[f32; 4]` fits a member that is a `float4`. Bytes fit any
//! member, and anything fits a union or a pointer.

use focal_syntax::{Scalar, Type, TypeKind};

use crate::base::types::cl_type::CType;
use crate::base::types::lanes::lane_at;

/// The most members and elements that are compared. Nested types can have billions.
const MOST_STEPS: usize = 1 << 20;
/// Of a longer array, only this many elements and the last one are compared.
const MOST_ELEMENTS: usize = 64;

/// Names the first number of `declared` in whose place `given` has a number of another type.
pub(super) fn misfit(declared: &Type, given: &CType) -> Option<String> {
    let mut walk = Walk {
        given,
        size: declared.size() as usize,
        steps_left: MOST_STEPS,
    };
    let Difference { path, words } = walk.compare(declared, 0)?;
    Some(format!("its `{}` {words}", path.trim_start_matches('.')))
}

struct Walk<'a> {
    given: &'a CType,
    size: usize,
    steps_left: usize,
}

struct Difference {
    /// The members and subscripts that lead to it, such as `.a[1]`.
    path: String,
    words: String,
}

impl Difference {
    fn inside(self, step: &str) -> Self {
        Self {
            path: format!("{step}{}", self.path),
            ..self
        }
    }
}

impl Walk<'_> {
    /// Compares the part of the declared type that has the type `ty` and starts at `offset`.
    fn compare(&mut self, ty: &Type, offset: usize) -> Option<Difference> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        match ty.kind() {
            TypeKind::Scalar(scalar) | TypeKind::Atomic(scalar) => self.number(*scalar, offset),
            TypeKind::Vector(scalar, lanes) => (0..usize::from(*lanes))
                .find_map(|lane| self.number(*scalar, offset + lane * scalar.size() as usize)),
            TypeKind::Enum(definition) => {
                let difference = self.number(definition.scalar(), offset)?;
                let is_int = ty.size() == 4 && self.number(Scalar::Int, offset).is_none();
                (!is_int).then_some(difference)
            }
            TypeKind::Array(element, len) => {
                let last = (*len as usize).checked_sub(1)?;
                (0..last.min(MOST_ELEMENTS))
                    .chain([last])
                    .find_map(|index| {
                        let start = offset + index * element.size() as usize;
                        Some(self.compare(element, start)?.inside(&format!("[{index}]")))
                    })
            }
            TypeKind::Record(record) if !record.is_union() => {
                record.fields().iter().find_map(|field| {
                    let found = self.compare(field.ty(), offset + field.offset() as usize)?;
                    Some(match field.name() {
                        "" => found,
                        name => found.inside(&format!(".{name}")),
                    })
                })
            }
            _ => None,
        }
    }

    fn number(&self, scalar: Scalar, offset: usize) -> Option<Difference> {
        let lane = lane_at(self.given, self.size, offset)?;
        let is_same = lane.scalar == scalar.name() && lane.offset == offset;
        if is_same || lane.scalar == Scalar::UChar.name() {
            return None;
        }
        Some(Difference {
            path: String::new(),
            words: format!(
                "has `{}` at byte {offset}, where the Rust type has `{}` at byte {}",
                scalar.name(),
                lane.scalar,
                lane.offset
            ),
        })
    }
}
