//! The host's copy of `order.h`: the unsigned integers that sort as numbers do.

use crate::number::{Kind, Number};

/// The rank of the `T` that has these bits.
pub(crate) fn to_rank<T: Number>(bits: u64) -> u64 {
    let is_negative = bits & sign_bit::<T>() != 0;
    bits ^ flipped_bits::<T>(is_negative)
}

/// The number that has this rank. Bits beyond the width of `T` are ignored.
pub(crate) fn from_rank<T: Number>(rank: u64) -> T {
    let is_negative = rank & sign_bit::<T>() == 0;
    let bits = rank ^ flipped_bits::<T>(is_negative);
    // The host is little-endian.
    bytemuck::pod_read_unaligned(&bits.to_le_bytes()[..size_of::<T>()])
}

/// The bits in which a number and its rank differ.
fn flipped_bits<T: Number>(is_negative: bool) -> u64 {
    let sign = sign_bit::<T>();
    match T::KIND {
        Kind::Unsigned => 0,
        Kind::Float if is_negative => sign | (sign - 1),
        Kind::Signed | Kind::Float => sign,
    }
}

fn sign_bit<T>() -> u64 {
    1 << (8 * size_of::<T>() - 1)
}
