//! What a kernel is loaded with at run time.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use focal_syntax::late;

use super::declared_type::DeclaredType;
use super::flags::{self, Flags};
use super::given_function::GivenFunction;
use super::literal;
use super::names::is_identifier;
use crate::base::descriptor::Text;
use crate::base::error::{Result, refuse};
use crate::base::function::ClFunction;
use crate::base::types::cl_type::ClType;

/// Defines and compiler options for a kernel's `with_options`, on top of those in the attribute.
///
/// `with_options` reads the embedded text again with these, so bounds and contracts hold for what
/// the device compiles. A define may change a pointer's vector width. One that makes any other
/// change to a signature or a struct's layout is refused at load.
///
/// ```
/// let options = focal_runtime::BuildOptions::new().define("TILE", 32).option("-cl-mad-enable");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct BuildOptions {
    pub(super) defines: Vec<(String, String)>,
    pub(super) flags: String,
    pub(super) source: Option<Source>,
    pub(super) checks: Option<Checks>,
    pub(super) types: Vec<DeclaredType>,
    pub(super) functions: Vec<GivenFunction>,
    pub(super) name: Option<Text>,
    is_kept: bool,
}

/// A choice of checks that replaces the attribute's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Checks {
    Guarded,
    Unchecked,
}

/// Source that is given at run time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    Text(String),
    File(PathBuf),
}

impl Source {
    /// What the reader takes. Text that came from no file is read as if it stood at `place`.
    pub(super) fn text_at<'a>(&'a self, place: &'a Path) -> late::Text<'a> {
        match self {
            Self::Text(text) => late::Text::Given(place, text),
            Self::File(path) => late::Text::File(path),
        }
    }

    pub(super) fn is_missing_file(&self) -> bool {
        matches!(self, Self::File(path) if !path.is_file())
    }
}

impl BuildOptions {
    /// No further options.
    pub fn new() -> Self {
        Self::default()
    }

    /// As `#define name value` in front of the source. It replaces an earlier define of that name,
    /// here or in the attribute.
    ///
    /// An `f32` or `f64` becomes a `float` or `double` of exactly that value. Any other value is
    /// written with `{}`.
    pub fn define(mut self, name: impl Into<String>, value: impl Display) -> Self {
        let name: String = name.into();
        self.defines
            .retain(|(old, _)| macro_name(old) != macro_name(&name));
        self.defines.push((name, literal::c_text(value)));
        self
    }

    /// Declares the Rust type `T` as `name` in front of the source. It replaces an earlier type of
    /// that name.
    ///
    /// A bound kernel that takes `void` pointers can thus work on any element type.
    pub fn declare_type<T: ClType>(mut self, name: impl Into<String>) -> Self {
        let name: String = name.into();
        self.types.retain(|old| old.name != name);
        self.types.push(DeclaredType::of::<T>(name));
        self
    }

    /// Makes a function that an attribute has bound callable as `name` in the source. It replaces
    /// an earlier function of that name.
    ///
    /// It takes and returns values, whose types are those that [`declare_type`](Self::declare_type)
    /// gives for its Rust types. The macros and names of its file and of the source don't meet.
    ///
    /// ```
    /// use focal_runtime::{Buffer, BuildOptions, Context, Program, args, cl_kernels};
    ///
    /// #[cl_kernels(source = "int square(int x) { return x * x; }", functions = ["square"])]
    /// mod kernels {}
    ///
    /// # fn main() -> focal_runtime::Result<()> {
    /// let ctx = Context::new()?;
    /// let q = ctx.queue();
    /// let text = "kernel void update(global int* x) { *x = change(*x); }";
    /// let options = BuildOptions::new().function("change", kernels::Square);
    /// let update = Program::from_source(&ctx, text, &options)?.kernel("update")?;
    ///
    /// let x = Buffer::from_slice(&q, &[3])?;
    /// update.launch(&q, 1, &args![&x])?;
    /// assert_eq!(x.to_vec(&q)?, [9]);
    /// # Ok(())
    /// # }
    /// ```
    pub fn function<P, F: ClFunction<P>>(mut self, name: impl Into<String>, _function: F) -> Self {
        let name: String = name.into();
        self.functions.retain(|old| old.name != name);
        self.functions.push(GivenFunction {
            name,
            description: F::DESCRIPTION,
        });
        self
    }

