//! The time to load a program and run its first launch, each in a new process.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Instant;

use focal_runtime::Device;

use crate::Outcome;
use crate::library::{self, NAMES};
use crate::table::Times;

pub const CHILD: &str = "--start";

/// The child's part: prints the seconds until the program was loaded, and until its launch had ended.
/// The context and the buffers are not counted.
pub fn child(name: &str, device: &Device) -> Outcome {
    let mut library = library::open(name, device)?;
    library.allocate(1024).and_then(|()| library.finish())?;
    let start = Instant::now();
    library.load()?;
    let loaded = start.elapsed().as_secs_f64();
    library.saxpy(1024, 2.0).and_then(|()| library.finish())?;
    println!("{loaded} {}", start.elapsed().as_secs_f64());
    library.download()?;
    if library.host() == [2.0; 1024] {
        library.save()
    } else {
        Err("saxpy is wrong".into())
    }
}

/// The environment from before OpenCL was first used: Khronos's loader cuts its list of drivers short in it.
pub static ENVIRONMENT: LazyLock<Vec<(OsString, OsString)>> =
    LazyLock::new(|| std::env::vars_os().collect());

fn run(name: &str, device: &Device, caches: &Path) -> Outcome<[f64; 2]> {
    let folders =
        ["FOCAL_CACHE_DIR", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"].map(|variable| (variable, caches));
    let mut command = Command::new(std::env::current_exe()?);
    command
        .envs(ENVIRONMENT.clone())
        .envs(folders)
        .env("FOCAL_DEVICE", device.name());
    let output = command.args([CHILD, name]).output()?;
    if !output.status.success() {
        return Err(format!("{name}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    let text = String::from_utf8(output.stdout)?;
    let (loaded, launched) = text
        .trim()
        .split_once(' ')
        .ok_or("the child printed no times")?;
    Ok([loaded.parse()?, launched.parse()?])
}

pub fn starts(device: &Device) -> Outcome {
    const ROUNDS: usize = 7;
    let mut second: Vec<[f64; 2]> = Vec::new();
    let first = Times::take(NAMES.len(), ROUNDS, |who| {
        let caches = tempfile::tempdir()?;
        let first = run(NAMES[who], device, caches.path())?;
        second.push(run(NAMES[who], device, caches.path())?);
        Ok(first[1])
    })?;
    first.print("First start: load and first launch", "all caches empty");
    for (part, work) in [
        (1, "Second start: load and first launch"),
        (0, "Second start: the load alone"),
    ] {
        let mut taken = second.iter();
        let times = Times::take(NAMES.len(), ROUNDS, |_| {
            Ok(taken.next().ok_or("a start is missing")?[part])
        })?;
        times.print(work, "the driver's own cache warm");
    }
    Ok(())
}
