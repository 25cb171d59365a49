//! `#define` and `#undef`, and the table of macros.

use std::collections::HashMap;
use std::rc::Rc;

use super::Preprocessor;
use super::predefined::is_floating_type;
use crate::source::Fault;
use crate::symbols::{self as s, Sym};
use crate::token::{Kind, PARAM_BASE, Pos, SPACE, Token};

/// What decides a macro's definition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The language.
    Predefined,
    /// The `define` option, or a file's `#ifndef` default: a define given at run time takes its place.
    Default,
    /// A file, outside any conditional.
    Fixed,
    /// A file, inside a conditional.
    Conditional,
}

pub(crate) struct Macro {
    pub(crate) name: Sym,
    /// The number of its parameters, unless it is object-like.
    pub(crate) params: Option<usize>,
    pub(crate) is_variadic: bool,
    pub(crate) body: Vec<Token>,
    pub(crate) origin: Origin,
    /// Where its `#` and its name are.
    pub(crate) start: Pos,
    pub(crate) pos: Pos,
}

/// What is known of a symbol as a macro's name.
#[derive(Clone, Default)]
pub(crate) struct Name {
    pub(crate) definition: Option<Rc<Macro>>,
    /// How far other macros could give it another definition.
    pub(crate) doubt: u8,
    /// How many directives define or undefine it, in any branch, not counting defaults that it overrides.
    pub(crate) writes: u32,
    /// Whether some definition is more than a floating type or literal.
    pub(super) is_general: bool,
    /// Whether it is being expanded.
    pub(super) is_busy: bool,
}

impl Preprocessor<'_> {
    pub(crate) fn name(&mut self, sym: Sym) -> &mut Name {
        if sym as usize >= self.names.len() {
            self.names
                .resize(self.sources.symbols.len(), Name::default());
        }
        &mut self.names[sym as usize]
    }

    /// What is known of `sym`, if some directive names it.
    pub(crate) fn lookup(&self, sym: Sym) -> Option<&Name> {
        self.names.get(sym as usize).filter(|name| name.writes > 0)
    }

    pub(super) fn define(&mut self, line: &[Token]) {
        self.fix_has_include(line);
        let mut definition = match self.parse_definition(line) {
            Ok(definition) => definition,
            Err(fault) if self.active => return self.fault(fault.pos, fault.message),
            Err(_) => return,
        };
        let sym = definition.name;
        let (depth, is_default) = self.conditionals.last().map_or((0, false), |innermost| {
            (
                innermost.real_depth,
                innermost.default_for == sym && innermost.real_depth <= 1,
            )
        });
        definition.origin = match self.frames.last() {
            Some(frame) if frame.file.name == super::predefined::BUILT_IN => Origin::Predefined,
            Some(frame) if is_default || !frame.embedded => Origin::Default,
            _ if depth == 0 => Origin::Fixed,
            _ => Origin::Conditional,
        };
        let is_floating = match (definition.params, &definition.body[..]) {
            (None, [only]) => {
                let text = self.text(only.sym);
                is_floating_type(text) || only.kind == Kind::Number && text.contains('.')
            }
            _ => false,
        };
        let definition = Rc::new(definition);
        let (active, doubt) = (self.active, self.doubt);
        let name = self.name(sym);
        name.writes += u32::from(active || !is_default || name.writes == 0);
        if active {
            name.definition = Some(definition.clone());
        } else {
            self.inclusion
                .untaken_definitions
                .insert(sym, definition.clone());
        }
        if active || doubt != 0 {
            self.write(sym, is_floating);
            self.out.definitions.push(definition);
        }
    }

    pub(super) fn undefine(&mut self, word: Token, operands: &[Token]) {
        let Some(operand) = operands.first().filter(|operand| operand.is_name()) else {
            if self.active {
                self.fault(word.pos, "`#undef` needs a macro's name");
            }
            return;
        };
        self.inclusion.undefined.insert(operand.sym);
        self.name(operand.sym).writes += 1;
        if self.active {
            self.name(operand.sym).definition = None;
        }
        if self.active || self.doubt != 0 {
            self.write(operand.sym, true);
        }
    }

    /// Notes a change to a macro. One that every device makes ends any doubt about it.
    fn write(&mut self, sym: Sym, is_floating: bool) {
        let doubt = self.doubt;
        let name = self.name(sym);
        name.doubt = if doubt == 0 { 0 } else { name.doubt | doubt };
        name.is_general = !is_floating || doubt != 0 && name.is_general;
    }

    fn parse_definition(&self, line: &[Token]) -> Result<Macro, Fault> {
        let (name, end) = (line[2], line.len() - 1);
        if !name.is_name() || name.sym == s::DEFINED {
            return Err(Fault::new(name.pos, "`#define` needs a macro's name"));
        }
        let (mut at, mut params, mut is_variadic) = (3, HashMap::new(), false);
        let is_function = line[at].sym == s::LPAREN && line[at].flags & SPACE == 0;
        if is_function && line[at + 1].sym == s::RPAREN {
            at += 2;
        } else if is_function {
            loop {
                let param = line[at + 1];
                let sym = if param.sym == s::ELLIPSIS {
                    s::VA_ARGS
                } else {
                    param.sym
                };
                let index = params.len() as Sym;
                if !param.is_name() && param.sym != s::ELLIPSIS
                    || params.insert(sym, index).is_some()
                {
                    return Err(Fault::new(
                        param.pos,
                        "expected the name of another macro parameter",
                    ));
                }
                at += 2;
                is_variadic = param.sym == s::ELLIPSIS || line[at].sym == s::ELLIPSIS;
                at += usize::from(is_variadic && param.is_name());
                match line[at].sym {
                    s::RPAREN => break,
                    s::COMMA if !is_variadic => {}
                    _ => {
                        return Err(Fault::new(
                            line[at].pos,
                            "expected `)` after the macro's parameters",
                        ));
                    }
                }
            }
            at += 1;
        }
        let mut body = line[at..end].to_vec();
        if is_function {
            for token in body.iter_mut().filter(|token| token.is_name()) {
                if let Some(index) = params.get(&token.sym) {
                    (token.kind, token.sym) = (Kind::Param, PARAM_BASE + index);
                }
            }
            let takes_operand = |at: usize| {
                body.get(at)
                    .is_some_and(|t| t.kind == Kind::Param || t.sym == s::VA_OPT)
            };
            if let Some(hash) =
                (0..body.len()).find(|&at| body[at].sym == s::HASH && !takes_operand(at + 1))
            {
                return Err(Fault::new(
                    body[hash].pos,
                    "`#` must be followed by a macro parameter",
                ));
            }
        }
        if let Some(paste) = [body.first(), body.last()]
            .into_iter()
            .flatten()
            .find(|t| t.sym == s::PASTE)
        {
            return Err(Fault::new(paste.pos, "`##` needs a token on each side"));
        }
        let params = is_function.then_some(params.len());
        Ok(Macro {
            name: name.sym,
            params,
            is_variadic,
            body,
            origin: Origin::Fixed,
            start: line[0].pos,
            pos: name.pos,
        })
    }
}
