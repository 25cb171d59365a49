//! The macros of `focal-runtime`, which re-exports them.
//!
//! `#[cl_kernels]` works in stages. It parses its arguments, finds the files, reads them and
//! validates them. If no stage has found an error it writes the code, which cannot fail.

#![forbid(unsafe_code)]

mod arguments;
mod builtin;
mod crate_option;
mod declared;
mod derive;
mod equal;
mod expand;
mod files;
mod functions;
mod generics;
mod inline;
mod interface;
mod kernels;
mod names;
mod problems;
mod read;
#[cfg(test)]
mod snapshots;
mod validate;

use std::path::PathBuf;

use proc_macro::TokenStream;

/// Fills a module with a type for each kernel of some OpenCL C files.
///
/// Write `#[cl_kernels("kernels/*.cl", options…)] mod name {}`. Paths are absolute, or relative to
/// `Cargo.toml`, and may start with a variable, as in `"$OUT_DIR/*.cl"`. The module keeps its own
/// items.
///
/// | Option | Meaning |
/// |---|---|
/// | `source = r#"…"#` | OpenCL C to bind, in place of a path. Its module is `name::source` |
/// | `include = ["dir"]` | Folders to search for headers, as `-I` |
/// | `define = ["TILE=16"]` | Macros, as `-D` |
/// | `std = "CL1.2"` | The version of OpenCL C, as `-cl-std` |
/// | `options = "-cl-mad-enable"` | Further options for the device's compiler |
/// | `exclude = ["glob"]` | Files to leave out |
/// | `prelude = ["common.cl"]` | Files to put in front of each one |
/// | `generic(real = [f32, f64])` | The host chooses the type `real`, as in `Saxpy::<f64>::new` |
/// | `generic(real = [f32: "BITS=32", f64: "BITS=64"])` | The same, if the files define `real` |
/// | `derive = [Hash, serde::Serialize]` | Further traits for the generated types |
/// | `types(state_type = crate::State)` | The host supplies a struct with `#[derive(ClType)]` |
/// | `functions = ["merge"]` | Plain functions to bind, for the kernels of a library to call |
/// | `crate = path` | Where `focal_runtime` is, if it is renamed or re-exported |
/// | `strict` | Launching is `unsafe` for a kernel with a pointer whose bound is unknown, unless it is wholly guarded |
/// | `guarded` | The device tests each access that isn't proved before the launch |
///
/// | Generated | What |
/// |---|---|
/// | `name::file_stem::UpperCamelName` | A kernel |
/// | `name::UpperCamelName` | The same, where the name is unique |
/// | `name::file_stem::Kernels` | All the kernels of a file, as fields |
/// | `name::file_stem::TILE` | A numeric `#define` |
/// | `name::file_stem::Merge`, `name::Merge` | A function of `functions`, as a unit value with the trait `ClFunction` |
/// | `name::types` | The structs, unions and enums |
/// | `name::SIGNATURES` | Every kernel's signature |
///
/// A kernel has the methods `new`, `with_options`, `launch`, `launch_named`, `launch_after` and
/// `bind`.
///
/// Editing a file or a header rebuilds the crate. A new file that matches a pattern is seen only
/// when the crate next compiles.
#[proc_macro_attribute]
pub fn cl_kernels(attribute: TokenStream, item: TokenStream) -> TokenStream {
    let root = std::env::var_os("CARGO_MANIFEST_DIR")
        .map(PathBuf::from)
        .or_else(|| std::env::current_dir().ok());
    kernels::cl_kernels(attribute.into(), item.into(), &root.unwrap_or_default()).into()
}

/// Allows a `#[repr(C)]` struct in buffers, and in the `types` option of `#[cl_kernels]`.
///
/// The struct must be `Copy`, its fields must be `ClType`s, and its padding must be written out as
/// fields. The derive also implements bytemuck's `Pod` and `Zeroable`.
///
/// | In `#[cl_type(…)]` | Meaning |
/// |---|---|
/// | `instances(State<f32>, State<f64>)` | The types to implement it for |
/// | `own_pod` | The struct already implements `Pod` |
/// | `crate = path` | Where `focal_runtime` is, if it is renamed or re-exported |
///
/// A generic struct needs `instances` if its fields differ in type.
#[proc_macro_derive(ClType, attributes(cl_type))]
pub fn derive_cl_type(input: TokenStream) -> TokenStream {
    derive::cl_type(input.into())
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Declares the parameters that a library passes first to kernels that its users write.
///
/// It goes on a struct whose fields are those parameters, with the types that `launch` takes, such
/// as `u64` and `&Buffer<T>`. The struct becomes a handle to any kernel that starts with them:
///
/// | Method | What it does |
/// |---|---|
/// | `new(&kernel, (rest…))` | Checks the kernel at compile time, and stores its other arguments |
/// | `launch(&queue, range, fields…)`, `launch_after` | Enqueue the kernel |
/// | `name()`, `kernel()` | Say which kernel it is |
///
/// Its one option is `crate = path`, for a renamed or re-exported `focal_runtime`.
#[proc_macro_attribute]
pub fn cl_interface(attribute: TokenStream, item: TokenStream) -> TokenStream {
    interface::cl_interface(attribute.into(), item.into())
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
