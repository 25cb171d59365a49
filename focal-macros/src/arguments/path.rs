//! A path in the attribute, which may start with one of Cargo's variables.

use std::env::{self, VarError};
use std::path::{Path, PathBuf, is_separator};

use proc_macro2::Span;
use syn::LitStr;

pub(crate) struct GivenPath {
    pub(crate) written: String,
    pub(crate) span: Span,
    /// The variable that it starts with, once that is known.
    pub(crate) variable: Option<Variable>,
}

pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) value: String,
}

impl From<LitStr> for GivenPath {
    fn from(literal: LitStr) -> Self {
        Self::new(literal.value(), literal.span())
    }
}

impl GivenPath {
    pub(crate) fn new(written: String, span: Span) -> Self {
        Self {
            written,
            span,
            variable: None,
        }
    }

    /// Looks up a leading `$NAME`, unless `root` has a file or a folder of that very name.
    pub(super) fn look_up_variable(&mut self, root: &Path) -> Result<(), String> {
        let first = self.written.split(is_separator).next().unwrap_or_default();
        let Some(name) = first.strip_prefix('$').filter(|name| is_variable(name)) else {
            return Ok(());
        };
        if root.join(first).exists() {
            return Ok(());
        }
        let fault = match env::var(name) {
            Ok(value) if !value.is_empty() => {
                let name = name.to_owned();
                self.variable = Some(Variable { name, value });
                return Ok(());
            }
            Ok(_) => "is empty",
            Err(VarError::NotUnicode(_)) => "is not Unicode",
            Err(VarError::NotPresent) if name == "OUT_DIR" => {
                "is not set: Cargo sets it only for a crate that has a build script, `build.rs`"
            }
            Err(VarError::NotPresent) => {
                "is not set: a build script can set it, with `cargo::rustc-env`"
            }
        };
        Err(format!("the environment variable `{name}` {fault}"))
    }

    /// The path with the variable's value in it. It is absolute, or relative to `Cargo.toml`.
    fn expanded(&self) -> String {
        match &self.variable {
            Some(Variable { name, value }) => {
                let rest = &self.written["$".len() + name.len()..];
                format!("{value}{rest}")
            }
            None => self.written.clone(),
        }
    }

    /// The path for the program to hold. A variable doesn't bring the crate's folder into it.
    pub(crate) fn for_runtime(&self, root: &Path) -> String {
        let expanded = self.expanded();
        match Path::new(&expanded).strip_prefix(root) {
            Ok(relative) if self.variable.is_some() => relative.to_string_lossy().into_owned(),
            _ => expanded,
        }
    }

    pub(crate) fn absolute(&self, root: &Path) -> PathBuf {
        root.join(self.expanded())
    }
}

fn is_variable(name: &str) -> bool {
    name.starts_with(|first: char| first == '_' || first.is_ascii_alphabetic())
        && name
            .chars()
            .all(|letter| letter == '_' || letter.is_ascii_alphanumeric())
}
