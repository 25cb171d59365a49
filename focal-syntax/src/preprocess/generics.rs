//! What the host supplies: the generic types, the host types and the functions of the options.

use std::fmt::Write;
use std::path::Path;

use super::preprocessor::Preprocessor;
use crate::embed::{GENERIC_TYPES, enable_extension_for};
use crate::options::SuppliedFunctions;
use crate::parse::arithmetic_type;
use crate::source::LineOrigin;
use crate::symbols as sym;
use crate::token::{Kind, PAINTED, Token};

impl<'a> Preprocessor<'a> {
    /// Declares the generic types. Each supplied type also gets a macro of its own name, so that a
    /// file's `#ifndef` default for it is skipped.
    pub(super) fn declare_supplied_types(&mut self) {
        // They come first, so that these macros don't reach them.
        self.read_supplied_functions();
        let mut text = String::new();
        for (name, c_type) in &self.options.generics {
            let Some((scalar, _)) = arithmetic_type(c_type) else {
                let message =
                    format!("`{c_type}`, given for `{name}`, is no scalar or vector type");
                return self.stop(0, message);
            };
            text += &enable_extension_for(scalar);
            _ = writeln!(text, "typedef {c_type} {name};");
        }
        for name in self.supplied_names() {
            if !self.can_name_type(name) {
                let message = format!("`{name}` can't be the name of a type in OpenCL C");
                return self.stop(0, message);
            }
            let expansion = self.expansion_of(name);
            _ = writeln!(text, "#ifndef {name}\n#define {name} {expansion}\n#endif");
        }
        if !text.is_empty() {
            self.read_made_up(GENERIC_TYPES, &text, true);
        }
    }

    /// Their tokens keep the places that they have in their own files.
    fn read_supplied_functions(&mut self) {
        let SuppliedFunctions { text, origins } = &self.options.supplied_functions;
        if text.is_empty() {
            return;
        }
        let origins: Vec<LineOrigin> = origins
            .iter()
            .cloned()
            .map(|(start, file, line)| LineOrigin { start, file, line })
            .collect();
        let file = self.sources.add_joined("<functions>", text, &origins);
        self.enter(file, Path::new(""), 0, false);
        loop {
            match self.next_expanded() {
                token if token.kind == Kind::End => return,
                token => self.out.tokens.push(token),
            }
        }
    }

    /// Refuses a macro that hides a supplied type.
    pub(super) fn check_supplied_types(&mut self) {
        for name in self.supplied_names() {
            let spelling = self.sources.symbols.intern(name);
            let expansion = self.sources.symbols.intern(self.expansion_of(name));
            let Some(definition) = self.name(spelling).definition.clone() else {
                continue;
            };
            let is_ours = matches!(definition.body[..], [only] if only.sym == expansion);
            if !is_ours {
                let message = format!(
                    "this macro hides `{name}`, a type that the host supplies: put it under \
                     `#ifndef {name}`"
                );
                self.fault(definition.pos, message);
            }
        }
    }

    /// Notes an operand of `##` that came from the macro of a generic type. The file means the C
    /// type there, so it must be read again with that type substituted.
    pub(super) fn note_pasted(&mut self, operand: Token) {
        if operand.flags & PAINTED == 0 {
            return;
        }
        let name = self.sources.symbols.text(operand.sym);
        let is_generic = self.c_type_of(name).is_some();
        let mut noted = self.substituted.iter().chain(&self.pasted);
        if is_generic && !noted.any(|noted| noted == name) {
            self.pasted.push(name.into());
        }
    }

    fn supplied_names(&self) -> Vec<&'a str> {
        let generics = self.options.generics.iter().map(|(name, _)| name);
        let all = generics.chain(&self.options.host_types);
        all.map(String::as_str).collect()
    }

    fn can_name_type(&self, name: &str) -> bool {
        let is_word = |character: char| character.is_alphanumeric() || character == '_';
        let starts_well = name.starts_with(|first: char| !first.is_numeric());
        let is_keyword = self.sources.symbols.find(name).is_some_and(sym::is_keyword);
        starts_well && name.chars().all(is_word) && !is_keyword && arithmetic_type(name).is_none()
    }

    /// The C type that the generic type `name` stands for.
    fn c_type_of(&self, name: &str) -> Option<&'a str> {
        let (_, c_type) = self.options.generics.iter().find(|(own, _)| own == name)?;
        Some(c_type)
    }

    /// What the macro of a supplied type expands to.
    fn expansion_of(&self, name: &'a str) -> &'a str {
        match self.c_type_of(name) {
            Some(c_type) if self.substituted.iter().any(|own| own == name) => c_type,
            _ => name,
        }
    }
}
