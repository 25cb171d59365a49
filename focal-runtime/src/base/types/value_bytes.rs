//! Finding the bytes of a value that are not padding.

use std::ops::Range;

use super::cl_type::{CType, ClType};

/// The ranges of a `T` that hold its numbers, in the order of its members.
pub(crate) fn value_ranges<T: ClType>() -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    add_ranges(&mut ranges, &T::C_TYPE, 0, size_of::<T>());
    ranges
}

/// The value has `size` bytes, and starts at `offset`.
fn add_ranges(ranges: &mut Vec<Range<usize>>, ty: &CType, offset: usize, size: usize) {
    match *ty {
        CType::Builtin(name) => {
            let has_unused_lane = name.ends_with('3');
            let end = offset + if has_unused_lane { size / 4 * 3 } else { size };
            match ranges.last_mut() {
                Some(last) if last.end == offset => last.end = end,
                _ => ranges.push(offset..end),
            }
        }
        CType::Array(element, len) => {
            for index in 0..len {
                let stride = size / len;
                add_ranges(ranges, element, offset + index * stride, stride);
            }
        }
        CType::Record(record) => {
            for field in record.fields {
                add_ranges(ranges, &field.ty, offset + field.offset, field.size);
            }
        }
    }
}
