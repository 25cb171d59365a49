//! `#define` and `#undef`.

use std::collections::HashMap;
use std::rc::Rc;

use super::language::BUILT_IN;
use super::macros::{Macro, Origin, Presence};
use super::preprocessor::Preprocessor;
use crate::parse::{Parsed, arithmetic_type};
use crate::source::Fault;
use crate::symbols::{self as sym, Sym};
use crate::token::{Kind, PARAM_BASE, SPACE, Token};

/// The parameter list of a function-like macro.
#[derive(Default)]
struct Parameters {
    /// The index of each name.
    indices: HashMap<Sym, Sym>,
    is_variadic: bool,
    /// The index of its `)` in the directive.
    close: usize,
}

impl Preprocessor<'_> {
    pub(super) fn define(&mut self, line: &[Token]) {
        self.fix_has_include(line);
        let mut definition = match parse_definition(line) {
            Ok(definition) => definition,
            Err(fault) if self.active => return self.fault(fault.pos, fault.message),
            Err(_) => return,
        };
        let sym = definition.name;
        let innermost = self.conditionals.last();
        let depth = innermost.map_or(0, |innermost| innermost.depth_without_guards);
        let is_default =
            depth <= 1 && innermost.is_some_and(|innermost| innermost.default_for == sym);
        definition.origin = match self.frames.last() {
            Some(frame) if frame.file.name == BUILT_IN => Origin::Predefined,
            // Only the text for the `define` option is neither built in nor embedded.
            Some(frame) if !frame.is_embedded => Origin::Option,
            _ if depth == 0 => Origin::Fixed,
            _ => Origin::Conditional,
        };
        let is_general = !self.is_floating(&definition);
        let definition = Rc::new(definition);
        let active = self.active;
        if active && self.is_settled() {
            self.note_override(&definition);
            self.check_header_marker(line);
        }
        let name = self.name(sym);
        let is_unneeded_default = is_default && !active && name.writes > 0;
        if !is_unneeded_default {
            name.writes += 1;
        }
        if active {
            name.definition = Some(definition.clone());
        } else {
            let untaken = &mut self.inclusion.untaken_definitions;
            untaken.insert(sym, definition.clone());
        }
        if active || self.doubt != 0 {
            self.note_change(sym, is_general);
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
        if self.active && self.options.rewrites() {
            // It may be one of the driver's macros, which a rewritten text still has.
            let directive = format!("#undef {}", self.text(operand.sym));
            self.out.directives.push((self.out.tokens.len(), directive));
        }
        if self.active || self.doubt != 0 {
            self.note_change(operand.sym, false);
        }
    }

    /// Whether a macro is only a floating type or a floating literal.
    fn is_floating(&self, definition: &Macro) -> bool {
        let [only] = definition.body[..] else {
            return false;
        };
        if definition.params.is_some() {
            return false;
        }
        let text = self.text(only.sym);
        match only.kind {
            Kind::Number => text.contains('.'),
            _ => arithmetic_type(text).is_some_and(|(scalar, _)| scalar.is_float()),
        }
    }

    /// Notes a change to a macro. A change that every device makes ends any doubt about it.
    fn note_change(&mut self, sym: Sym, is_general: bool) {
        let doubt = self.doubt;
        let name = self.name(sym);
        if doubt == 0 {
            name.doubt = 0;
            name.is_general = is_general;
            name.presence = Presence::Known;
        } else {
            name.doubt |= doubt;
            name.is_general |= is_general;
            name.presence = Presence::InDoubt;
        }
    }
}

fn parse_definition(line: &[Token]) -> Parsed<Macro> {
    let name = line[2];
    if !name.is_name() || name.sym == sym::DEFINED {
        return Err(Fault::new(name.pos, "`#define` needs a macro's name"));
    }
    let mut definition = Macro {
        name: name.sym,
        params: None,
        is_variadic: false,
        body: vec![],
        origin: Origin::Fixed,
        start: line[0].pos,
        pos: name.pos,
    };
    let after_name = line[3];
    let newline_at = line.len() - 1;
    if after_name.sym == sym::LPAREN && after_name.flags & SPACE == 0 {
        let parameters = parse_parameters(line, 3)?;
        definition.params = Some(parameters.indices.len());
        definition.is_variadic = parameters.is_variadic;
        definition.body = line[parameters.close + 1..newline_at].to_vec();
        mark_parameters(&mut definition.body, &parameters)?;
    } else {
        definition.body = line[3..newline_at].to_vec();
    }
    match definition.body[..] {
        [edge, ..] | [.., edge] if edge.sym == sym::PASTE => {
            Err(Fault::new(edge.pos, "`##` needs a token on each side"))
        }
        _ => Ok(definition),
    }
}

/// Reads the parameter list whose `(` is `line[open]`.
fn parse_parameters(line: &[Token], open: usize) -> Parsed<Parameters> {
    let mut parameters = Parameters::default();
    let mut at = open + 1;
    let mut has_more = line[at].sym != sym::RPAREN;
    while has_more {
        let token = line[at];
        let is_ellipsis = token.sym == sym::ELLIPSIS;
        let name = if is_ellipsis { sym::VA_ARGS } else { token.sym };
        let index = parameters.indices.len() as Sym;
        let is_repeated = parameters.indices.insert(name, index).is_some();
        if is_repeated || !(token.is_name() || is_ellipsis) {
            let message = "expected the name of another macro parameter";
            return Err(Fault::new(token.pos, message));
        }
        at += 1;
        parameters.is_variadic = is_ellipsis;
        // GNU C's `rest...` gives the variable arguments a name.
        if !is_ellipsis && line[at].sym == sym::ELLIPSIS {
            parameters.is_variadic = true;
            at += 1;
        }
        match line[at].sym {
            sym::RPAREN => has_more = false,
            sym::COMMA if !parameters.is_variadic => at += 1,
            _ => {
                let message = "expected `)` after the macro's parameters";
                return Err(Fault::new(line[at].pos, message));
            }
        }
    }
    parameters.close = at;
    Ok(parameters)
}

/// Turns the names of `parameters` in `body` into [`Kind::Param`]s, and checks each `#`.
fn mark_parameters(body: &mut [Token], parameters: &Parameters) -> Parsed<()> {
    for token in body.iter_mut() {
        if token.is_name()
            && let Some(index) = parameters.indices.get(&token.sym)
        {
            token.kind = Kind::Param;
            token.sym = PARAM_BASE + index;
        }
    }
    let is_operand = |token: &Token| token.kind == Kind::Param || token.sym == sym::VA_OPT;
    for (at, token) in body.iter().enumerate() {
        if token.sym == sym::HASH && !body.get(at + 1).is_some_and(is_operand) {
            let message = "`#` must be followed by a macro parameter";
            return Err(Fault::new(token.pos, message));
        }
    }
    Ok(())
}
