//! Holds the arguments' values, and checks each one as it is added.

use std::collections::BTreeSet;
use std::path::Path;

use focal_syntax::Std;
use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::{Ident, LitStr};

use super::define::Define;
use super::derives::Derive;
use super::generic::{GenericOption, WrittenChoice};
use super::path::GivenPath;
use crate::problems::Problems;

/// There is a limit because every file is read once for each combination of the generic types.
const MAX_COMBINATIONS: usize = 256;

/// What the attribute says. An option that holds a list may be repeated, and the lists add up.
#[derive(Default)]
pub(crate) struct Arguments {
    pub(crate) patterns: Vec<GivenPath>,
    /// OpenCL C that is written in the attribute.
    pub(crate) source: Option<LitStr>,
    pub(crate) exclude: Vec<GivenPath>,
    pub(crate) prelude: Vec<GivenPath>,
    pub(crate) include: Vec<GivenPath>,
    pub(crate) defines: Vec<Define>,
    pub(crate) std: Option<Std>,
    /// The words of `options`, without any `-D`, `-I` and `-cl-std`.
    pub(crate) compiler_options: Vec<String>,
    pub(crate) generics: Vec<GenericOption>,
    pub(crate) host_types: Vec<HostType>,
    /// The names of the plain functions to bind.
    pub(crate) functions: Vec<LitStr>,
    /// The entries of `derive`, without the traits that every type has.
    pub(crate) derives: Vec<Derive>,
    pub(crate) runtime: Option<syn::Path>,
    pub(crate) strict: bool,
    pub(crate) guarded: bool,
}

/// One entry of the `types` option.
pub(crate) struct HostType {
    pub(crate) c_name: String,
    pub(crate) rust: syn::Type,
}

impl Arguments {
    /// Looks up the variables that paths start with. A path whose variable has no value is dropped.
    pub(crate) fn look_up_variables(&mut self, root: &Path, problems: &mut Problems) {
        let lists = [
            &mut self.patterns,
            &mut self.exclude,
            &mut self.prelude,
            &mut self.include,
        ];
        for paths in lists {
            paths.retain_mut(|path| {
                let outcome = path.look_up_variable(root);
                outcome
                    .map_err(|message| problems.add(path.span, message))
                    .is_ok()
            });
        }
    }

    /// The names of the variables that paths start with.
    pub(crate) fn variables(&self) -> BTreeSet<&str> {
        let lists = [&self.patterns, &self.exclude, &self.prelude, &self.include];
        let paths = lists.into_iter().flatten();
        let variables = paths.filter_map(|path| path.variable.as_ref());
        variables.map(|variable| variable.name.as_str()).collect()
    }

    pub(super) fn set_source(&mut self, text: LitStr, problems: &mut Problems) {
        if self.source.is_some() {
            let message = "`source` is given twice: join the texts, or bind each in its own module";
            problems.add(text.span(), message);
        }
        self.source = Some(text);
    }

    pub(super) fn add_function(&mut self, literal: LitStr, problems: &mut Problems) {
        let name = literal.value();
        if self.functions.iter().any(|other| other.value() == name) {
            let message = format!("the function `{}` is listed twice", name.escape_debug());
            return problems.add(literal.span(), message);
        }
        self.functions.push(literal);
    }

    pub(super) fn add_derive(&mut self, derive: Derive) {
        match self.derives.iter_mut().find(|other| derive.repeats(other)) {
            Some(earlier) => earlier.also_when(derive.condition),
            None => self.derives.push(derive),
        }
    }

    pub(super) fn add_define(&mut self, text: &str, span: Span, problems: &mut Problems) {
        self.defines.extend(Define::parse(text, span, problems));
    }

    /// Refuses a macro that selects a generic type's choice, if something else defines it too.
    pub(super) fn check_defines(&self, problems: &mut Problems) {
        let mut earlier: Vec<&Define> = self.defines.iter().collect();
        for generic in &self.generics {
            for define in generic.all_defines() {
                let name = define.name();
                if earlier.iter().any(|other| other.name() == name) {
                    let message = format!(
                        "`{name}` selects the type `{}`, so no other option may define it",
                        generic.c_name
                    );
                    problems.add(define.span, message);
                }
            }
            earlier.extend(generic.all_defines());
        }
    }

    pub(super) fn set_std(&mut self, text: &str, span: Span, problems: &mut Problems) {
        let new = match text.parse::<Std>() {
            Ok(new) => new,
            Err(message) => return problems.add(span, message),
        };
        match self.std {
            Some(old) if old != new => {
                problems.add(
                    span,
                    format!("the version of OpenCL C is given as both {old} and {new}"),
                );
            }
            _ => self.std = Some(new),
        }
    }

    /// `-D`, `-I` and `-cl-std` change how a file is read, so they become the attribute's own
    /// options. The other words are only for the device's compiler.
    pub(super) fn add_compiler_options(&mut self, text: &LitStr, problems: &mut Problems) {
        let span = text.span();
        let words = shlex::split(&text.value()).filter(|words| !words.concat().contains('\0'));
        let Some(words) = words else {
            return problems.add(
                span,
                "`options` has an unclosed quote, a final backslash or a NUL",
            );
        };
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            if let Some(version) = word.strip_prefix("-cl-std=") {
                self.set_std(version, span, problems);
            } else if word.starts_with("-D") || word.starts_with("-I") {
                let (flag, attached) = word.split_at(2);
                let value = match attached {
                    "" => words.next(),
                    _ => Some(attached.to_owned()),
                };
                match value {
                    None => problems.add(span, format!("`{flag}` needs a value after it")),
                    Some(define) if flag == "-D" => self.add_define(&define, span, problems),
                    Some(folder) => self.include.push(GivenPath::new(folder, span)),
                }
            } else if word.contains(char::is_whitespace) {
                self.compiler_options.push(format!("\"{word}\""));
            } else {
                self.compiler_options.push(word);
            }
        }
    }

    pub(super) fn add_generic(
        &mut self,
        name: &Ident,
        written: &[WrittenChoice],
        problems: &mut Problems,
    ) {
        let generic = GenericOption::new(name, written, problems);
        let so_far: usize = self
            .generics
            .iter()
            .map(|generic| generic.choices.len())
            .product();
        let combinations = so_far * generic.choices.len();
        if written.is_empty() {
            let message = format!("`{name}` needs at least one type, as in `{name} = [f32, f64]`");
            problems.add(name.span(), message);
        } else if combinations > MAX_COMBINATIONS {
            let message = format!(
                "the generic types have {combinations} combinations: the limit is \
                 {MAX_COMBINATIONS}"
            );
            problems.add(name.span(), message);
        } else if self.unused_type_name(name, problems).is_some() {
            self.generics.push(generic);
        }
    }

    pub(super) fn add_host_type(&mut self, name: &Ident, rust: syn::Type, problems: &mut Problems) {
        if let Some(c_name) = self.unused_type_name(name, problems) {
            self.host_types.push(HostType { c_name, rust });
        }
    }

    /// The C name for `ident`, unless `generic` or `types` already has that name.
    fn unused_type_name(&self, ident: &Ident, problems: &mut Problems) -> Option<String> {
        let name = ident.unraw().to_string();
        let is_generic = self.generics.iter().any(|generic| generic.c_name == name);
        let is_host_type = self
            .host_types
            .iter()
            .any(|host_type| host_type.c_name == name);
        if is_generic || is_host_type {
            problems.add(ident.span(), format!("the type `{name}` is supplied twice"));
            return None;
        }
        Some(name)
    }
}