    /// Gives the kernel a name for profiles and traces. Kernels that differ only in this share a
    /// build.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self {
            name: Some(name.into().into()),
            ..self
        }
    }

    /// Makes the context keep the kernel for as long as it lives. `with_options` then gives that
    /// same kernel for equal options, with no call to the driver, and doesn't read a
    /// [`source_file`](Self::source_file) again.
    ///
    /// This suits a library function that has nowhere to store its kernel. It has no effect on a
    /// [`Program`](crate::Program).
    pub fn kept(self) -> Self {
        Self {
            is_kept: true,
            ..self
        }
    }

    pub(crate) fn is_kept(&self) -> bool {
        self.is_kept
    }

    /// Options for the device's compiler, such as `-cl-fast-relaxed-math`. A `-D` is the same as
    /// [`define`](Self::define).
    pub fn option(mut self, flags: impl AsRef<str>) -> Self {
        let mut words = flags::words(flags.as_ref()).into_iter();
        while let Some(word) = words.next() {
            let define = if word == "-D" {
                words.next()
            } else {
                word.strip_prefix("-D")
            };
            match define {
                None => self.add_flag(word),
                // A quoted value may hold blanks, so it is left for the driver to read.
                Some(define) if define.contains(['"', '\'']) => {
                    self.flags += &format!(" -D{define}")
                }
                Some(define) => {
                    let (name, value) = define.split_once('=').unwrap_or((define, "1"));
                    self = self.define(name, value);
                }
            }
        }
        self
    }

    /// Loads the kernel from `text` instead of its embedded source. It is read as if it stood where
    /// the bound file did, with the attribute's options, and is refused if the kernel's signature
    /// differs.
    ///
    /// With the feature `reload`, includes and preludes are found where the crate was built.
    /// Without it, their paths start at the crate that Cargo runs, or else at the current folder.
    pub fn source(self, text: impl Into<String>) -> Self {
        Self {
            source: Some(Source::Text(text.into())),
            ..self
        }
    }

    /// As [`source`](Self::source), from a file that is read at each load: edit it and load again.
    pub fn source_file(self, path: impl Into<PathBuf>) -> Self {
        Self {
            source: Some(Source::File(path.into())),
            ..self
        }
    }

    /// Makes the device test each access that can't be proved before a launch.
    ///
    /// A stray write is dropped, and a stray read gives zero. The first call that waits for the
    /// launch, or for what it wrote, returns [`OutOfBounds`](crate::ErrorKind::OutOfBounds). If a
    /// kernel can't be wholly guarded, its build log says why.
    ///
    /// ```
    /// use focal_runtime::{Buffer, BuildOptions, Context, Program, args};
    ///
    /// let ctx = Context::new()?;
    /// let q = ctx.queue();
    /// let text = "kernel void mark(global const int* at, global int* out) { out[*at] = 1; }";
    /// let mark = Program::from_source(&ctx, text, &BuildOptions::new().guarded())?.kernel("mark")?;
    ///
    /// let out = Buffer::<i32>::zeroed(&q, 4)?;
    /// mark.launch(&q, 1, &args![&Buffer::from_slice(&q, &[70])?, &out])?;
    /// let error = out.to_vec(&q).unwrap_err();
    /// assert!(error.to_string().contains("index 70 of 4 elements"));
    /// assert_eq!(out.to_vec(&q)?, [0; 4]);
    /// # Ok::<(), focal_runtime::Error>(())
    /// ```
    pub fn guarded(self) -> Self {
        Self {
            checks: Some(Checks::Guarded),
            ..self
        }
    }

    /// Turns off a kernel's bounds, contracts, guards and check of `restrict`, whatever the
    /// attribute and `FOCAL_CHECK` say. The later of this and [`guarded`](Self::guarded) counts.
    ///
    /// # Safety
    /// In every launch, each kernel that is loaded with these options must stay within its memory,
    /// and keep the promise of each `restrict`.
    #[allow(unsafe_code)]
    pub unsafe fn unchecked(self) -> Self {
        Self {
            checks: Some(Checks::Unchecked),
            ..self
        }
    }

    /// These options without those that leave the plain build as it is.
    pub(super) fn for_compiler(&self) -> Self {
        Self {
            checks: None,
            name: None,
            is_kept: false,
            ..self.clone()
        }
    }

    /// These options, for a text that is already preprocessed. Its warnings are about our own code.
    pub(super) fn for_rewritten_text(&self) -> Self {
        Self {
            flags: Flags::read(&self.flags).without_includes + " -w",
            ..Self::new()
        }
    }

    /// Drivers differ in which of two `-cl-std` they follow, so only the later one is kept.
    fn add_flag(&mut self, flag: &str) {
        let is_std = |word: &str| word.starts_with("-cl-std");
        if is_std(flag) {
            let others = flags::words(&self.flags)
                .into_iter()
                .filter(|word| !is_std(word));
            self.flags = others.flat_map(|word| [" ", word]).collect();
        }
        self.flags.extend([" ", flag]);
    }

    pub(super) fn is_empty(&self) -> bool {
        *self == Self::new()
    }

    /// The names of the defines, without any parameter lists.
    pub(super) fn define_names(&self) -> impl Iterator<Item = &str> {
        self.defines.iter().map(|(name, _)| macro_name(name))
    }

    /// Whether a flag could change what the source means. The standard `-cl-…` and warning options
    /// don't.
    fn has_unknown_flags(&self) -> bool {
        let harmless = |flag: &str| {
            (flag.starts_with("-cl-") && !flag.starts_with("-cl-std"))
                || flag == "-w"
                || (flag.starts_with("-W") && !flag.starts_with("-Wp,"))
        };
        !self.flags.split_whitespace().all(harmless)
    }

    /// These options, for text in which the includes are embedded.
    pub(super) fn without_includes(&self) -> Self {
        Self {
            flags: Flags::read(&self.flags).without_includes,
            ..self.clone()
        }
    }

    /// Whether the device may compile something other than what the macro read.
    pub(super) fn changes_source(&self) -> bool {
        let adds_text =
            !self.defines.is_empty() || !self.types.is_empty() || !self.functions.is_empty();
        adds_text || self.source.is_some() || self.has_unknown_flags()
    }

    /// Refuses a define that would not stay on its own line. Also refuses a flag without its value,
    /// on which PoCL crashes.
    pub(super) fn check(&self) -> Result<()> {
        if let Some(flag @ ("-I" | "-D")) = self.flags.split_whitespace().next_back() {
            refuse!(
                InvalidInput,
                "the compiler option `{flag}` has nothing after it"
            );
        }
        for DeclaredType { name, .. } in &self.types {
            if !is_identifier(name) {
                refuse!(InvalidInput, "{name:?} is not the name of a type");
            }
        }
        for GivenFunction { name, .. } in &self.functions {
            if !is_identifier(name) {
                refuse!(InvalidInput, "{name:?} is not the name of a function");
            }
        }
        for (name, value) in &self.defines {
            if !is_macro_head(name) {
                refuse!(InvalidInput, "{name:?} is not the name of a macro");
            }
            if !is_whole_line(value) {
                refuse!(
                    InvalidInput,
                    "the value of the define `{name}` must be one whole line, but is {value:?}"
                );
            }
        }
        Ok(())
    }
}

/// Whether `head` is an identifier, with or without a parameter list.
fn is_macro_head(head: &str) -> bool {
    let name = macro_name(head);
    let is_closed = name == head || head.ends_with(')');
    is_identifier(name) && is_closed && !head.contains(char::is_control)
}

fn is_whole_line(value: &str) -> bool {
    let breaks_line = value.contains(['\n', '\r', '\0']);
    let joins_next_line = value.trim_end().ends_with('\\');
    let opens_comment = value
        .rsplit_once("/*")
        .is_some_and(|(_, after)| !after.contains("*/"));
    !breaks_line && !joins_next_line && !opens_comment
}

/// The name without any parameter list.
pub(super) fn macro_name(name: &str) -> &str {
    name.split_once('(').map_or(name, |(name, _)| name)
}
