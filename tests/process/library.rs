//! Finding the OpenCL library where it lacks its usual name.
#![allow(unsafe_code, reason = "they load the library themselves")]

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use focal_runtime::ErrorKind::NoDevice;
use focal_runtime::{Buffer, Context};
use tempfile::TempDir;

use crate::child::Child;
use crate::kernels::Add;
use crate::support::{refused, start};

/// Where the library with the usual name `name` is.
fn path_of(name: &str) -> PathBuf {
    // SAFETY: the system's libraries are sound to load.
    let _library = unsafe { libloading::Library::new(name) }.unwrap();
    let maps = fs::read_to_string("/proc/self/maps").unwrap();
    let line = maps.lines().find(|line| line.contains(name)).unwrap();
    PathBuf::from(&line[line.find('/').unwrap()..])
}

/// A folder that is searched first. In it, `libOpenCL.so.1` is broken and `libOpenCL.so` is
/// `library`.
fn offer_only(library: &Path, child: &mut Child) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("libOpenCL.so.1"), "").unwrap();
    symlink(library, folder.path().join("libOpenCL.so")).unwrap();
    let usual = std::env::var("LD_LIBRARY_PATH").unwrap_or_default();
    child
        .env(
            "LD_LIBRARY_PATH",
            format!("{}:{usual}", folder.path().display()),
        )
        .env("OPENCL_DYLIB_PATH", "/no/such/library.so");
    folder
}

#[test]
fn another_name_is_tried_after_those_that_opencl3_tries() {
    let mut child = Child::new(|| {
        let (ctx, q) = start();
        let x = Buffer::filled(&q, 2, 1)?;
        Add::new(&ctx)?.launch(&q, 2, 3, &x)?;
        assert_eq!(x.to_vec(&q)?, [4, 4]);
        let has_library = opencl3::platform::get_platforms().is_ok();
        println!("opencl3 has a library: {has_library}");
        Ok(())
    });
    let loader = path_of("libOpenCL.so.1");
    let _folder = offer_only(&loader, &mut child);
    assert!(child.run().contains("opencl3 has a library: false"));

    let _folder = offer_only(&path_of("libc.so.6"), &mut child);
    child.env("OPENCL_DYLIB_PATH", loader);
    assert!(child.run().contains("opencl3 has a library: true"));
}

#[test]
fn the_error_says_what_is_wrong_with_each_name() {
    let mut child = Child::new(|| {
        let parts = [
            "no OpenCL driver is installed",
            "libOpenCL.so.1: ",
            "libOpenCL.so has no OpenCL functions",
            "OPENCL_DYLIB_PATH is `/no/such/library.so`",
        ];
        refused(Context::new(), NoDevice, &parts);
        Ok(())
    });
    let _folder = offer_only(&path_of("libc.so.6"), &mut child);
    child.run();
}
