//! What the generated data types, and the traits of generic types, rely on.

use std::fmt;

pub use crate::base::types::choice::{Choice, Floats, ScalarChoice};
use crate::base::types::cl_type::ClType;
pub use crate::base::types::forms::Forms;
use crate::base::types::value_bytes::value_ranges;

/// A member of a union, as [`value_bytes`] gives it.
pub type Bytes = Vec<u8>;

/// A restored member, or why there is none.
pub type Restored<T> = Result<T, String>;

/// Fails to evaluate unless `T` has this size and alignment, and each pair of offsets agrees.
pub const fn assert_layout<T>(size: usize, align: usize, mut offsets: &[(usize, usize)]) {
    assert!(
        size_of::<T>() == size,
        "the struct's size differs between Rust and OpenCL C"
    );
    // 32-bit x86 aligns 64-bit numbers less, which moves no field, since all padding is written
    // out.
    let aligned = align_of::<T>() == align || align_of::<u64>() < 8;
    assert!(
        aligned,
        "the struct's alignment differs between Rust and OpenCL C"
    );
    while let [(rust, c), rest @ ..] = offsets {
        assert!(
            *rust == *c,
            "a field's offset differs between Rust and OpenCL C"
        );
        offsets = rest;
    }
}

/// Reads the member of `record` that starts `offset` bytes in.
pub fn read_member<T: ClType>(record: &impl ClType, offset: usize) -> T {
    bytemuck::pod_read_unaligned(&bytemuck::bytes_of(record)[offset..][..size_of::<T>()])
}

/// Writes the member of `record` that starts `offset` bytes in.
pub fn write_member<R: ClType, T: ClType>(record: &mut R, offset: usize, value: T) -> &mut R {
    bytemuck::bytes_of_mut(record)[offset..][..size_of::<T>()]
        .copy_from_slice(bytemuck::bytes_of(&value));
    record
}

/// Whether two members have the same bytes, apart from padding.
pub fn same_bytes<T: ClType>(a: &T, b: &T) -> bool {
    bytemuck::bytes_of(a) == bytemuck::bytes_of(b) || value_bytes(a) == value_bytes(b)
}

/// The bytes of a member, without its padding.
pub fn value_bytes<T: ClType>(member: &T) -> Bytes {
    let all = bytemuck::bytes_of(member);
    let ranges = value_ranges::<T>().into_iter();
    ranges.flat_map(|range| &all[range]).copied().collect()
}

/// `member` with what [`value_bytes`] gave. Its padding is kept, since another member may lie there.
pub fn with_value_bytes<T: ClType>(mut member: T, mut bytes: &[u8]) -> Restored<T> {
    let ranges = value_ranges::<T>();
    let len: usize = ranges.iter().map(|range| range.len()).sum();
    if bytes.len() != len {
        return Err(format!("expected {len} bytes, found {}", bytes.len()));
    }
    for range in ranges {
        let (first, rest) = bytes.split_at(range.len());
        bytemuck::bytes_of_mut(&mut member)[range].copy_from_slice(first);
        bytes = rest;
    }
    Ok(member)
}

/// Checks that a member of a union still has `bytes`, after all the members have been restored.
pub fn still_has_bytes<T: ClType>(member: &T, bytes: &[u8]) -> Restored<()> {
    if value_bytes(member) == bytes {
        Ok(())
    } else {
        Err("its bytes differ from those of another member of its union".to_owned())
    }
}

/// Names the member in the reason why it can't be restored.
pub fn in_member<T>(name: &str, restored: Restored<T>) -> Restored<T> {
    restored.map_err(|reason| format!("member `{name}`: {reason}"))
}

/// Prints an enum's value as the first of its `constants` that has it, or else as `name(value)`.
pub fn debug_enum<T>(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    value: T,
    constants: &[(T, &str)],
) -> fmt::Result
where
    T: PartialEq + fmt::Debug,
{
    match constants.iter().find(|(known, _)| *known == value) {
        Some((_, constant)) => f.pad(constant),
        None => f.debug_tuple(name).field(&value).finish(),
    }
}
