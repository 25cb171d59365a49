//! Integer channels that kernels see as floats.

macro_rules! normalized {
    ($($name:ident($bits:ty): $low:literal $range:literal;)*) => {$(
        #[doc = concat!("A channel stored as `", stringify!($bits), "`.")]
        #[doc = concat!("Kernels read and write it as a float from ", $range, ".")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name(pub $bits);

        impl From<$name> for f32 {
            fn from(channel: $name) -> f32 {
                (f32::from(channel.0) / f32::from(<$bits>::MAX)).max($low)
            }
        }

        impl From<f32> for $name {
            /// Clamps, and rounds to the nearest.
            fn from(value: f32) -> Self {
                Self((value * f32::from(<$bits>::MAX)).round_ties_even() as $bits)
            }
        }
    )*};
}

normalized! {
    Unorm8(u8): 0.0 "0 to 1";
    Unorm16(u16): 0.0 "0 to 1";
    Snorm8(i8): -1.0 "-1 to 1";
    Snorm16(i16): -1.0 "-1 to 1";
}
