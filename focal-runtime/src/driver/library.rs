//! Finding the OpenCL library.

/// Why the OpenCL library could not be opened, if it couldn't.
pub(crate) fn library_error() -> Option<String> {
    cl3::load_library().as_ref().err().map(ToString::to_string)
}
