//! What a C compiler's command line would say about how to read a file.

use std::collections::HashMap;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

/// A version of OpenCL C, as `-cl-std` names it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Std {
    /// `CL1.0`
    Cl10,
    /// `CL1.1`
    Cl11,
    /// `CL1.2`
    #[default]
    Cl12,
    /// `CL2.0`
    Cl20,
    /// `CL3.0`
    Cl30,
}

impl Std {
    /// The value of `__OPENCL_C_VERSION__`.
    pub(crate) fn number(self) -> u32 {
        match self {
            Self::Cl10 => 100,
            Self::Cl11 => 110,
            Self::Cl12 => 120,
            Self::Cl20 => 200,
            Self::Cl30 => 300,
        }
    }
}

impl fmt::Display for Std {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CL{}.{}", self.number() / 100, self.number() / 10 % 10)
    }
}

impl FromStr for Std {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        [Self::Cl10, Self::Cl11, Self::Cl12, Self::Cl20, Self::Cl30]
            .into_iter()
            .find(|std| std.to_string().eq_ignore_ascii_case(text))
            .ok_or_else(|| {
                format!(
                    "`{text}` is no version of OpenCL C: use CL1.0, CL1.1, CL1.2, CL2.0 or CL3.0"
                )
            })
    }
}

/// Whether each condition for `#if` holds on some devices. It is `None` if they disagree, or if they
/// couldn't say.
pub type Answers = HashMap<String, Option<bool>>;

/// How to read a file. Relative paths start at the current folder.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) include: Vec<PathBuf>,
    pub(crate) defines: Vec<(String, String)>,
    pub(crate) std: Std,
    pub(crate) preludes: Vec<PathBuf>,
    pub(crate) generics: Vec<(String, String)>,
    pub(crate) own_generics: Vec<(String, String)>,
    pub(crate) host_types: Vec<String>,
    pub(crate) base_dir: Option<PathBuf>,
    pub(crate) compiler_options: String,
    /// Set if the devices are known, and no further define will come.
    pub(crate) answers: Option<Answers>,
    /// The macros that are defined, but whose bodies only the driver knows.
    pub(crate) opaque_defines: Vec<String>,
    pub(crate) strict: bool,
    pub(crate) guards: bool,
    /// The declarations of the host types, which are then no longer of unknown layout.
    pub(crate) host_declarations: Option<String>,
    /// Text that the runtime puts before the device source.
    pub(crate) front: String,
    /// The functions that the runtime puts after `front`.
    pub(crate) supplied_functions: SuppliedFunctions,
    /// The names of the plain functions to bind.
    pub(crate) functions: Vec<String>,
    /// Set if the source for the device is to hold only the one function in `functions`.
    pub(crate) extraction: Option<Extraction>,
}

/// Functions that were extracted from other files.
#[derive(Clone, Debug, Default)]
pub struct SuppliedFunctions {
    /// Their text.
    pub text: String,
    /// For each run of lines: its first line in `text`, its file, and its first line there.
    pub origins: Vec<(u32, String, u32)>,
}

/// How to write a function out, so that it can stand in front of any other text.
#[derive(Clone, Debug)]
pub struct Extraction {
    /// What the names at file scope and the tags get in front. The host's types get it too, and the
    /// caller declares them.
    pub prefix: String,
    /// The name of the function that calls it with the caller's types.
    pub wrapper: String,
    /// The caller's name for each parameter's type.
    pub parameter_types: Vec<String>,
    /// The caller's name for the result's type.
    pub result_type: String,
}

impl Options {
    /// OpenCL C 1.2, with no folders, macros or types.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a folder to search for includes, as `-I` does.
    pub fn include(mut self, dir: impl Into<PathBuf>) -> Self {
        self.include.push(dir.into());
        self
    }

    /// Defines a macro. `name` may have a parameter list. It is not in the device source: the
    /// runtime passes it to the compiler.
    pub fn define(mut self, name: impl Into<String>, body: impl Into<String>) -> Self {
        self.defines.push((name.into(), body.into()));
        self
    }

    /// Sets the language version.
    pub fn std(mut self, std: Std) -> Self {
        self.std = std;
        self
    }

    /// Puts a file in front of the one that is read.
    pub fn prelude(mut self, path: impl Into<PathBuf>) -> Self {
        self.preludes.push(path.into());
        self
    }

    /// Makes `name` stand for a built-in type, such as `float` or `uint4`. The device source
    /// declares it.
    pub fn generic(mut self, name: impl Into<String>, c_type: impl Into<String>) -> Self {
        self.generics.push((name.into(), c_type.into()));
        self
    }

    /// Requires the file itself to define `name` as a built-in type, such as `float`. Give the
    /// defines that make it do so with [`define`](Self::define).
    pub fn own_generic(mut self, name: impl Into<String>, c_type: impl Into<String>) -> Self {
        self.own_generics.push((name.into(), c_type.into()));
        self
    }

    /// Makes `name` a type of unknown layout, whose `typedef` the runtime puts before the device
    /// source.
    pub fn host_type(mut self, name: impl Into<String>) -> Self {
        self.host_types.push(name.into());
        self
    }

    /// Shows a path relative to `dir` if it lies inside it, or starts with it.
    pub fn base_dir(mut self, dir: impl Into<PathBuf>) -> Self {
        self.base_dir = Some(dir.into());
        self
    }

    /// Gives the device compiler's other options, without any `-D`, `-I` and `-cl-std`. Some of
    /// them define a macro, as `-cl-fast-relaxed-math` does.
    pub fn compiler_options(mut self, options: impl Into<String>) -> Self {
        self.compiler_options = options.into();
        self
    }

    /// Also finds out which pointers the attribute's `strict` option takes to be bound.
    #[doc(hidden)]
    pub fn strict(mut self, strict: bool) -> Self {
        self.strict = strict;
        self
    }

    /// Also works out each kernel's guards.
    #[doc(hidden)]
    pub fn guards(mut self, guards: bool) -> Self {
        self.guards = guards;
        self
    }

    /// Gives the C text that declares the host types.
    #[doc(hidden)]
    pub fn host_declarations(mut self, text: impl Into<String>) -> Self {
        self.host_declarations = Some(text.into());
        self
    }

    /// Gives text that the runtime puts between the host types and the device source.
    #[doc(hidden)]
    pub fn front(mut self, text: impl Into<String>) -> Self {
        self.front = text.into();
        self
    }

    /// Gives the extracted functions that the runtime puts after [`front`](Self::front).
    #[doc(hidden)]
    pub fn supplied_functions(mut self, functions: SuppliedFunctions) -> Self {
        self.supplied_functions = functions;
        self
    }

    /// Also looks for the plain function `name`.
    #[doc(hidden)]
    pub fn function(mut self, name: impl Into<String>) -> Self {
        self.functions.push(name.into());
        self
    }

    /// Reads only the plain function `name`, and makes that the source for the device.
    #[doc(hidden)]
    pub fn extract(mut self, name: impl Into<String>, extraction: Extraction) -> Self {
        self.functions = vec![name.into()];
        self.extraction = Some(extraction);
        self
    }

    /// Whether a device will compile the tokens that we read, in place of the user's text.
    pub(crate) fn rewrites(&self) -> bool {
        (self.guards || self.extraction.is_some()) && self.answers.is_some()
    }
}

/// Splits the argument of a `-D` into the macro's name, with any parameter list, and its body.
pub fn split_define(define: &str) -> (&str, &str) {
    let (name, body) = define.split_once('=').unwrap_or((define, "1"));
    (name.trim(), body)
}
