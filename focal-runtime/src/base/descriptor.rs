//! What the runtime knows of a program and its kernels.
//!
//! Each piece of text is borrowed if the macro wrote it, and owned if it was read at run time.

use std::borrow::Cow;

use focal_syntax::bounds::Rigor;
use focal_syntax::late::SuppliedFunctions;

pub(crate) type Text = Cow<'static, str>;

/// One `.cl` file, with one choice of its generic types.
#[derive(Clone, Debug, Default)]
pub(crate) struct ProgramDescriptor {
    /// Equal for two descriptors of one static program. A context builds that only once.
    pub(crate) identity: Option<usize>,
    /// The file's path as messages show it.
    pub(crate) file: Text,
    /// The generic types' definitions, the preludes, the file with its includes, and then the
    /// assertions that the device reads it as we did. It comes in pieces to be joined.
    pub(crate) source: Vec<Text>,
    /// Where each stretch of `source` came from, in ascending order.
    pub(crate) stretches: Vec<Stretch>,
    /// The C declarations of the `types` option.
    pub(crate) host_declarations: String,
    pub(crate) reading: Reading,
    /// Each function that it calls but doesn't define, with another bound file that does.
    pub(crate) defined_elsewhere: &'static [(&'static str, &'static str)],
}

/// A run of lines that came from one file. Lines count from 1.
#[derive(Clone, Debug)]
pub(crate) struct Stretch {
    /// Its first line in the program's source, as a driver that ignores `#line` counts it.
    pub(crate) start: usize,
    /// The path as messages show it. For an assertion it has the form ``<check of kernel `f`>``.
    pub(crate) file: Text,
    /// Its first line in that file.
    pub(crate) line: usize,
}

/// The options that a program was read with.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    /// Where the relative paths of the file, `include` and `prelude` started, if that is known.
    pub(crate) crate_folder: Option<Text>,
    /// Each define's name, with any parameter list, and its body.
    pub(crate) defines: Vec<(Text, Text)>,
    /// The version of OpenCL C, such as `CL1.2`.
    pub(crate) std: Text,
    /// The compiler options, without `-D`, `-I` and `-cl-std`.
    pub(crate) options: Text,
    pub(crate) include: Vec<Text>,
    pub(crate) prelude: Vec<Text>,
    /// Each generic type's name, and the OpenCL C type chosen for it.
    pub(crate) generics: Vec<(Text, Text)>,
    /// The names of the types that the host supplies.
    pub(crate) host_types: Vec<Text>,
    /// The declarations that run-time options put between the host's types and the source.
    pub(crate) front: String,
    /// The functions that they put after those declarations.
    pub(crate) functions: SuppliedFunctions,
}

/// One kernel of a program.
#[derive(Clone, Debug, Default)]
pub(crate) struct KernelDescriptor {
    pub(crate) name: Text,
    /// What profiles call it, if not `name`.
    pub(crate) given_name: Option<Text>,
    /// The file that it was bound from.
    pub(crate) file: Text,
    /// Its signature, with the type names that the source uses.
    pub(crate) written: Text,
    /// Its signature, with typedefs resolved.
    pub(crate) resolved: Text,
    /// Its parameters' types, down to each field's name, type and offset.
    pub(crate) layout: Text,
    pub(crate) params: Vec<ParamDescriptor>,
    /// Its inferred and declared bounds, as `focal_syntax::bounds` encodes them.
    pub(crate) bounds: Text,
    pub(crate) rigor: Rigor,
    pub(crate) guarding: Guarding,
}

impl KernelDescriptor {
    pub(crate) fn name_in_profiles(&self) -> &Text {
        self.given_name.as_ref().unwrap_or(&self.name)
    }
}

/// Whether a kernel gets guards, and what happens if it can't.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Guarding {
    #[default]
    None,
    /// `strict` or `FOCAL_CHECK` brings them. The kernel loads even if they don't build.
    Implied,
    /// The user has asked for them. A gap is a warning.
    Asked,
    /// Its launches are safe only because of them. A gap is an error.
    Whole,
}

/// One parameter of a kernel.
#[derive(Clone, Debug)]
pub(crate) struct ParamDescriptor {
    pub(crate) name: Text,
    pub(crate) kind: ParamKind,
    /// The size in bytes of the value, or of the element that a pointer points to. It is 0 for
    /// `void`, an image and a sampler.
    pub(crate) size: usize,
    /// Whether the kernel may write to the buffer or image.
    pub(crate) written: bool,
    pub(crate) restrict: bool,
}

/// What a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParamKind {
    /// A value.
    Value,
    /// A buffer, for a `global` pointer.
    Global,
    /// A buffer, for a `constant` pointer.
    Constant,
    /// Local memory.
    Local,
    /// An image.
    Image,
    /// A sampler.
    Sampler,
}

impl ParamKind {
    /// Whether the argument is a buffer or an image.
    pub(crate) fn is_device_memory(self) -> bool {
        matches!(self, Self::Global | Self::Constant | Self::Image)
    }
}
