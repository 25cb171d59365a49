//! Holds the arguments' values, and checks each one as it is added.

use focal_syntax::{Std, split_define};
use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Ident, LitStr};
use unicode_ident::{is_xid_continue, is_xid_start};

use crate::builtin::Builtin;
use crate::problems::Problems;

/// There is a limit because every file is read once for each combination of the generic types.
const MAX_COMBINATIONS: usize = 256;

/// What the attribute says. An option that holds a list may be repeated, and the lists add up.
#[derive(Default)]
pub(crate) struct Arguments {
    pub(crate) patterns: Vec<LitStr>,
    pub(crate) exclude: Vec<LitStr>,
    pub(crate) prelude: Vec<LitStr>,
    pub(crate) include: Vec<String>,
    /// Each macro's name with any parameter list, and its body.
    pub(crate) defines: Vec<(String, String)>,
    pub(crate) std: Option<Std>,
    /// The words of `options`, without any `-D`, `-I` and `-cl-std`.
    pub(crate) compiler_options: Vec<String>,
    pub(crate) generics: Vec<GenericOption>,
    pub(crate) host_types: Vec<HostType>,
    pub(crate) runtime: Option<syn::Path>,
    pub(crate) strict: bool,
}

/// One entry of the `generic` option.
pub(crate) struct GenericOption {
    pub(crate) c_name: String,
    pub(crate) choices: Vec<Builtin>,
}

/// One entry of the `types` option.
pub(crate) struct HostType {
    pub(crate) c_name: String,
    pub(crate) rust: syn::Type,
}

impl Arguments {
    pub(super) fn add_define(&mut self, text: &str, span: Span, problems: &mut Problems) {
        let (head, body) = split_define(text);
        let name = match head.split_once('(') {
            Some((name, parameters)) if parameters.ends_with(')') => name,
            _ => head,
        };
        let is_one_line = !text.contains(['\n', '\r', '\0']) && !text.trim_end().ends_with('\\');
        if !is_macro_name(name) {
            problems.add(
                span,
                format!("{text:?} defines no macro: write `NAME`, `NAME=value` or `NAME(x)=value`"),
            );
        } else if !is_one_line {
            problems.add(
                span,
                format!("the definition of `{name}` must be one line of text"),
            );
        } else {
            self.defines.push((head.to_owned(), body.to_owned()));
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
                    Some(folder) => self.include.push(folder),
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
        types: &[syn::Type],
        problems: &mut Problems,
    ) {
        let choices = distinct_choices(name, types, problems);
        let so_far: usize = self
            .generics
            .iter()
            .map(|generic| generic.choices.len())
            .product();
        let combinations = so_far * choices.len();
        if types.is_empty() {
            let message = format!("`{name}` needs at least one type, as in `{name} = [f32, f64]`");
            problems.add(name.span(), message);
        } else if combinations > MAX_COMBINATIONS {
            let message = format!(
                "the generic types have {combinations} combinations: the limit is \
                 {MAX_COMBINATIONS}"
            );
            problems.add(name.span(), message);
        } else if let Some(c_name) = self.unused_type_name(name, problems) {
            self.generics.push(GenericOption { c_name, choices });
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

fn is_macro_name(name: &str) -> bool {
    name.starts_with(|first| first == '_' || is_xid_start(first))
        && name.chars().all(is_xid_continue)
}

/// The valid choices among the `types` that are listed for the generic type `name`.
fn distinct_choices(name: &Ident, types: &[syn::Type], problems: &mut Problems) -> Vec<Builtin> {
    let mut choices = Vec::new();
    for ty in types {
        match Builtin::from_rust(ty) {
            Some(choice) if choices.contains(&choice) => {
                problems.add(ty.span(), format!("`{name}` lists this type twice"));
            }
            Some(choice) => choices.push(choice),
            None => problems.add(
                ty.span(),
                format!(
                    "`{name}` can be a number such as `f32`, `u8` or `Half`, or a vector such as \
                     `Float4`; a struct goes in `types({name} = …)`"
                ),
            ),
        }
    }
    choices
}
