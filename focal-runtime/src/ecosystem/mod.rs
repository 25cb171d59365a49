//! Conversions to and from other crates' types. A 0.x crate's version is part of the feature's and
//! the module's name.

#[cfg(feature = "image-025")]
pub mod image_025;
#[cfg(feature = "ndarray-017")]
pub mod ndarray_017;
#[cfg(feature = "num-complex-04")]
pub mod num_complex_04;
