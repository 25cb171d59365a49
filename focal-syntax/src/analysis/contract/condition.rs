//! The condition of one contract. Its operators are C's, on integers that don't overflow.

use std::ops::Range;

use super::names::{Names, Resolved};
use crate::analysis::lower::FormulaBuilder;
use crate::analysis::term::{Term, TermId, Terms, ZERO};
use crate::bounds::formula::{Claim, DIMENSIONS, Origin};
use crate::integer::arithmetic::Arithmetic;
use crate::integer::operation::Operation;
use crate::integer::operator::{BinaryOperator, UnaryOperator};
use crate::integer::span::Span;
use crate::integer::types::range;
use crate::lex::lex;
use crate::parse::tree::{Chain, Expr, ExprKind};
use crate::parse::{Dialect, Parsed, Parser, Scope};
use crate::source::Fault;
use crate::symbols::{self as sym, Symbols};
use crate::token::{Kind, Pos, Token, spell};

const MOST_TOKENS: usize = 100;
const FUNCTIONS: &str =
    "`len`, `global_size`, `local_size`, `num_groups`, `global_offset`, `min` and `max`";

pub(crate) struct Contract {
    pub(crate) text: String,
    /// The parameters whose lengths it names.
    pub(crate) lengths: Vec<usize>,
    /// Its line of the kernel's encoded bounds.
    pub(crate) encoded: String,
}

/// Turns the expression of a contract into a term.
struct Translator<'a> {
    /// The parser that read the expression, which words the faults of syntax.
    parser: Parser<'a>,
    tokens: &'a [Token],
    symbols: &'a Symbols,
    names: &'a Names<'a>,
    terms: Terms,
    /// The terms whose values a refusal shows, each with its text.
    shown: Vec<(TermId, String)>,
    lengths: Vec<usize>,
}

/// Reads `text`, which begins at `pos`, and adds its spellings to `symbols`.
pub(super) fn read(text: &str, pos: Pos, names: &Names, symbols: &mut Symbols) -> Parsed<Contract> {
    let text = text.trim_end().trim_end_matches([';', '.']);
    let mut tokens = lex(text, pos, symbols).tokens;
    let token_count = tokens.len();
    if token_count > MOST_TOKENS {
        return Err(too_long(pos));
    }
    tokens.push(Token {
        kind: Kind::Newline,
        pos: pos + text.len() as Pos,
        ..Token::END
    });
    // `Names` resolves a contract's names, so the parser needs none.
    let mut scope = Scope::default();
    let mut parser = Parser::new(&tokens, symbols, &mut scope, Dialect::Contract);
    let parsed = parser.expression();
    let end = parser.index();
    let mut translator = Translator {
        parser,
        tokens: &tokens,
        symbols,
        names,
        terms: Terms::new(token_count),
        shown: vec![],
        lengths: vec![],
    };
    let expression = parsed.map_err(|fault| translator.first_fault(fault))?;
    let condition = translator.term(&expression)?;
    if end < token_count {
        return Err(translator.unexpected(end, "an operator"));
    }
    if !is_condition(&expression) {
        return Err(translator.unexpected(end, "a comparison such as `>=`"));
    }
    let text = spell(&tokens[..token_count], symbols);
    translator
        .finish(condition, text)
        .ok_or_else(|| too_long(pos))
}

fn too_long(pos: Pos) -> Fault {
    let message = format!("it is longer than the limit of {MOST_TOKENS} tokens: split it");
    Fault::new(pos, message)
}

/// Whether `expression` is written as a condition, and not as a number.
fn is_condition(expression: &Expr) -> bool {
    match &expression.kind {
        ExprKind::Unary(UnaryOperator::Not, _) => true,
        ExprKind::Chain(chain) => {
            let operator = chain.links[0].operator;
            operator.is_comparison() || operator.is_logical()
        }
        _ => false,
    }
}

impl<'a> Translator<'a> {
    /// The contract that requires `condition`, unless it is too large for a formula.
    fn finish(self, condition: TermId, text: String) -> Option<Contract> {
        let mut builder = FormulaBuilder::new(Origin::Contract, &self.terms);
        let mut fits = builder.claim(condition, &Claim::Holds(text.clone()));
        for (id, label) in self.shown {
            fits &= builder.claim(id, &Claim::Show(label));
        }
        fits.then(|| Contract {
            text,
            lengths: self.lengths,
            encoded: builder.finish(),
        })
    }

    /// `syntax_fault`, or the fault of a name or call before it, which is often its cause.
    fn first_fault(&mut self, syntax_fault: Fault) -> Fault {
        for (at, token) in self.tokens.iter().enumerate() {
            if !token.is_name() || token.pos >= syntax_fault.pos {
                continue;
            }
            let is_argument_of_query = at >= 2 && self.is_query(at - 2);
            let checked = if self.is_query(at) {
                self.query(at)
            } else if is_argument_of_query || self.tokens[at + 1].sym == sym::LPAREN {
                continue;
            } else {
                self.name(at)
            };
            if let Err(fault) = checked {
                return fault;
            }
        }
        syntax_fault
    }

    /// Whether token `at` begins a call of a function other than `min` and `max`.
    fn is_query(&self, at: usize) -> bool {
        self.tokens[at].is_name()
            && self.tokens[at + 1].sym == sym::LPAREN
            && !matches!(self.text(at), "min" | "max")
    }

