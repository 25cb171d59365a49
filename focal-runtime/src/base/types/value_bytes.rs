//! Finding the bytes of a value that are not padding.

use std::ops::Range;

use super::cl_type::{CType, ClType};
use super::lanes::{has_unused_lane, scalar_of};

/// Numbers that stand side by side in one member: their type in OpenCL C, and their bytes.
pub(crate) type Numbers = (&'static str, Range<usize>);

/// The ranges of a `T` that hold its numbers, in the order of its members.
pub(crate) fn value_ranges<T: ClType>() -> Vec<Range<usize>> {
    let numbers = numbers_in(&T::C_TYPE, size_of::<T>());
    numbers.into_iter().map(|(_, bytes)| bytes).collect()
}

/// The numbers of a value of `size` bytes, in the order of its members.
pub(crate) fn numbers_in(ty: &CType, size: usize) -> Vec<Numbers> {
    let mut numbers = Vec::new();
    add_numbers(&mut numbers, ty, 0, size);
    numbers
}

/// The value has `size` bytes, and starts at `offset`.
fn add_numbers(numbers: &mut Vec<Numbers>, ty: &CType, offset: usize, size: usize) {
    match *ty {
        CType::Builtin(name) if has_unused_lane(name) => {
            numbers.push((scalar_of(name), offset..offset + size / 4 * 3));
        }
        CType::Builtin(name) => numbers.push((scalar_of(name), offset..offset + size)),
        CType::Array(element @ CType::Builtin(name), _) if !has_unused_lane(name) => {
            add_numbers(numbers, element, offset, size);
        }
        CType::Array(element, len) => {
            for index in 0..len {
                let stride = size / len;
                add_numbers(numbers, element, offset + index * stride, stride);
            }
        }
        CType::Record(record) => {
            for field in record.fields {
                add_numbers(numbers, &field.ty, offset + field.offset, field.size);
            }
        }
    }
}
