//! The statics that generated code describes its programs, kernels and functions with.
//!
//! A crate may have hundreds of them, and rustc checks each expression in each one. So they hold
//! only references, and the entries of their lists are tuples. Loading a kernel turns them into
//! the descriptors of `base::descriptor`, where each field is explained.

use focal_syntax::bounds::Rigor;
use focal_syntax::late::SuppliedFunctions;

use super::descriptor::{
    Guarding, KernelDescriptor, ParamDescriptor, ParamKind, ProgramDescriptor, Reading, Stretch,
    Text,
};
use super::signature::Signature;
use super::types::cl_type::CType;

/// The absolute path at which an attribute's relative paths start, if the program may hold it.
pub type CrateFolder = Option<&'static str>;

/// A kernel, with the folder of its attribute.
pub type Placed = (&'static StaticKernel, CrateFolder);

/// Keeps `path` only with the feature `reload`. It runs in a constant, so the text is otherwise
/// never compiled into a program.
pub const fn crate_folder(path: &'static str) -> CrateFolder {
    if cfg!(feature = "reload") {
        Some(path)
    } else {
        None
    }
}

/// One `.cl` file, with one choice of its generic types. Its address identifies it.
#[derive(Debug)]
pub struct StaticProgram {
    /// The file's path as messages show it.
    pub file: &'static str,
    /// The text for the device. It comes in pieces, so that programs can share a header's text.
    pub source: &'static [&'static str],
    /// Where each stretch of `source` came from.
    pub lines: &'static [StaticStretch],
    /// What it was read with.
    pub options: &'static StaticOptions,
    /// The functions that it calls but doesn't define, and that another file of the attribute does
    /// define. Each entry is the function's name and that file's path, as messages show it.
    pub defined_elsewhere: &'static [(&'static str, &'static str)],
}

/// The options of an attribute, with one choice of its generic types.
#[derive(Debug)]
pub struct StaticOptions {
    /// The `define` option.
    pub defines: &'static [(&'static str, &'static str)],
    /// The `std` option.
    pub std: &'static str,
    /// The `options` option.
    pub compiler_options: &'static str,
    /// The `include` option.
    pub include: &'static [&'static str],
    /// The `prelude` option.
    pub prelude: &'static [&'static str],
    /// Each generic type's name, and the OpenCL C type chosen for it.
    pub generics: &'static [(&'static str, &'static str)],
    /// The names of the `types` option.
    pub host_types: &'static [&'static str],
    /// Writes the C declarations of the `types` option.
    pub host_declarations: fn() -> String,
}

/// A run of lines that came from one file: its first line in the program's source, the file, and
/// its first line in that file.
type StaticStretch = (usize, &'static str, usize);

/// One kernel of a program.
#[derive(Debug)]
pub struct StaticKernel {
    /// The program that defines it.
    pub program: &'static StaticProgram,
    /// Its name and parameters, as text.
    pub signature: Signature,
    /// Its parameters' types in full.
    pub layout: &'static str,
    /// Its parameters, in order.
    pub params: &'static [StaticParam],
    /// Its encoded bounds.
    pub bounds: &'static str,
    /// What the attribute's options ask of its launches.
    pub checks: Checks,
}

/// A plain function of a program, with one list of parameter types. Its address identifies it.
#[derive(Debug)]
pub struct StaticFunction {
    /// A program that defines it.
    pub program: &'static StaticProgram,
    /// Its name.
    pub name: &'static str,
    /// Its signature, with the type names that the source uses.
    pub written: &'static str,
    /// Its parameters' and result's types in full.
    pub layout: &'static str,
    /// The Rust type of each parameter.
    pub parameters: &'static [CType],
    /// The Rust type of its result.
    pub result: CType,
    /// The entries of the `types` option that it needs.
    pub host_types: &'static [(&'static str, CType)],
    /// What the attribute's options ask of a kernel that calls it.
    pub checks: Checks,
}

/// What the options `strict` and `guarded` mean for one kernel.
#[derive(Clone, Copy, Debug)]
pub enum Checks {
    /// Nothing.
    Plain,
    /// `strict` lets it be launched, because it has no pointers.
    StrictWithoutPointers,
    /// `strict` lets it be launched because of its bounds.
    Strict,
    /// It is guarded, but no safe launch relies on that.
    Guarded,
    /// `strict` lets it be launched because of its guards.
    StrictAndGuarded,
}

/// A kernel's parameter: its name, what it takes, the size of its value or element, whether the
/// kernel may write through it, and whether it is `restrict`.
type StaticParam = (&'static str, ParamKind, usize, bool, bool);

fn texts(list: &[&'static str]) -> Vec<Text> {
    list.iter().map(|&text| text.into()).collect()
}

fn text_pairs(list: &[(&'static str, &'static str)]) -> Vec<(Text, Text)> {
    list.iter()
        .map(|&(name, value)| (name.into(), value.into()))
        .collect()
}

fn stretch(&(start, file, line): &StaticStretch) -> Stretch {
    Stretch {
        start,
        file: file.into(),
        line,
    }
}

fn param(&(name, kind, size, written, restrict): &StaticParam) -> ParamDescriptor {
    ParamDescriptor {
        name: name.into(),
        kind,
        size,
        written,
        restrict,
    }
}

impl StaticProgram {
    pub(crate) fn descriptor(&'static self, folder: CrateFolder) -> ProgramDescriptor {
        let options = self.options;
        ProgramDescriptor {
            identity: Some(std::ptr::from_ref(self).addr()),
            file: self.file.into(),
            source: texts(self.source),
            stretches: self.lines.iter().map(stretch).collect(),
            host_declarations: (options.host_declarations)(),
            defined_elsewhere: self.defined_elsewhere,
            reading: Reading {
                crate_folder: folder.map(Text::from),
                defines: text_pairs(options.defines),
                std: options.std.into(),
                options: options.compiler_options.into(),
                include: texts(options.include),
                prelude: texts(options.prelude),
                generics: text_pairs(options.generics),
                host_types: texts(options.host_types),
                front: String::new(),
                functions: SuppliedFunctions::default(),
            },
        }
    }
}

impl Checks {
    pub(crate) fn rigor_and_guarding(self) -> (Rigor, Guarding) {
        match self {
            Self::Plain => (Rigor::Plain, Guarding::None),
            Self::StrictWithoutPointers => (Rigor::Guarded, Guarding::Implied),
            Self::Strict => (Rigor::Strict, Guarding::Implied),
            Self::Guarded => (Rigor::Guarded, Guarding::Asked),
            Self::StrictAndGuarded => (Rigor::Strict, Guarding::Whole),
        }
    }
}

impl StaticKernel {
    pub(crate) fn descriptor(&self) -> KernelDescriptor {
        let (rigor, guarding) = self.checks.rigor_and_guarding();
        KernelDescriptor {
            name: self.signature.name().into(),
            given_name: None,
            file: self.signature.file().into(),
            written: self.signature.written.into(),
            resolved: self.signature.resolved.into(),
            layout: self.layout.into(),
            params: self.params.iter().map(param).collect(),
            bounds: self.bounds.into(),
            rigor,
            guarding,
        }
    }
}
