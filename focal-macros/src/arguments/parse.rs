//! Parses the arguments' syntax. After an error it goes on with the next argument.

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Ident, LitStr, Token, bracketed, parenthesized, token};

use super::derives::Derive;
use super::generic::WrittenChoice;
use super::path::GivenPath;
use super::values::Arguments;
use crate::crate_option;
use crate::problems::{Problems, unknown_option};

/// Each option's name, and an example of how it is written.
const OPTIONS: [(&str, &str); 14] = [
    ("source", r##"source = r#"kernel void …"#"##),
    ("include", r#"include = ["folder"]"#),
    ("define", r#"define = ["TILE=16"]"#),
    ("std", r#"std = "CL1.2""#),
    ("options", r#"options = "-cl-mad-enable""#),
    ("exclude", r#"exclude = ["kernels/old_*.cl"]"#),
    ("prelude", r#"prelude = ["common.cl"]"#),
    ("generic", "generic(real = [f32, f64])"),
    ("types", "types(state_type = crate::State)"),
    ("functions", r#"functions = ["merge"]"#),
    ("derive", "derive = [Hash, serde::Serialize]"),
    ("crate", "crate = path::to::focal_runtime"),
    ("strict", "strict"),
    ("guarded", "guarded"),
];

impl Arguments {
    pub(crate) fn parse(tokens: TokenStream, problems: &mut Problems) -> Self {
        let mut arguments = Self::default();
        let parser = |input: ParseStream| arguments.parse_list(input, problems);
        // syn also complains of tokens that are left in a group. If the group has already had an
        // error, that is only a consequence.
        if let Err(error) = parser.parse2(tokens)
            && problems.is_empty()
        {
            problems.push(error);
        }
        arguments.check_defines(problems);
        if arguments.patterns.is_empty() && arguments.source.is_none() && problems.is_empty() {
            problems.add(
                Span::call_site(),
                r#"name the files to bind, as in `#[cl_kernels("kernels/*.cl")]`, or give a `source`"#,
            );
        }
        arguments
    }

    fn parse_list(&mut self, input: ParseStream, problems: &mut Problems) -> syn::Result<()> {
        while !input.is_empty() {
            if let Err(error) = self.parse_argument(input, problems) {
                problems.push(error);
                while !is_at_end_of_argument(input) {
                    input.parse::<TokenTree>()?;
                }
            }
            input.parse::<Option<Token![,]>>()?;
        }
        Ok(())
    }

    fn parse_argument(&mut self, input: ParseStream, problems: &mut Problems) -> syn::Result<()> {
        if input.peek(LitStr) {
            self.patterns.push(input.parse::<LitStr>()?.into());
        } else {
            self.parse_option(input, problems)?;
        }
        if is_at_end_of_argument(input) {
            Ok(())
        } else {
            Err(input.error("expected `,`"))
        }
    }

    fn parse_option(&mut self, input: ParseStream, problems: &mut Problems) -> syn::Result<()> {
        let name = Ident::parse_any(input)
            .map_err(|_| input.error("expected a quoted path or an option"))?;
        let error_at_name = |message: String| syn::Error::new(name.span(), message);
        if input.peek(Token![!]) {
            return Err(error_at_name(format!(
                "`{name}!` can't be used here: write the path out, relative to Cargo.toml. It may \
                 start with an environment variable, as in \"$OUT_DIR/*.cl\""
            )));
        }
        let Some((option, example)) = OPTIONS.iter().find(|(option, _)| name == option) else {
            let known = OPTIONS.map(|(option, _)| option);
            return Err(error_at_name(unknown_option(&name.to_string(), &known)));
        };
        self.parse_value(option, input, problems)
            .map_err(|_| error_at_name(format!("write this option as `{example}`")))
    }

    /// Parses what follows an option's name. Only bad syntax is an `Err`: a bad value goes to
    /// `problems`.
    fn parse_value(
        &mut self,
        option: &str,
        input: ParseStream,
        problems: &mut Problems,
    ) -> syn::Result<()> {
        if !matches!(option, "generic" | "types" | "strict" | "guarded") {
            input.parse::<Token![=]>()?;
        }
        match option {
            "source" if input.peek2(Token![!]) => {
                let message = "`source` takes a string, and no macro is expanded here: to bind a \
                               file, give its path in place of `source`";
                problems.add(input.span(), message);
                input.parse::<syn::Macro>()?;
            }
            "source" => self.set_source(input.parse()?, problems),
            "include" => self.include.extend(paths(input)?),
            "exclude" => self.exclude.extend(paths(input)?),
            "prelude" => self.prelude.extend(paths(input)?),
            "define" => {
                for define in strings(input)? {
                    self.add_define(&define.value(), define.span(), problems);
                }
            }
            "functions" => {
                for name in strings(input)? {
                    self.add_function(name, problems);
                }
            }
            "options" => {
                for options in strings(input)? {
                    self.add_compiler_options(&options, problems);
                }
            }
            "std" => {
                let version: LitStr = input.parse()?;
                self.set_std(&version.value(), version.span(), problems);
            }
            "generic" => {
                for (name, choices) in assignments(input, list::<WrittenChoice>)? {
                    self.add_generic(&name, &choices, problems);
                }
            }
            "types" => {
                for (name, ty) in assignments(input, syn::Type::parse)? {
                    self.add_host_type(&name, ty, problems);
                }
            }
            "derive" => {
                for derive in list_of(input, derive)?.into_iter().flatten() {
                    self.add_derive(derive);
                }
            }
            "crate" => self.runtime = Some(crate_option::parse(input)?),
            "strict" if is_at_end_of_argument(input) => self.strict = true,
            "guarded" if is_at_end_of_argument(input) => self.guarded = true,
            _ => return Err(input.error("this option takes no value")),
        }
        Ok(())
    }
}

fn is_at_end_of_argument(input: ParseStream) -> bool {
    input.is_empty() || input.peek(Token![,])
}

/// Parses one string, or a list of strings.
fn strings(input: ParseStream) -> syn::Result<Vec<LitStr>> {
    if input.peek(token::Bracket) {
        list(input)
    } else {
        Ok(vec![input.parse()?])
    }
}

impl Parse for WrittenChoice {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let ty = input.parse()?;
        let colon: Option<Token![:]> = input.parse()?;
        let defines = colon.map(|_| strings(input)).transpose()?;
        Ok(Self { ty, defines })
    }
}

/// Parses a path, with any `#[cfg(…)]` before it. It is `None` if every type has that trait.
fn derive(input: ParseStream) -> syn::Result<Option<Derive>> {
    let mut conditions = Vec::new();
    for attribute in input.call(syn::Attribute::parse_outer)? {
        if !attribute.path().is_ident("cfg") {
            return Err(input.error("expected `cfg`"));
        }
        conditions.push(attribute.meta.require_list()?.tokens.clone());
    }
    Ok(Derive::new(syn::Path::parse_mod_style(input)?, &conditions))
}

fn paths(input: ParseStream) -> syn::Result<Vec<GivenPath>> {
    Ok(strings(input)?.into_iter().map(GivenPath::from).collect())
}

/// Parses `[first, second, …]`.
fn list<T: Parse>(input: ParseStream) -> syn::Result<Vec<T>> {
    list_of(input, T::parse)
}

fn list_of<T>(
    input: ParseStream,
    parse_item: fn(ParseStream) -> syn::Result<T>,
) -> syn::Result<Vec<T>> {
    let inside;
    bracketed!(inside in input);
    let items = Punctuated::<T, Token![,]>::parse_terminated_with(&inside, parse_item)?;
    Ok(items.into_iter().collect())
}

/// Parses `(name = value, …)`.
fn assignments<T>(
    input: ParseStream,
    parse_value: fn(ParseStream) -> syn::Result<T>,
) -> syn::Result<Vec<(Ident, T)>> {
    let inside;
    parenthesized!(inside in input);
    let mut assignments = Vec::new();
    while !inside.is_empty() {
        let name = Ident::parse_any(&inside)?;
        inside.parse::<Token![=]>()?;
        assignments.push((name, parse_value(&inside)?));
        if !inside.is_empty() {
            inside.parse::<Token![,]>()?;
        }
    }
    Ok(assignments)
}
