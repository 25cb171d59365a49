//! Reading OpenCL C, through the crate's public interface. No test here needs a device.

mod bounds;
mod declarations;
mod diagnostics;
mod embedding;
mod expressions;
mod files;
mod layout;
mod limits;
mod mutation;
mod preprocessor;
mod reader;
mod split;
mod support;
