//! Reads every file, for every combination of generic types, and makes the checks that precede expansion.

use std::collections::HashMap;
use std::mem::discriminant;
use std::path::{Path, PathBuf};

use focal_syntax::{Kernel, Options, Param, ParamKind, Program, Space, TypeKind};

use crate::arguments::Arguments;
use crate::files;
use crate::generics::Generics;
use crate::problems::Problems;

/// One file that was read without fault.
pub(crate) struct File {
    pub(crate) path: PathBuf,
    /// What it holds in each combination.
    pub(crate) programs: Vec<Program>,
}

/// One kernel in each combination, or in the only one that defines it.
pub(crate) struct Instances<'a> {
    /// The combination of the first.
    pub(crate) first: usize,
    pub(crate) kernels: Vec<&'a Kernel>,
}

impl File {
    pub(crate) fn kernels(&self) -> Vec<Instances<'_>> {
        let (mut all, mut by_name) = (Vec::new(), HashMap::new());
        for (first, program) in self.programs.iter().enumerate() {
            for kernel in program.kernels() {
                let index = *by_name.entry(kernel.name()).or_insert_with(|| {
                    all.push(Instances {
                        first,
                        kernels: Vec::new(),
                    });
                    all.len() - 1
                });
                all[index].kernels.push(kernel);
            }
        }
        all
    }
}

pub(crate) fn read(
    arguments: &Arguments,
    generics: &Generics,
    root: &Path,
    problems: &mut Problems,
) -> Vec<File> {
    let found = files::find(arguments, root, problems);
    if !files::preludes_exist(arguments, root, problems) {
        return Vec::new();
    }
    let options: Vec<Options> = (0..generics.combinations)
        .map(|i| options(arguments, generics, i, root))
        .collect();
    let mut files = Vec::new();
    for (path, span) in found {
        match options
            .iter()
            .map(|options| focal_syntax::read_file(&path, options))
            .collect()
        {
            Ok(programs) => {
                let file = File { path, programs };
                faults(&file)
                    .into_iter()
                    .for_each(|fault| problems.add(span, fault));
                files.push(file);
            }
            Err(errors) => errors
                .diagnostics()
                .iter()
                .for_each(|fault| problems.add(span, fault)),
        }
    }
    files
}

fn options(arguments: &Arguments, generics: &Generics, combination: usize, root: &Path) -> Options {
    let mut options = Options::new()
        .base_dir(root)
        .std(arguments.std.unwrap_or_default())
        .compiler_options(arguments.options.join(" "));
    options = arguments
        .include
        .iter()
        .fold(options, |all, folder| all.include(root.join(folder)));
    options = arguments
        .prelude
        .iter()
        .fold(options, |all, path| all.prelude(root.join(path.value())));
    options = arguments
        .defines
        .iter()
        .fold(options, |all, (name, body)| all.define(name, body));
    options = arguments
        .host_types
        .iter()
        .fold(options, |all, (name, _)| all.host_type(name));
    generics.all.iter().fold(options, |all, generic| {
        all.generic(&generic.c_name, generic.choice(combination).c())
    })
}

/// What is valid OpenCL C, and yet can't be written in Rust.
fn faults(file: &File) -> Vec<String> {
    let mut faults = Vec::new();
    for path in file
        .programs
        .iter()
        .flat_map(Program::files)
        .filter(|path| path.to_str().is_none())
    {
        faults.push(format!(
            "Cargo can't watch `{}`, because its path is not Unicode",
            path.display()
        ));
    }
    for Instances { kernels, .. } in file.kernels() {
        let first = kernels[0];
        let (name, place) = (first.name(), first.place());
        let alike = |other: &Kernel| {
            first.params().len() == other.params().len()
                && first
                    .params()
                    .iter()
                    .zip(other.params())
                    .all(|(a, b)| same_kind(a, b))
        };
        if kernels.len() != 1 && kernels.len() != file.programs.len() {
            faults.push(format!(
                "kernel `{name}` exists for only some of the generic types: bind those in a module of their own\n \
                 --> {place}"
            ));
        } else if let Some(other) = kernels[1..].iter().find(|other| !alike(other)) {
            faults.push(format!(
                "the generic types change more than the types of the parameters of kernel `{name}`: bind each \
                 in a module of its own\n --> {place}\n  {:#}\n  {:#}",
                first.resolved(),
                other.resolved()
            ));
        }
    }
    faults
}

/// Whether one Rust parameter can serve for both.
fn same_kind(a: &Param, b: &Param) -> bool {
    let special =
        |kind: &TypeKind| matches!(kind, TypeKind::Void | TypeKind::Host(_)).then(|| kind.clone());
    match (a.kind(), b.kind()) {
        (ParamKind::Value(a), ParamKind::Value(b)) => special(a.kind()) == special(b.kind()),
        (ParamKind::Pointer(a), ParamKind::Pointer(b)) => {
            (
                a.space() == Space::Local,
                a.is_const(),
                special(a.pointee().kind()),
            ) == (
                b.space() == Space::Local,
                b.is_const(),
                special(b.pointee().kind()),
            )
        }
        (ParamKind::Image(a, a_access), ParamKind::Image(b, b_access)) => {
            (a, a_access) == (b, b_access)
        }
        (a, b) => discriminant(a) == discriminant(b),
    }
}
