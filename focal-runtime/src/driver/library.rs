//! Finding the OpenCL library.
//!
//! opencl3's own search comes first, so that the raw handles that we share with users' opencl3 code
//! never belong to another library than that code calls.

use std::sync::LazyLock;

use cl3::OpenClRuntime;

/// What to try when opencl3 finds nothing.
const FURTHER_NAMES: &[&str] = if cfg!(all(target_os = "android", target_pointer_width = "64")) {
    &[
        "libOpenCL.so",
        "libGLES_mali.so",
        "libPVROCL.so",
        "/vendor/lib64/libOpenCL.so",
        "/vendor/lib64/egl/libGLES_mali.so",
        "/vendor/lib64/libPVROCL.so",
    ]
} else if cfg!(target_os = "android") {
    &[
        "libOpenCL.so",
        "libGLES_mali.so",
        "libPVROCL.so",
        "/vendor/lib/libOpenCL.so",
        "/vendor/lib/egl/libGLES_mali.so",
        "/vendor/lib/libPVROCL.so",
    ]
} else if cfg!(any(windows, target_vendor = "apple")) {
    &[]
} else {
    // Some boards have their vendor's library under this name, and no loader.
    &["libOpenCL.so"]
};

static LIBRARY: LazyLock<Result<&OpenClRuntime, String>> = LazyLock::new(search);

pub(super) fn library() -> Option<&'static OpenClRuntime> {
    LIBRARY.as_ref().ok().copied()
}

/// Why no OpenCL library could be opened, if none could.
pub(crate) fn library_error() -> Option<String> {
    LIBRARY.as_ref().err().cloned()
}

fn search() -> Result<&'static OpenClRuntime, String> {
    let mut reasons = match cl3::load_library() {
        Ok(library) => return Ok(library),
        Err(error) => error.to_string(),
    };
    for name in FURTHER_NAMES {
        // SAFETY: a library of this name gives OpenCL's functions their standard signatures.
        match unsafe { OpenClRuntime::load(name) } {
            // A graphics driver may be built without OpenCL.
            Ok(library) if !library.has_clGetPlatformIDs() => {
                reasons += &format!("; {name} has no OpenCL functions");
            }
            Ok(library) => return Ok(Box::leak(Box::new(library))),
            Err(error) => reasons += &format!("; {error}"),
        }
    }
    if let Some(paths) = std::env::var_os("OPENCL_DYLIB_PATH") {
        let paths = paths.display();
        reasons += &format!("; OPENCL_DYLIB_PATH is `{paths}`, which can't be opened either");
    }
    Err(reasons)
}
