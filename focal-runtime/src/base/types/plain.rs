//! The promise that our own data types are plain bytes, which a device may read and overwrite.
#![allow(unsafe_code)]

use super::normalized::{Snorm8, Snorm16, Unorm8, Unorm16};
use super::scalar::{Bool, Half};
use super::vector::*;

macro_rules! plain {
    ($($name:ident)*) => {$(
        // SAFETY: the type is `repr(C)` or transparent and holds only numbers, so zero is a value
        // of it.
        unsafe impl bytemuck::Zeroable for $name {}
        // SAFETY: so is any other bit pattern, and its fields cover all its bytes.
        unsafe impl bytemuck::Pod for $name {}
    )*};
}

plain! {
    Half Bool Unorm8 Unorm16 Snorm8 Snorm16
    Char2 Char3 Char4 Char8 Char16
    Uchar2 Uchar3 Uchar4 Uchar8 Uchar16
    Short2 Short3 Short4 Short8 Short16
    Ushort2 Ushort3 Ushort4 Ushort8 Ushort16
    Int2 Int3 Int4 Int8 Int16
    Uint2 Uint3 Uint4 Uint8 Uint16
    Long2 Long3 Long4 Long8 Long16
    Ulong2 Ulong3 Ulong4 Ulong8 Ulong16
    Half2 Half3 Half4 Half8 Half16
    Float2 Float3 Float4 Float8 Float16
    Double2 Double3 Double4 Double8 Double16
}
