//! What a kernel is loaded with at run time.

use std::fmt::Display;

use crate::Result;
use crate::error::refuse;

/// Defines and compiler options for a kernel's `with_options`, on top of those in the attribute.
///
/// A define that changes a kernel's signature or a struct's layout is refused at load. Any define voids what the
/// macro learnt from the kernel's body: its inferred bounds, and that an awkward work size may be split. Most
/// `@requires` contracts still hold.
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
}

/// Source that replaces the embedded one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(feature = "reload"), expect(dead_code))]
pub(super) enum Source {
    Text(String),
    File(std::path::PathBuf),
}

impl BuildOptions {
    /// No further options.
    pub fn new() -> Self {
        Self::default()
    }

    /// As `#define name value` in front of the source. It replaces an earlier define of that name, here or in
    /// the attribute. The value is written with `{}`, which prints `2.0` as `2`: give floats as text, like `"2.0f"`.
    pub fn define(mut self, name: impl Into<String>, value: impl Display) -> Self {
        let name: String = name.into();
        self.defines
            .retain(|(old, _)| macro_name(old) != macro_name(&name));
        self.defines.push((name, value.to_string()));
        self
    }

    /// Options for the device's compiler, such as `-cl-fast-relaxed-math`. A `-D` is the same as [`define`](Self::define).
    pub fn option(mut self, flags: impl AsRef<str>) -> Self {
        let mut words = flags.as_ref().split_whitespace();
        while let Some(word) = words.next() {
            let define = if word == "-D" {
                words.next()
            } else {
                word.strip_prefix("-D")
            };
            // A quoted value may hold blanks, and is left for the driver to read.
            match define.filter(|define| !define.contains(['"', '\''])) {
                Some(define) => {
                    let (name, value) = define.split_once('=').unwrap_or((define, "1"));
                    self = self.define(name, value);
                }
                None => {
                    self.flags +=
                        &define.map_or_else(|| format!(" {word}"), |define| format!(" -D{define}"))
                }
            }
        }
        self
    }

    /// Loads the kernel from `text` instead of its embedded source. It is read as if it stood where the bound
    /// file did, with the attribute's options, and is refused if the kernel's signature differs.
    #[cfg(feature = "reload")]
    pub fn source(self, text: impl Into<String>) -> Self {
        Self {
            source: Some(Source::Text(text.into())),
            ..self
        }
    }

    /// As [`source`](Self::source), from a file that is read at each load: edit it and load again.
    #[cfg(feature = "reload")]
    pub fn source_file(self, path: impl Into<std::path::PathBuf>) -> Self {
        Self {
            source: Some(Source::File(path.into())),
            ..self
        }
    }

    /// Whether a flag could change what the source means. The standard `-cl-…` and warning options don't.
    pub(super) fn has_unknown_flags(&self) -> bool {
        let harmless = |flag: &str| {
            (flag.starts_with("-cl-") && !flag.starts_with("-cl-std"))
                || flag == "-w"
                || flag.starts_with("-W")
        };
        !self.flags.split_whitespace().all(harmless)
    }

    /// Whether the device may compile something other than what the macro read.
    pub(crate) fn changes_source(&self) -> bool {
        !self.defines.is_empty() || self.source.is_some() || self.has_unknown_flags()
    }

    /// Refuses a define that would not stay on its own line, and a flag without its value, on which PoCL crashes.
    pub(super) fn check(&self) -> Result<()> {
        if let Some(flag @ ("-I" | "-D")) = self.flags.split_whitespace().next_back() {
            refuse!(
                InvalidInput,
                "the compiler option `{flag}` has nothing after it"
            );
        }
        for (name, value) in &self.defines {
            let plain = macro_name(name);
            let is_name = plain.chars().all(|c| c.is_alphanumeric() || c == '_')
                && plain.starts_with(|c: char| !c.is_numeric());
            if !is_name
                || (plain != name && !name.ends_with(')'))
                || name.contains(char::is_control)
            {
                refuse!(InvalidInput, "{name:?} is not the name of a macro");
            }
            let open_comment = value
                .rfind("/*")
                .is_some_and(|start| !value[start + 2..].contains("*/"));
            if value.contains(['\n', '\r', '\0'])
                || value.trim_end().ends_with('\\')
                || open_comment
            {
                refuse!(
                    InvalidInput,
                    "the value of the define `{name}` must be one whole line, but is {value:?}"
                );
            }
        }
        Ok(())
    }
}

/// The name without any parameter list.
pub(super) fn macro_name(name: &str) -> &str {
    name.split_once('(').map_or(name, |(name, _)| name)
}
