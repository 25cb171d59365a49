//! A whole program: its declarations in turn, going on after one that can't be read.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::attributes::Attributes;
use super::declarator::{Declarator, Parameter};
use super::scope::{Meaning, Shape, Ty};
use super::specifiers::Specifiers;
use super::{Parsed, Parser};
use crate::source::Fault;
use crate::symbols::{self as s, Sym};
use crate::token::{DEVICE, GAP, Kind, Token, closing};
use crate::{Scalar, Space};

/// A function's definition. Its numbers are indices of tokens.
pub(crate) struct Function {
    pub(crate) name: Sym,
    pub(crate) start: usize,
    pub(crate) name_at: usize,
    /// The `(` of its parameters.
    pub(crate) open: usize,
    /// Its body, with the braces.
    pub(crate) body: Range<usize>,
    pub(crate) result: Ty,
    pub(crate) attributes: Attributes,
    /// Its parameters, if it is a kernel.
    pub(crate) kernel: Option<Parsed<Vec<Parameter>>>,
    /// Whether its parameters are declared in the old way, after their list.
    pub(crate) is_old_style: bool,
    /// The starts of the declarations of it that came before.
    pub(crate) prototypes: Vec<usize>,
    /// Whether other functions share its name.
    pub(crate) is_overloaded: bool,
}

#[derive(Default)]
pub(crate) struct Unit {
    pub(crate) functions: Vec<Function>,
    /// Faults that may have cost a kernel.
    pub(crate) faults: Vec<Fault>,
    /// Faults in declarations that no kernel seems to need.
    pub(crate) suspicions: Vec<Fault>,
    prototypes: HashMap<Sym, Prototypes>,
}

/// What the declarations of a function before its definition say.
#[derive(Default)]
struct Prototypes {
    is_kernel: bool,
    required_size: Option<[u64; 3]>,
    fixes_shape: bool,
    starts: Vec<usize>,
}

