//! The constant descriptions of programs and kernels that generated code hands to the runtime.

use std::fmt;

/// A kernel's name and parameters.
///
/// `{}` prints it with the type names that the source uses. `{:#}` prints it with typedefs resolved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    name: &'static str,
    file: &'static str,
    written: &'static str,
    resolved: &'static str,
}

impl Signature {
    /// The kernel's name in OpenCL C.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The `.cl` file that the kernel was bound from, as the attribute's pattern matched it.
    pub const fn file(&self) -> &'static str {
        self.file
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if f.alternate() {
            self.resolved
        } else {
            self.written
        })
    }
}

/// Makes a [`Signature`], whose fields are private.
pub const fn signature(
    name: &'static str,
    file: &'static str,
    written: &'static str,
    resolved: &'static str,
) -> Signature {
    Signature {
        name,
        file,
        written,
        resolved,
    }
}

/// One `.cl` file, with one choice of its generic types. Always a `static`: its address identifies it.
#[derive(Debug)]
pub struct ProgramSpec {
    /// The file's path as messages show it.
    pub file: &'static str,
    /// The generic types' definitions, the preludes, the file with its includes embedded, then the checks.
    /// It comes in pieces to be joined, so that programs can share the text of a header.
    pub source: &'static [&'static str],
    /// Where each stretch of `source` came from, in ascending order.
    pub lines: &'static [LineSpan<'static>],
    /// The `define` option, as names (with any parameter list) and bodies. The runtime puts them first.
    pub defines: &'static [(&'static str, &'static str)],
    /// The `std` option, such as `CL1.2`.
    pub std: &'static str,
    /// The `options` option, less any `-D`, `-I` and `-cl-std`.
    pub options: &'static str,
    /// Writes the C declarations of the `types` option, which go between `defines` and `source`.
    pub host_types: fn() -> String,
    /// What reading another version of the file at run time takes.
    pub reading: ReadingSpec,
}

/// The options that the macro read a file with, beyond those that the device needs.
#[derive(Debug)]
pub struct ReadingSpec {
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

/// From line `start` of the embedded source on, the text is that of `file` from `line` on. Both count from 1.
///
/// The appended checks have a `file` of the form ``<check of kernel `saxpy`>`` or ``<check of struct `Body`>``.
#[derive(Clone, Copy, Debug)]
pub struct LineSpan<'a> {
    /// The first line of the stretch, as a driver that ignores `#line` counts it.
    pub start: u32,
    /// The path as messages show it, which is also the one in the stretch's `#line`.
    pub file: &'a str,
    /// The line of `file` at `start`.
    pub line: u32,
}

/// One kernel of a program. Always a `static`.
#[derive(Debug)]
pub struct KernelSpec {
    /// The program that defines it.
    pub program: &'static ProgramSpec,
    /// Its name and parameters, as text.
    pub signature: Signature,
    /// Its parameters' types down to each field's name, type and offset: equal only if a launch fits both.
    pub layout: &'static str,
    /// Its parameters, in order.
    pub params: &'static [ParamSpec],
    /// What was learnt from its body and its comment, as `focal-syntax` encodes it.
    pub facts: &'static str,
    /// Whether `launch` is safe only because of `facts`, so that a launch they can't decide must be refused.
    pub strict: bool,
}

/// One parameter of a kernel.
#[derive(Debug)]
pub struct ParamSpec {
    /// Its name in OpenCL C.
    pub name: &'static str,
    /// Whether the kernel may write through it: a `global` pointer without `const`, or a writable image.
    pub written: bool,
    /// Whether it is a `restrict` pointer.
    pub restrict: bool,
    /// Whether it points into the `constant` address space.
    pub constant: bool,
}
