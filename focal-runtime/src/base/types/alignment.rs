//! Finding the numbers that packing has moved off their alignment.

use super::cl_type::CType;
use super::lanes::lane_size;

/// The members and subscripts that lead to the first misaligned number in `ty`, such as `.a[1].b`.
/// The value has `size` bytes, and starts at `offset`.
pub(crate) fn misaligned_number(ty: &CType, offset: usize, size: usize) -> Option<String> {
    match *ty {
        CType::Builtin(name) => (!offset.is_multiple_of(lane_size(name))).then(String::new),
        // If two elements in a row are aligned, all are.
        CType::Array(element, len) => (0..len.min(2)).find_map(|index| {
            let stride = size / len;
            let rest = misaligned_number(element, offset + index * stride, stride)?;
            Some(format!("[{index}]{rest}"))
        }),
        CType::Record(record) => record.fields.iter().find_map(|field| {
            let rest = misaligned_number(&field.ty, offset + field.offset, field.size)?;
            Some(format!(".{}{rest}", field.name))
        }),
    }
}

/// The same for a whole struct or union. Any other type has no such number.
pub(crate) fn misaligned_member(ty: &CType) -> Option<String> {
    match ty {
        CType::Record(record) => misaligned_number(ty, 0, record.size),
        _ => None,
    }
}
