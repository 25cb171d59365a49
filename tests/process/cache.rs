//! The cache of built programs, across processes.

use std::fs;
use std::path::{Path, PathBuf};

use focal_runtime::ErrorKind::SignatureMismatch;
use focal_runtime::{Buffer, BuildOptions, Context, Program, Result, args};

use crate::child::Child;
use crate::kernels::{ReverseEights, TakesCharge, TakesMass, Value};
use crate::messages;
use crate::support::{refused, start};

const HIT: &str = "loaded a program from the cache";

/// Runs a kernel with the define in `VALUE`, checks its result, and prints how it was loaded.
fn load_and_run() -> Result<()> {
    load_and_run_on(&Context::new()?)
}

fn load_and_run_on(ctx: &Context) -> Result<()> {
    let value: i32 = std::env::var("VALUE").map_or(1, |text| text.parse().unwrap());
    let q = ctx.queue();
    let mut kernel = None;
    let options = BuildOptions::new()
        .define("VALUE", value)
        .define("NOISY", 1);
    let messages = messages::during(|| kernel = Some(Value::with_options(ctx, &options)));
    println!("{messages:?}");
    let kernel = kernel.unwrap()?;
    let out = Buffer::zeroed(&q, 1)?;
    kernel.launch(&q, 1, &out)?;
    assert_eq!(out.to_vec(&q)?, [value]);
    // This driver has a log only for a build that fails.
    let has_log = ctx.device().platform().name() != "rusticl";
    assert_eq!(kernel.build_log().contains("this build is noisy"), has_log);
    Ok(())
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect()
}

#[test]
fn a_second_start_hits_unless_the_options_differ_or_the_cache_is_off() {
    let mut child = Child::new(load_and_run);
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("a new/caché");
    child.env("FOCAL_CACHE_DIR", &folder);
    assert!(!child.run().contains(HIT));
    assert!(child.run().contains(HIT));
    assert!(!child.env("VALUE", "2").run().contains(HIT));
    assert_eq!(entries(&folder).len(), 2);
    assert!(!child.env("FOCAL_CACHE_DIR", "").run().contains(HIT));
}

#[test]
fn a_short_program_on_the_global_context_fills_the_cache() {
    let Some(mut child) = Child::returning(|| load_and_run_on(&Context::global()?)) else {
        return;
    };
    let folder = tempfile::tempdir().unwrap();
    child.env("FOCAL_CACHE_DIR", folder.path());
    assert!(!child.run().contains(HIT));
    assert!(child.run().contains(HIT));
}

#[test]
fn a_damaged_or_foreign_entry_is_built_again() {
    let mut child = Child::new(load_and_run);
    let folder = tempfile::tempdir().unwrap();
    let other = tempfile::tempdir().unwrap();
    child
        .env("VALUE", "2")
        .env("FOCAL_CACHE_DIR", other.path())
        .run();
    child
        .env("VALUE", "1")
        .env("FOCAL_CACHE_DIR", folder.path())
        .run();
    let path = entries(folder.path()).remove(0);
    let good = fs::read(&path).unwrap();
    let foreign = fs::read(&entries(other.path())[0]).unwrap();
    let flipped = |at: usize| {
        let mut bytes = good.clone();
        bytes[at] = !bytes[at];
        bytes
    };
    for damaged in [
        Vec::new(),
        good[..good.len() / 2].to_vec(),
        flipped(14),
        flipped(good.len() - 99),
        foreign,
    ] {
        fs::write(&path, damaged).unwrap();
        assert!(!child.run().contains(HIT));
    }
    assert!(child.run().contains(HIT));
}

#[test]
fn a_folder_that_cannot_be_written_is_done_without() {
    let mut child = Child::new(load_and_run);
    let file = tempfile::NamedTempFile::new().unwrap();
    let printed = child
        .env("FOCAL_CACHE_DIR", file.path().join("below a file"))
        .run();
    assert!(
        !printed.contains(HIT) && !printed.contains("cache"),
        "{printed}"
    );
}

