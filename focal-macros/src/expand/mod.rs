//! Writes the contents of a `#[cl_kernels]` module. Nothing here can fail. A derive that doesn't
//! fit a struct shows only in its layout, so [`derives`] writes a `compile_error!` for that.
//!
//! The code is written as text, which rustc lexes once. Users build this crate without
//! optimisation, and there making tokens one by one costs more than reading the OpenCL C. The text
//! holds only numbers, names that a `Namespace` has checked, strings that `{:?}` has escaped, and
//! the printed tokens of a `cfg`. The paths that the user wrote are kept as tokens, in [`host`].

mod args_type;
mod code;
mod constants;
mod definition;
mod derives;
mod descriptor;
mod docs;
mod elsewhere;
mod enumeration;
mod file;
mod function;
mod function_names;
mod generic_trait;
mod host;
mod indices;
mod input;
mod kernel;
mod kernel_set;
mod kernel_type;
mod late_names;
mod launch_type;
mod layout;
mod module;
mod name_set;
mod parameter;
mod record;
mod rust_type;
mod serde_impls;
mod shared_items;
mod source_text;
mod strictness;
mod type_names;
mod types;

pub(crate) use code::RESERVED;
pub(crate) use input::Input;
pub(crate) use module::module;
