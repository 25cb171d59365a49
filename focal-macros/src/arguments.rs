//! Parses the arguments of `#[cl_kernels]`.

use focal_syntax::{Std, split_define};
use proc_macro2::{Span, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Ident, LitStr, Token, bracketed, parenthesized, token};

use crate::builtin::Builtin;
use crate::crate_option;
use crate::problems::{Problems, unknown_option};

/// Each option, and how it is written.
const OPTIONS: [(&str, &str); 10] = [
    ("include", r#"include = ["folder"]"#),
    ("define", r#"define = ["TILE=16"]"#),
    ("std", r#"std = "CL1.2""#),
    ("options", r#"options = "-cl-mad-enable""#),
    ("exclude", r#"exclude = ["kernels/old_*.cl"]"#),
    ("prelude", r#"prelude = ["common.cl"]"#),
    ("generic", "generic(real = [f32, f64])"),
    ("types", "types(state_type = crate::State)"),
    ("crate", "crate = path::to::focal_runtime"),
    ("strict", "strict"),
];

/// Every file is read once for each combination of generic types.
const MAX_COMBINATIONS: usize = 256;

/// What the attribute says. Options that hold lists may be repeated, and add up.
#[derive(Default)]
pub(crate) struct Arguments {
    pub(crate) patterns: Vec<LitStr>,
    pub(crate) exclude: Vec<LitStr>,
    pub(crate) prelude: Vec<LitStr>,
    pub(crate) include: Vec<String>,
    pub(crate) defines: Vec<(String, String)>,
    pub(crate) std: Option<Std>,
    /// The device compiler's options that concern only it.
    pub(crate) options: Vec<String>,
    pub(crate) generics: Vec<(String, Vec<Builtin>)>,
    pub(crate) host_types: Vec<(String, syn::Type)>,
    pub(crate) runtime: Option<syn::Path>,
    pub(crate) strict: bool,
}

impl Arguments {
    pub(crate) fn parse(tokens: TokenStream, problems: &mut Problems) -> Self {
        let mut arguments = Self::default();
        let all = |input: ParseStream| {
            while !input.is_empty() {
                if let Err(error) = arguments.argument(input, problems) {
                    problems.push(error);
                    while !input.is_empty() && !input.peek(Token![,]) {
                        input.parse::<TokenTree>()?;
                    }
                }
                input.parse::<Option<Token![,]>>()?;
            }
            Ok(())
        };
        // Tokens left inside a group that was refused are no second fault.
        if let (Err(error), true) = (all.parse2(tokens), problems.is_empty()) {
            problems.push(error);
        }
        if arguments.patterns.is_empty() && problems.is_empty() {
            problems.add(
                Span::call_site(),
                r#"name the files to bind, as in `#[cl_kernels("kernels/*.cl")]`"#,
            );
        }
        arguments
    }

    fn argument(&mut self, input: ParseStream, problems: &mut Problems) -> syn::Result<()> {
        if input.peek(LitStr) {
            self.patterns.push(input.parse()?);
        } else {
            let expected = |_| input.error("expected a quoted path or an option");
            let name = Ident::parse_any(input).map_err(expected)?;
            if input.peek(Token![!]) {
                let message = format!(
                    "`{name}!` can't be used here: write the path out, relative to Cargo.toml"
                );
                return Err(syn::Error::new(name.span(), message));
            }
            let Some((option, usage)) = OPTIONS.iter().find(|(option, _)| name == option) else {
                let message = unknown_option(&name.to_string(), &OPTIONS.map(|(option, _)| option));
                return Err(syn::Error::new(name.span(), message));
            };
            let misspelt =
                |_| syn::Error::new(name.span(), format!("write this option as `{usage}`"));
            self.option(option, input, problems).map_err(misspelt)?;
        }
        if input.is_empty() || input.peek(Token![,]) {
            Ok(())
        } else {
            Err(input.error("expected `,`"))
        }
    }

    /// Fails only on bad syntax. A bad value goes to `problems`.
    fn option(
        &mut self,
        option: &str,
        input: ParseStream,
        problems: &mut Problems,
    ) -> syn::Result<()> {
        if !matches!(option, "generic" | "types" | "strict") {
            input.parse::<Token![=]>()?;
        }
        match option {
            "include" => self
                .include
                .extend(strings(input)?.iter().map(LitStr::value)),
            "exclude" => self.exclude.extend(strings(input)?),
            "prelude" => self.prelude.extend(strings(input)?),
            "define" => strings(input)?
                .iter()
                .for_each(|it| self.define(&it.value(), it.span(), problems)),
            "options" => strings(input)?
                .iter()
                .for_each(|it| self.compiler_options(it, problems)),
            "std" => {
                let std: LitStr = input.parse()?;
                self.set_std(&std.value(), std.span(), problems);
            }
            "generic" => {
                for (name, choices) in assignments(input, list::<syn::Type>)? {
                    self.generic(&name, &choices, problems);
                }
            }
            "types" => {
                for (name, ty) in assignments(input, syn::Type::parse)? {
                    if let Some(name) = self.new_type_name(&name, problems) {
                        self.host_types.push((name, ty));
                    }
                }
            }
            "crate" => self.runtime = Some(crate_option::parse(input)?),
            _ if input.is_empty() || input.peek(Token![,]) => self.strict = true,
            _ => return Err(input.error("takes no value")),
        }
        Ok(())
    }

    fn define(&mut self, text: &str, span: Span, problems: &mut Problems) {
        let (head, body) = split_define(text);
        let name = head
            .strip_suffix(')')
            .and_then(|head| head.split_once('('))
            .map_or(head, |(name, _)| name);
        let mut letters = name.chars();
        let is_name = letters
            .next()
            .is_some_and(|c| c == '_' || unicode_ident::is_xid_start(c))
            && letters.all(unicode_ident::is_xid_continue);
        if !is_name {
            problems.add(
                span,
                format!("{text:?} defines no macro: write `NAME`, `NAME=value` or `NAME(x)=value`"),
            );
        } else if text.contains(['\n', '\r', '\0']) || text.trim_end().ends_with('\\') {
            problems.add(
                span,
                format!("the definition of `{name}` must be one line of text"),
            );
        } else {
            self.defines.push((head.to_owned(), body.to_owned()));
        }
    }

    fn set_std(&mut self, text: &str, span: Span, problems: &mut Problems) {
        match (text.parse::<Std>(), self.std) {
            (Err(message), _) => problems.add(span, message),
            (Ok(new), Some(old)) if new != old => {
                problems.add(
                    span,
                    format!("the version of OpenCL C is given as both {old} and {new}"),
                );
            }
            (Ok(new), _) => self.std = Some(new),
        }
    }

    /// Takes out the options that change how a file reads, since the device must not be the only one to see them.
    fn compiler_options(&mut self, text: &LitStr, problems: &mut Problems) {
        let span = text.span();
        let Some(words) =
            shlex::split(&text.value()).filter(|words| !words.concat().contains('\0'))
        else {
            return problems.add(
                span,
                "`options` has an unclosed quote, a final backslash or a NUL",
            );
        };
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            if let Some(std) = word.strip_prefix("-cl-std=") {
                self.set_std(std, span, problems);
            } else if let Some((flag @ ("-D" | "-I"), joined)) = word.split_at_checked(2) {
                match if joined.is_empty() {
                    words.next()
                } else {
                    Some(joined.to_owned())
                } {
                    None => problems.add(span, format!("`{flag}` needs a value after it")),
                    Some(define) if flag == "-D" => self.define(&define, span, problems),
                    Some(folder) => self.include.push(folder),
                }
            } else if word.contains(char::is_whitespace) {
                self.options.push(format!("\"{word}\""));
            } else {
                self.options.push(word);
            }
        }
    }

    fn generic(&mut self, name: &Ident, types: &[syn::Type], problems: &mut Problems) {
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
                        "`{name}` can be a number such as `f32`, `u8` or `Half`, or a vector such as `Float4`; \
                         a struct goes in `types({name} = …)`"
                    ),
                ),
            }
        }
        let combinations = self
            .generics
            .iter()
            .map(|(_, all)| all.len())
            .product::<usize>()
            * choices.len();
        if types.is_empty() {
            problems.add(
                name.span(),
                format!("`{name}` needs at least one type, as in `{name} = [f32, f64]`"),
            );
        } else if combinations > MAX_COMBINATIONS {
            let message = format!(
                "the generic types have {combinations} combinations: the limit is {MAX_COMBINATIONS}"
            );
            problems.add(name.span(), message);
        } else if let Some(name) = self.new_type_name(name, problems) {
            self.generics.push((name, choices));
        }
    }

    fn new_type_name(&self, ident: &Ident, problems: &mut Problems) -> Option<String> {
        let name = ident.unraw().to_string();
        let generics = self.generics.iter().map(|(name, _)| name);
        if generics
            .chain(self.host_types.iter().map(|(name, _)| name))
            .any(|taken| *taken == name)
        {
            problems.add(ident.span(), format!("the type `{name}` is supplied twice"));
            return None;
        }
        Some(name)
    }
}

/// One string, or a list of them.
fn strings(input: ParseStream) -> syn::Result<Vec<LitStr>> {
    if input.peek(token::Bracket) {
        list(input)
    } else {
        Ok(vec![input.parse()?])
    }
}

/// `[a, b]`
fn list<T: Parse>(input: ParseStream) -> syn::Result<Vec<T>> {
    let inside;
    bracketed!(inside in input);
    Ok(Punctuated::<T, Token![,]>::parse_terminated(&inside)?
        .into_iter()
        .collect())
}

/// `(name = value, …)`
fn assignments<T>(
    input: ParseStream,
    value: fn(ParseStream) -> syn::Result<T>,
) -> syn::Result<Vec<(Ident, T)>> {
    let inside;
    parenthesized!(inside in input);
    let mut all = Vec::new();
    while !inside.is_empty() {
        let name = Ident::parse_any(&inside)?;
        inside.parse::<Token![=]>()?;
        all.push((name, value(&inside)?));
        if !inside.is_empty() {
            inside.parse::<Token![,]>()?;
        }
    }
    Ok(all)
}
