//! The time to load a program and run its first launch, each in a new process.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Instant;

use focal_runtime::Device;

use crate::Outcome;
use crate::library::{self, NAMES};
use crate::times::Times;

pub const CHILD: &str = "--start";

/// The child process's part. It prints the seconds until the program was loaded, and until its
/// launch had ended. Making the context and the buffers is not counted.
pub fn child(name: &str, device: &Device) -> Outcome {
    let mut library = library::open(name, device)?;
    library.allocate(1024)?;
    library.finish()?;
    let start = Instant::now();
    library.load()?;
    let loaded = start.elapsed().as_secs_f64();
    library.saxpy(1024, 2.0)?;
    library.finish()?;
    println!("{loaded} {}", start.elapsed().as_secs_f64());
    library.download()?;
    if library.host() == [2.0; 1024] {
        library.save()
    } else {
        Err("saxpy is wrong".into())
    }
}

/// The environment from before OpenCL was first used. Khronos's loader shortens the list of
/// drivers in it, and a child process needs the whole list.
pub static ENVIRONMENT: LazyLock<Vec<(OsString, OsString)>> =
    LazyLock::new(|| std::env::vars_os().collect());

/// The seconds that a child process printed.
struct Start {
    loaded: f64,
    launched: f64,
}

fn run(name: &str, device: &Device, caches: &Path) -> Outcome<Start> {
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
    Ok(Start {
        loaded: loaded.parse()?,
        launched: launched.parse()?,
    })
}

pub fn starts(device: &Device) -> Outcome {
    const ROUNDS: usize = 7;
    let mut second_load = Times::new(NAMES.len());
    let mut second_launch = Times::new(NAMES.len());
    let first_launch = Times::take(NAMES.len(), ROUNDS, |who| {
        let caches = tempfile::tempdir()?;
        let first = run(NAMES[who], device, caches.path())?;
        let second = run(NAMES[who], device, caches.path())?;
        second_load.push(who, second.loaded);
        second_launch.push(who, second.launched);
        Ok(first.launched)
    })?;
    let warm = "the driver's own cache warm";
    first_launch.print("First start: load and first launch", "all caches empty");
    second_launch.print("Second start: load and first launch", warm);
    second_load.print("Second start: the load alone", warm);
    Ok(())
}