#[test]
fn processes_that_start_at_once_leave_one_whole_entry() {
    let mut child = Child::new(load_and_run);
    let folder = tempfile::tempdir().unwrap();
    child.env("FOCAL_CACHE_DIR", folder.path()).run_at_once(4);
    assert_eq!(entries(folder.path()).len(), 1);
    assert!(child.run().contains(HIT));
}

#[test]
fn a_cached_kernel_keeps_its_required_size_and_local_memory() {
    let mut child = Child::new(|| {
        let (ctx, q) = start();
        let reverse = ReverseEights::new(&ctx)?;
        let x = Buffer::from_slice(&q, &(0..16).collect::<Vec<_>>())?;
        reverse.launch(&q, 16, &x)?;
        assert_eq!(
            x.to_vec(&q)?,
            [7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8]
        );
        println!("{:?}", reverse.info(ctx.device())?);
        Ok(())
    });
    let folder = tempfile::tempdir().unwrap();
    child.env("FOCAL_CACHE_DIR", folder.path());
    let mut run_for_info = || {
        let printed = child.run();
        let line = printed.lines().find(|line| line.contains("KernelInfo"));
        line.unwrap().to_owned()
    };
    let built = run_for_info();
    let cached = run_for_info();
    assert_eq!(built, cached);
}

#[test]
fn a_cached_program_still_refuses_the_kernel_whose_check_failed() {
    let mut child = Child::new(|| {
        let (ctx, _) = start();
        let options = BuildOptions::new().define("MASS", "int");
        let messages =
            messages::during(|| drop(TakesCharge::with_options(&ctx, &options).unwrap()));
        println!("{messages:?}");
        let changed = TakesMass::with_options(&ctx, &options);
        refused(changed, SignatureMismatch, &["`takes_mass`"]);
        Ok(())
    });
    let folder = tempfile::tempdir().unwrap();
    child.env("FOCAL_CACHE_DIR", folder.path());
    assert!(!child.run().contains(HIT));
    assert!(child.run().contains(HIT));
}

#[test]
fn a_program_and_its_devices_answers_are_cached() {
    let mut child = Child::new(|| {
        let (ctx, q) = start();
        let text = "#ifdef cl_focal_no_such_extension\n#define N 1\n#else\n#define N 2\n#endif\n\
                    kernel void put(global int* out) { *out = N; }";
        let mut program = None;
        let build = || program = Some(Program::from_source(&ctx, text, &BuildOptions::new()));
        println!("{:?}", messages::during(build));
        let put = program.unwrap()?.kernel("put")?;
        let out = Buffer::<i32>::zeroed(&q, 1)?;
        put.launch(&q, 1, &args![&out])?;
        assert_eq!(out.to_vec(&q)?, [2]);
        assert_eq!(put.constant("N"), Some(2));
        Ok(())
    });
    let folder = tempfile::tempdir().unwrap();
    child.env("FOCAL_CACHE_DIR", folder.path());
    assert!(!child.run().contains(HIT));
    assert!(child.run().contains(HIT));

    let stored = entries(folder.path());
    assert_eq!(stored.len(), 2);
    for entry in stored {
        fs::write(entry, "damaged").unwrap();
    }
    assert!(!child.run().contains(HIT));
    assert!(child.run().contains(HIT));
}

#[test]
fn text_is_read_again_only_for_options_and_once_for_all_its_kernels() {
    let mut child = Child::new(|| {
        let (ctx, _) = start();
        let readings = |load: &dyn Fn() -> Result<()>| {
            let messages = messages::during(|| load().unwrap());
            let is_reading = |message: &&String| *message == "read a program again";
            messages.iter().filter(is_reading).count()
        };
        assert_eq!(readings(&|| Value::new(&ctx).map(drop)), 0);
        let options = BuildOptions::new().define("VALUE", 2);
        let load_all = || crate::kernels::options::Kernels::with_options(&ctx, &options).map(drop);
        assert_eq!(readings(&load_all), 1);
        assert_eq!(readings(&load_all), 0);
        Ok(())
    });
    child.run();
}
