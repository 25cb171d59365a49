//! Finding the number that a type has at a given offset.

use super::cl_type::CType;

/// A scalar, or one lane of a vector, inside a value.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Lane {
    /// Its type in OpenCL C.
    pub(crate) scalar: &'static str,
    /// Where it starts in the value.
    pub(crate) offset: usize,
}

/// The lane that holds byte `offset` of a value of `size` bytes. There is none in padding, and none
/// in a union, whose bytes may mean anything.
pub(crate) fn lane_at(ty: &CType, size: usize, offset: usize) -> Option<Lane> {
    let (inner, start, inner_size): (&CType, usize, usize) = match *ty {
        CType::Builtin(name) => {
            return Some(Lane {
                scalar: scalar_of(name),
                offset: offset - offset % lane_size(name),
            });
        }
        CType::Array(element, len) => {
            let stride = size.checked_div(len)?;
            (element, offset - offset.checked_rem(stride)?, stride)
        }
        CType::Record(record) => {
            let fields = record.fields.iter();
            let mut holders =
                fields.filter(|field| (field.offset..field.offset + field.size).contains(&offset));
            let field = holders.next()?;
            if record.union || holders.next().is_some() {
                return None;
            }
            (&field.ty, field.offset, field.size)
        }
    };
    let lane = lane_at(inner, inner_size, offset - start)?;
    Some(Lane {
        offset: start + lane.offset,
        ..lane
    })
}

/// The name of a scalar type, or of the lanes of a vector type.
pub(super) fn scalar_of(name: &str) -> &str {
    name.trim_end_matches(|c: char| c.is_ascii_digit())
}

/// Whether the type of this name has three lanes, which take the room of four.
pub(super) fn has_unused_lane(name: &str) -> bool {
    name.ends_with('3')
}

/// The size of a scalar type, or of one lane of a vector type.
pub(super) fn lane_size(name: &str) -> usize {
    match scalar_of(name) {
        "short" | "ushort" | "half" => 2,
        "int" | "uint" | "float" => 4,
        "long" | "ulong" | "double" => 8,
        _ => 1,
    }
}
