//! Writes the contents of a `#[cl_kernels]` module. Nothing here can fail.
//!
//! The code is written as text, which rustc lexes once. Users build this crate without
//! optimisation, and there making tokens one by one costs more than reading the OpenCL C. The text
//! holds only numbers, names that a `Namespace` has checked, and strings that `{:?}` has escaped.
//! What the user wrote in Rust is kept as tokens, in [`host`].

mod code;
mod constants;
mod definition;
mod descriptor;
mod docs;
mod enumeration;
mod file;
mod generic_trait;
mod host;
mod indices;
mod input;
mod kernel;
mod kernel_type;
mod launch_type;
mod layout;
mod module;
mod name_set;
mod parameter;
mod record;
mod rust_type;
mod shared_items;
mod source_text;
mod type_names;
mod types;

pub(crate) use code::RESERVED;
pub(crate) use input::Input;
pub(crate) use module::module;
