//! Reading OpenCL C, through the crate's public interface. No test here needs a device.

mod bounds;
mod calls;
mod declarations;
mod diagnostics;
mod embedding;
mod expressions;
mod files;
mod functions;
mod guards;
mod inline;
mod layout;
mod limits;
mod mutation;
mod own_generics;
mod preprocessor;
mod random_header;
mod reader;
mod split;
mod support;
mod wrappers;