    fn term(&mut self, expression: &Expr) -> Parsed<TermId> {
        let tokens = expression.tokens.clone();
        let named = match &expression.kind {
            ExprKind::Integer(value, _) => return Ok(self.terms.number(*value)),
            ExprKind::Unary(UnaryOperator::Not, operand) => {
                let operand = self.term(operand)?;
                return Ok(self.terms.exact(BinaryOperator::Equal, operand, ZERO));
            }
            ExprKind::Unary(UnaryOperator::Minus, operand) => {
                let operand = self.term(operand)?;
                return Ok(self.terms.exact(BinaryOperator::Sub, ZERO, operand));
            }
            ExprKind::Chain(chain) => return self.chain(chain, tokens),
            ExprKind::Name(_) => self.name(tokens.start)?,
            ExprKind::Call(_, arguments) => match self.text(tokens.start) {
                "min" => self.extreme(Operation::Min, arguments, &tokens)?,
                "max" => self.extreme(Operation::Max, arguments, &tokens)?,
                _ => self.query(tokens.start)?,
            },
            _ => return Err(self.unexpected(tokens.start, "an integer, a name or `(`")),
        };
        self.show(named, tokens);
        Ok(named)
    }

    fn chain(&mut self, chain: &Chain, tokens: Range<usize>) -> Parsed<TermId> {
        let mut left = self.term(&chain.first)?;
        for (index, link) in chain.links.iter().enumerate() {
            let compares = link.operator.is_comparison();
            if compares {
                if index > 0 || is_condition(&chain.first) {
                    let pos = self.tokens[link.operator_at].pos;
                    let message = "comparisons don't chain: join them with `&&`";
                    return Err(Fault::new(pos, message));
                }
                self.show(left, tokens.start..link.operator_at);
            }
            let right = self.term(&link.operand)?;
            if compares {
                self.show(right, link.operator_at + 1..tokens.end);
            }
            left = self.terms.exact(link.operator, left, right);
        }
        Ok(left)
    }

    /// Makes a refusal show the value of `id`, which is written as `tokens`.
    fn show(&mut self, id: TermId, tokens: Range<usize>) {
        let label = spell(&self.tokens[tokens], self.symbols);
        let has_name = label.contains(char::is_alphabetic);
        if has_name && self.shown.iter().all(|(_, shown)| *shown != label) {
            self.shown.push((id, label));
        }
    }

    /// The term of the name at token `at`.
    fn name(&mut self, at: usize) -> Parsed<TermId> {
        let name = self.text(at);
        let resolved = self.names.resolve(name);
        let resolved = resolved.map_err(|message| Fault::new(self.tokens[at].pos, message))?;
        Ok(match resolved {
            Resolved::Parameter { param, scalar } => {
                let argument = Term::Argument {
                    param,
                    offset: 0,
                    scalar,
                };
                self.terms.intern(argument, range(scalar))
            }
            Resolved::Constant(value) => self.terms.number(value),
        })
    }

    /// The call at token `at` of a function that asks about the launch. Its argument is one token.
    fn query(&mut self, at: usize) -> Parsed<TermId> {
        let function = self.text(at);
        let argument_at = at + 2;
        let argument = self.text(argument_at);
        let id = match function {
            "len" => {
                let Some(param) = self.names.pointer(argument) else {
                    return Err(self.unexpected(argument_at, "the name of a pointer parameter"));
                };
                self.lengths.push(param);
                self.terms.intern(Term::Length(param), Span::COUNTS)
            }
            "global_size" | "local_size" | "num_groups" | "global_offset" => {
                let id = match argument.parse::<u8>() {
                    Ok(dimension) if usize::from(dimension) < DIMENSIONS => {
                        self.terms.work_item(function, dimension)
                    }
                    _ => None,
                };
                id.ok_or_else(|| self.unexpected(argument_at, "the dimension 0, 1 or 2"))?
            }
            _ => {
                let message = format!("unknown function `{function}`: there are {FUNCTIONS}");
                return Err(Fault::new(self.tokens[at].pos, message));
            }
        };
        let after = self.tokens.get(argument_at + 1);
        if after.is_none_or(|after| after.sym != sym::RPAREN) {
            return Err(self.unexpected(argument_at + 1, "`)`"));
        }
        Ok(id)
    }

    /// A call of `min` or `max`, which is written as `tokens`.
    fn extreme(
        &mut self,
        operation: Operation,
        arguments: &[Expr],
        tokens: &Range<usize>,
    ) -> Parsed<TermId> {
        let mut operands = vec![];
        for argument in arguments {
            operands.push(self.term(argument)?);
        }
        let close_at = tokens.end - 1;
        match operands[..] {
            [left, right] => Ok(self.terms.operate(operation, left, right)),
            [] => Err(self.unexpected(close_at, "an integer, a name or `(`")),
            [_] => Err(self.unexpected(close_at, "`,`")),
            _ => {
                // The second argument may have parentheses between it and its comma.
                let mut after_second = arguments[1].tokens.end..close_at;
                let comma_at = after_second.find(|&at| self.tokens[at].sym == sym::COMMA);
                Err(self.unexpected(comma_at.unwrap_or(close_at), "`)`"))
            }
        }
    }

    fn text(&self, at: usize) -> &'a str {
        self.symbols.text(self.tokens[at].sym)
    }

    fn unexpected(&self, at: usize, wanted: &str) -> Fault {
        self.parser.unexpected_at(at, wanted)
    }
}
