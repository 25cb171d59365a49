//! Pixel types, and the OpenCL formats that they stand for.

use opencl3::memory::*;

use super::types::normalized::{Snorm8, Snorm16, Unorm8, Unorm16};
use super::types::scalar::Half;
use super::types::vector;
use crate::driver::ImageFormat;

mod sealed {
    pub trait Sealed: bytemuck::Pod + Send + Sync {
        const CHANNEL: u32;
        const CHANNELS: usize;
    }
}

/// One channel of a pixel. It decides which built-ins a kernel must use on the image.
///
/// | Channel | Built-ins |
/// |---|---|
/// | `u8`, `u16`, `u32` | `read_imageui`, `write_imageui` |
/// | `i8`, `i16`, `i32` | `read_imagei`, `write_imagei` |
/// | `f32`, [`Half`], [`Unorm8`], [`Unorm16`], [`Snorm8`], [`Snorm16`] | `read_imagef`, `write_imagef` |
pub trait Channel: sealed::Sealed {}

/// What an image holds: a [`Channel`] (R), an array of 1 to 4 (R, RG, RGB, RGBA), or a vector of 2
/// or 4.
///
/// Every device with images has the 4-channel formats. Few have any of 3.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a pixel type",
    note = "use a channel such as `u8`, `f32` or `Unorm8`, or an array of up to 4"
)]
pub trait Pixel: sealed::Sealed {}

macro_rules! pixel {
    ($pixel:ty, $channel:expr, $count:expr) => {
        impl sealed::Sealed for $pixel {
            const CHANNEL: u32 = $channel;
            const CHANNELS: usize = $count;
        }
        impl Pixel for $pixel {}
    };
}

macro_rules! channels {
    ($($channel:ty = $code:ident $(, $two:ident, $four:ident)?;)*) => {
        $(
            impl Channel for $channel {}
            pixel!($channel, $code, 1);
            $(pixel!(vector::$two, $code, 2); pixel!(vector::$four, $code, 4);)?
        )*

        fn channel_name(code: u32) -> Option<&'static str> {
            match code {
                $($code => Some(stringify!($channel)),)*
                _ => None,
            }
        }
    };
}

channels! {
    u8 = CL_UNSIGNED_INT8, Uchar2, Uchar4;
    u16 = CL_UNSIGNED_INT16, Ushort2, Ushort4;
    u32 = CL_UNSIGNED_INT32, Uint2, Uint4;
    i8 = CL_SIGNED_INT8, Char2, Char4;
    i16 = CL_SIGNED_INT16, Short2, Short4;
    i32 = CL_SIGNED_INT32, Int2, Int4;
    f32 = CL_FLOAT, Float2, Float4;
    Half = CL_HALF_FLOAT, Half2, Half4;
    Unorm8 = CL_UNORM_INT8;
    Unorm16 = CL_UNORM_INT16;
    Snorm8 = CL_SNORM_INT8;
    Snorm16 = CL_SNORM_INT16;
}

macro_rules! arrays {
    ($($count:literal)*) => {$(
        impl<C: Channel> sealed::Sealed for [C; $count] {
            const CHANNEL: u32 = C::CHANNEL;
            const CHANNELS: usize = $count;
        }
        impl<C: Channel> Pixel for [C; $count] {}
    )*};
}

arrays!(1 2 3 4);

const ORDERS: [u32; 4] = [CL_R, CL_RG, CL_RGB, CL_RGBA];

pub(crate) fn format<P: Pixel>(depth: bool) -> ImageFormat {
    let order = if depth && P::CHANNELS == 1 {
        CL_DEPTH
    } else {
        ORDERS[P::CHANNELS - 1]
    };
    ImageFormat {
        order,
        channel: P::CHANNEL,
    }
}

/// The Rust type of a format, if there is one.
pub(crate) fn name(format: ImageFormat, depth: bool) -> Option<String> {
    let channel = channel_name(format.channel)?;
    let orders: &[u32] = if depth { &[CL_DEPTH] } else { &ORDERS };
    match orders.iter().position(|&order| order == format.order)? {
        0 => Some(channel.to_owned()),
        more => Some(format!("[{channel}; {}]", more + 1)),
    }
}

/// The suffix of the built-ins that read and write a format.
pub(crate) fn suffix(format: ImageFormat) -> &'static str {
    match format.channel {
        CL_UNSIGNED_INT8 | CL_UNSIGNED_INT16 | CL_UNSIGNED_INT32 => "ui",
        CL_SIGNED_INT8 | CL_SIGNED_INT16 | CL_SIGNED_INT32 => "i",
        _ => "f",
    }
}

/// The scalar type of OpenCL C that holds the bits of a format's channel.
pub(crate) fn scalar(format: ImageFormat) -> &'static str {
    match format.channel {
        CL_FLOAT => "float",
        CL_HALF_FLOAT => "half",
        CL_SIGNED_INT8 | CL_SNORM_INT8 => "char",
        CL_SIGNED_INT16 | CL_SNORM_INT16 => "short",
        CL_SIGNED_INT32 => "int",
        CL_UNSIGNED_INT16 | CL_UNORM_INT16 => "ushort",
        CL_UNSIGNED_INT32 => "uint",
        _ => "uchar",
    }
}
