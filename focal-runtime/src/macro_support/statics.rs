//! The statics that generated code describes its programs and kernels with.
//!
//! They hold only references, so that rustc checks them quickly. Loading a kernel turns them into
//! the descriptors of `base::descriptor`, where each field is explained.

use crate::base::descriptor::{
    KernelDescriptor, ParamDescriptor, ParamKind, ProgramDescriptor, Reading, Stretch, Text,
};
use crate::base::signature::Signature;

/// One `.cl` file, with one choice of its generic types. Its address identifies it.
#[derive(Debug)]
pub struct StaticProgram {
    /// The file's path as messages show it.
    pub file: &'static str,
    /// The text for the device. It comes in pieces, so that programs can share a header's text.
    pub source: &'static [&'static str],
    /// Where each stretch of `source` came from.
    pub lines: &'static [StaticStretch],
    /// The `define` option.
    pub defines: &'static [(&'static str, &'static str)],
    /// The `std` option.
    pub std: &'static str,
    /// The `options` option.
    pub options: &'static str,
    /// Writes the C declarations of the `types` option.
    pub host_types: fn() -> String,
    /// What it takes to read the file again.
    pub reading: StaticReading,
}

/// The options that the macro read a file with, beyond those that the device needs.
#[derive(Debug)]
pub struct StaticReading {
    /// The file's absolute path at build time.
    pub path: &'static str,
    /// The absolute paths of the `include` option.
    pub include: &'static [&'static str],
    /// The absolute paths of the `prelude` option.
    pub prelude: &'static [&'static str],
    /// Each generic type's name, and the OpenCL C type chosen for it.
    pub generics: &'static [(&'static str, &'static str)],
    /// The names of the `types` option.
    pub host_types: &'static [&'static str],
}

/// A run of lines that came from one file.
#[derive(Debug)]
pub struct StaticStretch {
    /// Its first line in the program's source.
    pub start: usize,
    /// The file.
    pub file: &'static str,
    /// Its first line in that file.
    pub line: usize,
}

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
    /// Whether `launch` is safe only because of `bounds`.
    pub strict: bool,
}

/// One parameter of a kernel.
#[derive(Debug)]
pub struct StaticParam {
    /// Its name in OpenCL C.
    pub name: &'static str,
    /// What it takes.
    pub kind: ParamKind,
    /// The size of its value or element.
    pub size: usize,
    /// Whether the kernel may write through it.
    pub written: bool,
    /// Whether it is a `restrict` pointer.
    pub restrict: bool,
}

fn texts(list: &[&'static str]) -> Vec<Text> {
    list.iter().map(|&text| text.into()).collect()
}

fn text_pairs(list: &[(&'static str, &'static str)]) -> Vec<(Text, Text)> {
    list.iter()
        .map(|&(name, value)| (name.into(), value.into()))
        .collect()
}

impl StaticProgram {
    pub(super) fn descriptor(&'static self) -> ProgramDescriptor {
        let stretches = self.lines.iter().map(|stretch| Stretch {
            start: stretch.start,
            file: stretch.file.into(),
            line: stretch.line,
        });
        ProgramDescriptor {
            identity: Some(std::ptr::from_ref(self).addr()),
            file: self.file.into(),
            source: texts(self.source),
            stretches: stretches.collect(),
            host_declarations: (self.host_types)(),
            reading: Reading {
                path: self.reading.path.into(),
                defines: text_pairs(self.defines),
                std: self.std.into(),
                options: self.options.into(),
                include: texts(self.reading.include),
                prelude: texts(self.reading.prelude),
                generics: text_pairs(self.reading.generics),
                host_types: texts(self.reading.host_types),
            },
        }
    }
}

impl StaticKernel {
    pub(super) fn descriptor(&self) -> KernelDescriptor {
        let params = self.params.iter().map(|param| ParamDescriptor {
            name: param.name.into(),
            kind: param.kind,
            size: param.size,
            written: param.written,
            restrict: param.restrict,
        });
        KernelDescriptor {
            name: self.signature.name().into(),
            file: self.signature.file().into(),
            written: self.signature.written.into(),
            resolved: self.signature.resolved.into(),
            layout: self.layout.into(),
            params: params.collect(),
            bounds: self.bounds.into(),
            strict: self.strict,
        }
    }
}
