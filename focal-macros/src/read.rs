//! Reads every file, once for each combination of the generic types.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use focal_syntax::{Errors, Kernel, Options, Program, Reader};

use crate::arguments::Arguments;
use crate::generics::Generics;
use crate::inline::Inline;

/// One file that was read without an error.
pub(crate) struct File {
    /// It is `None` for the text of the `source` option.
    pub(crate) path: Option<PathBuf>,
    /// What it holds in each combination.
    pub(crate) programs: Vec<Program>,
}

/// One kernel, as each combination that has it defines it.
pub(crate) struct Instances<'a> {
    /// The first combination that has the kernel.
    pub(crate) first_combination: usize,
    pub(crate) kernels: Vec<&'a Kernel>,
    /// Why one of them can't be wholly guarded, if the options ask for guards.
    pub(crate) gaps: Vec<String>,
}

impl<'a> Instances<'a> {
    pub(crate) fn first(&self) -> &'a Kernel {
        self.kernels[0]
    }
}

impl File {
    /// The file's kernels, in the order of the source.
    pub(crate) fn kernels(&self) -> Vec<Instances<'_>> {
        let mut all: Vec<Instances> = Vec::new();
        let mut indices = HashMap::new();
        for (combination, program) in self.programs.iter().enumerate() {
            for (position, kernel) in program.kernels().iter().enumerate() {
                let index = *indices.entry(kernel.name()).or_insert(all.len());
                if index == all.len() {
                    all.push(Instances {
                        first_combination: combination,
                        kernels: Vec::new(),
                        gaps: Vec::new(),
                    });
                }
                let instances = &mut all[index];
                instances.kernels.push(kernel);
                if let Some(guards) = program.guards().get(position)
                    && instances.gaps.is_empty()
                {
                    instances.gaps = guards.gaps().to_vec();
                }
            }
        }
        all
    }
}

/// Reads files with the attribute's options.
pub(crate) struct FileReader<'a> {
    /// The reader for each combination.
    readers: Vec<Reader<'a>>,
}

impl<'a> FileReader<'a> {
    /// `options` has the options of each combination.
    pub(crate) fn new(options: &'a [Options]) -> Self {
        Self {
            readers: options.iter().map(Reader::new).collect(),
        }
    }

    pub(crate) fn read(&mut self, path: PathBuf) -> Result<File, Errors> {
        let mut programs = Vec::new();
        for reader in &mut self.readers {
            programs.push(reader.read_file(&path)?);
        }
        let path = Some(path);
        Ok(File { path, programs })
    }

    pub(crate) fn read_inline(&mut self, inline: &Inline) -> Result<File, Errors> {
        let mut programs = Vec::new();
        for reader in &mut self.readers {
            let program =
                reader.read_inline(&inline.file, inline.line, inline.column, &inline.text);
            programs.push(program?);
        }
        Ok(File {
            path: None,
            programs,
        })
    }
}

/// The options for each combination.
pub(crate) fn options(arguments: &Arguments, generics: &Generics, root: &Path) -> Vec<Options> {
    let common = common_options(arguments, root);
    let with_choices = |combination| {
        let mut options = common.clone();
        for generic in &generics.all {
            let c_type = generic.choice(combination).c_name();
            options = if generic.is_defined_by_files() {
                options.own_generic(&generic.c_name, c_type)
            } else {
                options.generic(&generic.c_name, c_type)
            };
        }
        for define in generics.defines(combination) {
            options = options.define(&define.head, &define.body);
        }
        options
    };
    (0..generics.combinations).map(with_choices).collect()
}

fn common_options(arguments: &Arguments, root: &Path) -> Options {
    let mut options = Options::new()
        .base_dir(root)
        .strict(arguments.strict)
        .guards(arguments.strict || arguments.guarded)
        .std(arguments.std.unwrap_or_default())
        .compiler_options(arguments.compiler_options.join(" "));
    for folder in &arguments.include {
        options = options.include(folder.absolute(root));
    }
    for path in &arguments.prelude {
        options = options.prelude(path.absolute(root));
    }
    for define in &arguments.defines {
        options = options.define(&define.head, &define.body);
    }
    for host_type in &arguments.host_types {
        options = options.host_type(&host_type.c_name);
    }
    for name in &arguments.functions {
        options = options.function(name.value());
    }
    options
}