impl Parser<'_> {
    pub(crate) fn unit(&mut self) -> Unit {
        let mut unit = Unit::default();
        if let Err(fault) = self.check_brackets() {
            unit.faults.push(fault);
            return unit;
        }
        while self.at < self.tokens.len() {
            let start = self.at;
            self.doubt = 0;
            if let Err(fault) = self.external_declaration(&mut unit) {
                self.recover(start, fault, &mut unit);
            }
        }
        unit
    }

    /// With its brackets amiss, no part of a file can be trusted to end where it seems to.
    fn check_brackets(&self) -> Parsed<()> {
        let mut open: Vec<Token> = vec![];
        let unclosed = |token: &Token| {
            Fault::new(token.pos, format!("this `{}` is not closed", self.symbols.text(token.sym)))
        };
        let mut at = 0;
        while at < self.tokens.len() {
            let token = self.tokens[at];
            at += 1;
            match token.sym {
                s::LPAREN | s::LBRACKET | s::LBRACE => open.push(token),
                s::RPAREN | s::RBRACKET | s::RBRACE => match (open.pop(), token.sym) {
                    (Some(Token { sym: s::LPAREN, .. }), s::RPAREN)
                    | (Some(Token { sym: s::LBRACKET, .. }), s::RBRACKET)
                    | (Some(Token { sym: s::LBRACE, .. }), s::RBRACE) => {}
                    (Some(opener), _) if opener.sym != s::LBRACE => return Err(unclosed(&opener)),
                    _ => {
                        return Err(Fault::new(
                            token.pos,
                            format!("this `{}` closes nothing", self.symbols.text(token.sym)),
                        ));
                    }
                },
                s::KERNEL | s::KERNEL_ if !open.is_empty() => {
                    // A function may hold a kernel's prototype, but not its definition.
                    let end =
                        self.tokens[at..].iter().take(1 << 12).find(|t| matches!(t.sym, s::SEMI | s::LBRACE));
                    if end.is_some_and(|end| end.sym == s::LBRACE) {
                        let message = "`kernel` is a keyword that can't stand inside brackets: is one before it not closed?";
                        return Err(Fault::new(token.pos, message));
                    }
                }
                _ => {}
            }
        }
        open.last().map_or(Ok(()), |token| Err(unclosed(token)))
    }

    /// Skips the declaration that begins at token `start`, which `fault` kept from being read.
    fn recover(&mut self, start: usize, fault: Fault, unit: &mut Unit) {
        let cause = Rc::new(fault.clone());
        let (mut has_kernel, mut has_parameters) = (false, false);
        self.at = start;
        while self.at < self.tokens.len() {
            let token = self.peek();
            if matches!(token.sym, s::LPAREN | s::LBRACKET | s::LBRACE) {
                self.skip_brackets();
                if token.sym == s::LBRACE && (has_parameters || has_kernel) {
                    break;
                }
                has_parameters = token.sym == s::LPAREN;
                continue;
            }
            has_parameters = false;
            has_kernel |= matches!(token.sym, s::KERNEL | s::KERNEL_);
            if token.is_identifier() {
                self.scope.casualties.insert(token.sym, cause.clone());
            }
            if self.next().sym == s::SEMI {
                break;
            }
        }
        if has_kernel { &mut unit.faults } else { &mut unit.suspicions }.push(fault);
    }

    fn external_declaration(&mut self, unit: &mut Unit) -> Parsed<()> {
        if self.eat(s::SEMI) || self.static_assertion() {
            return Ok(());
        }
        let (start, first) = (self.at, self.peek());
        let specifiers = self.specifiers()?;
        if self.at == start {
            // Either a function with no type, or a call of a macro that nothing defines.
            let close = closing(self.tokens, start + 1).unwrap_or(start);
            if self.tokens.get(close + 1).is_none_or(|next| next.sym != s::LBRACE) {
                return Err(self.unknown(first, "name"));
            }
            unit.suspicions.push(self.unknown(first, "name"));
        }
        while self.sym() != s::SEMI || specifiers.is_kernel {
            let declarator = self.declarator(&specifiers)?;
            if declarator.name == 0 {
                return Err(self.unexpected("a name"));
            } else if specifiers.is_typedef && !specifiers.is_kernel {
                self.typedef(&declarator, start, unit);
            } else if let (Some(open), false) =
                (declarator.parameters, matches!(self.sym(), s::SEMI | s::COMMA))
            {
                return self.function(start, &specifiers, declarator, open, unit);
            } else if let Shape::Function(_) = declarator.ty.shape {
                let earlier = unit.prototypes.entry(declarator.name).or_default();
                earlier.is_kernel |= specifiers.is_kernel;
                earlier.required_size = earlier.required_size.or(declarator.attributes.required_size);
                earlier.fixes_shape |= declarator.attributes.fixes_shape;
                earlier.starts.push(start);
            } else if specifiers.is_kernel {
                return Err(self.cause(specifiers.ty).unwrap_or(self.unexpected("`(`")));
            } else {
                self.variable(&declarator, start)?;
            }
            if !self.eat(s::COMMA) {
                break;
            }
        }
        self.expect(s::SEMI).map_err(|fault| self.cause(specifiers.ty).unwrap_or(fault))
    }

    /// Why a type couldn't be read, if it couldn't.
    fn cause(&self, ty: Ty) -> Option<Fault> {
        matches!(ty.shape, Shape::Broken(_)).then(|| self.scope.layout(ty, 0).err()).flatten()
    }

    /// Whether a device's macros could change the tokens from `start` to here, or what they name.
    fn is_unsure_since(&self, start: usize) -> bool {
        let tokens = &self.tokens[start..self.at];
        (self.doubt | tokens[0].flags) & DEVICE != 0
            || tokens[1..].iter().any(|token| token.flags & (DEVICE | GAP) != 0)
    }

    fn typedef(&mut self, declarator: &Declarator, start: usize, unit: &mut Unit) {
        let name = declarator.name;
        let mut ty = self.attributed(declarator.ty, &declarator.attributes);
        ty.is_unsure |= self.is_unsure_since(start.max(self.at.saturating_sub(1 << 10)));
        let is_generic = self.scope.generics.contains(&name);
        if let Meaning::Typedef(earlier) = self.scope.meaning(name)
            && (is_generic || earlier.shape == Shape::Host(name))
            && earlier.shape != ty.shape
        {
            let text = self.symbols.text(name);
            let message =
                format!("the host supplies the type `{text}`: remove this, or put it under `#ifndef {text}`");
            return unit.faults.push(Fault::new(self.tokens[declarator.name_at].pos, message));
        }
        if is_generic {
            ty.generic = name;
        }
        self.scope.declare(name, Meaning::Typedef(ty));
        let (mut base, mut stars) = (ty, String::from("*"));
        while let Some(target) = self.scope.target(base) {
            base = target;
            stars.push('*');
        }
        let heading = match base.shape {
            Shape::Record(index) => &mut self.scope.records[index as usize].heading,
            Shape::Enum(index) => &mut self.scope.enums[index as usize].heading,
            _ => return,
        };
        if ty.depth == 0 && heading.typedefs.last() != Some(&name) {
            heading.typedefs.push(name);
        }
        let (text, qualifiers) = (self.symbols.text(name), ty.qualifiers);
        let is_plain =
            ty.depth == 0 && !qualifiers.is_const && !qualifiers.is_volatile && qualifiers.space.is_none();
        // The comma operator drops the qualifiers.
        let spell =
            || if is_plain { text.into() } else { format!("__typeof__(((void)0, {stars}({text}*)0))") };
        heading.spelling.get_or_insert_with(spell);
    }

    fn variable(&mut self, declarator: &Declarator, start: usize) -> Parsed<()> {
        let mut meaning = Meaning::Object(declarator.ty);
        if self.eat(s::ASSIGN) {
            let (mut ty, first) = (declarator.ty, self.at);
            let is_fixed = ty.qualifiers.is_const || ty.qualifiers.space == Some(Space::Constant);
            if let Some(scalar) = self.scope.scalar(ty).filter(|&scalar| is_fixed && scalar != Scalar::Half)
                && let (Ok(value), s::COMMA | s::SEMI) = (self.constant(true), self.sym())
            {
                let is_unsure = self.is_unsure_since(start.max(self.at.saturating_sub(1 << 10)));
                meaning = Meaning::Constant { value: value.convert(scalar), is_unsure };
            } else if let Shape::Array(element, None) = ty.shape {
                match self.initializer_length(ty) {
                    Some(length) => ty.shape = Shape::Array(element, Some(length)),
                    None => {
                        ty.fault = Some(self.scope.remember(self.unexpected("one element after another")))
                    }
                }
                meaning = Meaning::Object(ty);
            }
            self.at = first;
            while !matches!(self.sym(), s::COMMA | s::SEMI) {
                match self.sym() {
                    s::LPAREN | s::LBRACKET | s::LBRACE => self.skip_brackets(),
                    0 | s::KERNEL | s::KERNEL_ | s::TYPEDEF => return Err(self.unexpected("`;`")),
                    _ => self.at += 1,
                }
            }
        }
        self.scope.declare(declarator.name, meaning);
        Ok(())
    }

    /// The number of elements in the initializer at hand, if it plainly lists those of `array`.
    fn initializer_length(&mut self, array: Ty) -> Option<u64> {
        if self.peek().kind == Kind::Str {
            let text = self.string();
            return self.scope.layout(text, 0).ok().map(|(size, _)| size);
        }
        let close = closing(self.tokens, self.at).filter(|_| self.sym() == s::LBRACE)?;
        let is_scalar = self.scope.scalar(self.scope.target(array)?).is_some();
        let (mut at, mut length) = (self.at + 1, 0);
        while at < close {
            match self.tokens[at].sym {
                s::LBRACKET | s::DOT => return None,
                s::LBRACE | s::LPAREN => {}
                _ if !is_scalar => return None,
                _ => {}
            }
            length += 1;
            while at < close && self.tokens[at].sym != s::COMMA {
                let opens = matches!(self.tokens[at].sym, s::LPAREN | s::LBRACKET | s::LBRACE);
                at = if opens { closing(self.tokens, at)? } else { at } + 1;
            }
            at += 1;
        }
        Some(length)
    }

    fn function(
        &mut self,
        start: usize,
        specifiers: &Specifiers,
        declarator: Declarator,
        open: usize,
        unit: &mut Unit,
    ) -> Parsed<()> {
        let Declarator { name, name_at, ty, mut attributes, .. } = declarator;
        let is_old_style = self.starts_type(self.peek())
            && self.tokens[open + 1].is_identifier()
            && !self.starts_type(self.tokens[open + 1]);
        let old_style = if is_old_style { Some(self.old_style_parameters(open)?) } else { None };
        if self.sym() != s::LBRACE {
            return Err(self.cause(specifiers.ty).unwrap_or(self.unexpected("`{` or `;`")));
        }
        let body = self.at..closing(self.tokens, self.at).map_or(self.tokens.len(), |close| close + 1);
        let earlier = unit.prototypes.remove(&name).unwrap_or_default();
        attributes.required_size = attributes.required_size.or(earlier.required_size);
        attributes.fixes_shape |= earlier.fixes_shape;
        let is_kernel = specifiers.is_kernel || earlier.is_kernel;
        let kernel = is_kernel.then(|| old_style.map_or_else(|| self.parameters(open), Ok));
        self.at = body.end;
        if let Some(fault) = self.cause(specifiers.ty).filter(|_| !is_kernel) {
            // A macro that nothing defines may be meant to say `kernel`.
            let hints = |token: &Token| {
                ["kernel", "global__"]
                    .iter()
                    .any(|hint| self.symbols.text(token.sym).to_lowercase().contains(hint))
            };
            if self.tokens[start..name_at].iter().any(hints) && self.tokens[name_at - 1].sym == s::VOID {
                &mut unit.faults
            } else {
                &mut unit.suspicions
            }
            .push(fault);
        }
        let mut is_overloaded = attributes.is_overloadable;
        if let Meaning::Function(other) = self.scope.meaning(name) {
            if is_kernel && unit.functions[other].kernel.is_some() {
                let message = format!("kernel `{}` is defined twice", self.symbols.text(name));
                unit.faults.push(Fault::new(self.tokens[name_at].pos, message));
                return Ok(());
            }
            is_overloaded = true;
        }
        self.scope.declare(name, Meaning::Function(unit.functions.len()));
        let (result, prototypes) = (self.scope.target(ty).unwrap_or(ty), earlier.starts);
        unit.functions.push(Function {
            name,
            start,
            name_at,
            open,
            body,
            result,
            attributes,
            kernel,
            is_old_style,
            prototypes,
            is_overloaded,
        });
        Ok(())
    }

    /// Reads the declarations at hand, which give types to the names in the list whose `(` is token `open`.
    fn old_style_parameters(&mut self, open: usize) -> Parsed<Vec<Parameter>> {
        let mut declared = HashMap::new();
        while self.starts_type(self.peek()) {
            let start = self.at;
            let specifiers = self.specifiers()?;
            if specifiers.is_kernel {
                self.at = start;
                return Err(self.unexpected("`{` or `;`"));
            }
            loop {
                let declarator = self.declarator(&specifiers)?;
                declared.insert(declarator.name, self.parameter(&declarator, start));
                if !self.eat(s::COMMA) {
                    break;
                }
            }
            self.expect(s::SEMI)?;
        }
        let names = (open + 1..closing(self.tokens, open).unwrap_or(open)).step_by(2);
        let parameter = |at: usize| {
            let Token { sym: name, pos, .. } = self.tokens[at];
            declared.remove(&name).unwrap_or(Parameter {
                name,
                pos,
                ty: Ty::scalar(Scalar::Int),
                tokens: at..at + 1,
            })
        };
        Ok(names.map(parameter).collect())
    }
}
