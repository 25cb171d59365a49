//! What the generated structs, unions and enums call.

use std::fmt;

use crate::base::types::cl_type::ClType;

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

/// Whether two members have the same bytes.
pub fn same_bytes<T: ClType>(a: &T, b: &T) -> bool {
    bytemuck::bytes_of(a) == bytemuck::bytes_of(b)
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
