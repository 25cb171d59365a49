//! OpenCL C's data types in Rust.

/// Plain data that has the same layout on the host and on a device.
pub trait ClType: bytemuck::Pod + Send + Sync {}
