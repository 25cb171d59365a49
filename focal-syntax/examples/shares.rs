//! Counts how many kernels of some files are proved or guarded. `scripts/shares` has the usage.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use focal_syntax::bounds::Bounds;
use focal_syntax::guards::Guards;
use focal_syntax::{Bound, Kernel, Options, ParamKind, split_define};

type Outcome<T> = Result<T, Box<dyn Error>>;

#[derive(Default)]
struct Counts {
    files: usize,
    unread_files: usize,
    kernels: usize,
    whole: usize,
    unguarded: usize,
    with_pointers: usize,
    pointers_proved: usize,
    some_pointer_proved: usize,
    splittable: usize,
    /// The reasons why a kernel is not wholly guarded, by its file and name.
    gaps: BTreeMap<String, String>,
}

impl Counts {
    fn add_file(&mut self, path: &Path, options: &Options) {
        self.files += 1;
        let program = match focal_syntax::read_file(path, options) {
            Ok(program) => program,
            Err(errors) => {
                self.unread_files += 1;
                let errors = errors.to_string();
                return eprintln!("not read: {}", errors.lines().next().unwrap_or_default());
            }
        };
        for (kernel, guards) in program.kernels().iter().zip(program.guards()) {
            self.add_kernel(path, kernel, guards);
        }
    }

    fn add_kernel(&mut self, path: &Path, kernel: &Kernel, guards: &Guards) {
        self.kernels += 1;
        match guards.gaps().first() {
            None => {
                self.whole += 1;
                self.unguarded += usize::from(guards.unproved().is_none());
            }
            Some(gap) => {
                let name = format!("`{}` of {}", kernel.name(), path.display());
                self.gaps.insert(name, gap.clone());
            }
        }
        let mut bounds: Vec<Bound> = vec![];
        for param in kernel.params() {
            if let ParamKind::Pointer(pointer) = param.kind() {
                bounds.push(pointer.bound());
            }
        }
        if !bounds.is_empty() {
            self.with_pointers += 1;
            self.pointers_proved += usize::from(bounds.iter().all(|&bound| bound == Bound::Proved));
            self.some_pointer_proved += usize::from(bounds.contains(&Bound::Proved));
        }
        let checks = Bounds::decode(kernel.facts(), kernel.params().len());
        self.splittable += usize::from(checks.is_ok_and(|checks| checks.is_splittable()));
    }

    fn print(&self) {
        for (kernel, gap) in &self.gaps {
            eprintln!("not wholly guarded: {kernel}: {gap}");
        }
        for (what, count, total) in [
            (
                "Files that were read",
                self.files - self.unread_files,
                self.files,
            ),
            (
                "Kernels that are wholly proved or guarded",
                self.whole,
                self.kernels,
            ),
            (
                "Kernels with pointers, all of them proved",
                self.pointers_proved,
                self.with_pointers,
            ),
            (
                "Kernels with pointers, some of them proved",
                self.some_pointer_proved,
                self.with_pointers,
            ),
            (
                "Kernels that need no guard at all",
                self.unguarded,
                self.kernels,
            ),
            ("Kernels that can be split", self.splittable, self.kernels),
        ] {
            let share = 100.0 * count as f64 / total.max(1) as f64;
            println!("{what}: {count} of {total} ({share:.1}%)");
        }
    }
}

/// The paths among `words`, and `options` with the others added.
fn parse<'a>(
    words: impl Iterator<Item = &'a str>,
    mut options: Options,
) -> Outcome<(Vec<PathBuf>, Options)> {
    let mut paths: Vec<PathBuf> = vec![];
    for word in words {
        if let Some(define) = word.strip_prefix("-D") {
            let (name, body) = split_define(define);
            options = options.define(name, body);
        } else if let Some(folder) = word.strip_prefix("-I") {
            options = options.include(folder);
        } else if let Some(version) = word.strip_prefix("-cl-std=") {
            options = options.std(version.parse()?);
        } else if word.starts_with('-') {
            return Err(format!("the option `{word}` is unknown").into());
        } else {
            paths.push(word.into());
        }
    }
    Ok((paths, options))
}

/// Counts the file at `path`, or each `.cl` file below it.
fn count(path: &Path, options: &Options, counts: &mut Counts) -> Outcome<()> {
    let unreadable = |error: std::io::Error| format!("can't read {}: {error}", path.display());
    if !fs::metadata(path).map_err(unreadable)?.is_dir() {
        counts.add_file(path, options);
        return Ok(());
    }
    for entry in fs::read_dir(path).map_err(unreadable)? {
        let entry = entry?;
        let is_source = entry
            .path()
            .extension()
            .is_some_and(|extension| extension == "cl");
        if is_source || entry.file_type()?.is_dir() {
            count(&entry.path(), options, counts)?;
        }
    }
    Ok(())
}

fn run() -> Outcome<()> {
    let (lists, words): (Vec<String>, Vec<String>) = std::env::args()
        .skip(1)
        .partition(|word| word.starts_with('@'));
    let common = Options::new().guards(true);
    let (paths, common) = parse(words.iter().map(String::as_str), common)?;
    let mut jobs = vec![(paths, common.clone())];
    for list in &lists {
        let list = &list[1..];
        let text =
            fs::read_to_string(list).map_err(|error| format!("can't read {list}: {error}"))?;
        for line in text.lines() {
            let words = line.split('\t').filter(|word| !word.is_empty());
            jobs.push(parse(words, common.clone())?);
        }
    }
    let mut counts = Counts::default();
    for (paths, options) in &jobs {
        for path in paths {
            count(path, options, &mut counts)?;
        }
    }
    if counts.files == 0 {
        return Err("no `.cl` file was found".into());
    }
    counts.print();
    Ok(())
}

fn main() {
    if let Err(error) = run() {
        eprintln!("error: {error}");
        std::process::exit(1);
    }
}
