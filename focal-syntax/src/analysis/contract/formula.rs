//! The condition of one contract. Its operators are C's, on integers that don't overflow.

use std::collections::HashMap;

use crate::analysis::lower::FormulaBuilder;
use crate::analysis::term::{Id, Term, Terms, ZERO};
use crate::bind::Evaluated;
use crate::bounds::formula::{self, Claim};
use crate::integer::operation::Operation;
use crate::lex::lex;
use crate::parse::{
    Meaning, Parsed, Scope, Value, integer_literal, is_comparison, precedence, range,
};
use crate::preprocess::Origin;
use crate::source::Fault;
use crate::symbols::{self as s, Sym, Symbols};
use crate::token::{Kind, Pos, Token, spell};
use crate::{Kernel, Number, ParamKind, TypeKind};

const MOST_TOKENS: usize = 100;
const FUNCTIONS: &str =
    "`len`, `global_size`, `local_size`, `num_groups`, `global_offset`, `min` and `max`";

pub(crate) struct Contract {
    pub(crate) text: String,
    /// The parameters whose lengths it names.
    pub(crate) lengths: Vec<usize>,
    /// Its line of the kernel's facts.
    pub(crate) encoded: String,
}

/// What a contract's names can stand for. `symbols` are those of the file.
pub(super) struct Names<'a> {
    pub(super) kernel: &'a Kernel,
    pub(super) scope: &'a Scope,
    pub(super) symbols: &'a Symbols,
    pub(super) constants: &'a HashMap<Sym, &'a Evaluated>,
}

struct Reader<'a> {
    tokens: &'a [Token],
    at: usize,
    /// Where the text ends.
    end: Pos,
    symbols: &'a Symbols,
    names: &'a Names<'a>,
    terms: Terms,
    /// The terms whose values a refusal gives, as they are written.
    shown: Vec<(Id, String)>,
    lengths: Vec<usize>,
    /// Whether any define given at run time could change it.
    is_fragile: bool,
}

/// A term, and whether it is written as a condition.
type Operand = (Id, bool);

/// Reads `text`, which begins at `pos`, with `symbols` for its spellings.
pub(super) fn read(
    text: &str,
    pos: Pos,
    names: &Names,
    symbols: &mut Symbols,
    is_fragile: bool,
) -> Parsed<Contract> {
    let text = text.trim_end().trim_end_matches([';', '.']);
    let tokens = lex(text, pos, symbols).tokens;
    let too_long = || {
        Fault::new(
            pos,
            format!("it is longer than the limit of {MOST_TOKENS} tokens: split it"),
        )
    };
    if tokens.len() > MOST_TOKENS {
        return Err(too_long());
    }
    let (end, terms, shown, lengths) = (
        pos + text.len() as Pos,
        Terms::new(tokens.len()),
        vec![],
        vec![],
    );
    let mut reader = Reader {
        tokens: &tokens,
        at: 0,
        end,
        symbols,
        names,
        terms,
        shown,
        lengths,
        is_fragile,
    };
    let (holds, is_condition) = reader.binary(1)?;
    if reader.at < tokens.len() {
        return Err(reader.unexpected("an operator"));
    } else if !is_condition {
        return Err(reader.unexpected("a comparison such as `>=`"));
    }
    let text = spell(&tokens, symbols);
    let origin = if reader.is_fragile {
        formula::Origin::FragileContract
    } else {
        formula::Origin::Contract
    };
    let mut builder = FormulaBuilder::new(origin, &reader.terms);
    let mut fits = builder.claim(holds, &Claim::Holds(text.clone()));
    for (id, label) in reader.shown {
        fits &= builder.claim(id, &Claim::Show(label));
    }
    if !fits {
        return Err(too_long());
    }
    Ok(Contract {
        text,
        lengths: reader.lengths,
        encoded: builder.finish(),
    })
}

impl Reader<'_> {
    fn peek(&self) -> Token {
        self.tokens.get(self.at).copied().unwrap_or(Token {
            pos: self.end,
            ..Token::END
        })
    }

    fn unexpected(&self, wanted: &str) -> Fault {
        let Token { sym, pos, .. } = self.peek();
        let found = if sym == 0 {
            "the end of the line".into()
        } else {
            format!("`{}`", self.symbols.text(sym))
        };
        Fault::new(pos, format!("expected {wanted}, found {found}"))
    }

    fn expect(&mut self, sym: Sym) -> Parsed<()> {
        if self.peek().sym != sym {
            return Err(self.unexpected(&format!("`{}`", self.symbols.text(sym))));
        }
        self.at += 1;
        Ok(())
    }

    /// Has a refusal give the value of `id`, which is written from token `start` to here.
    fn show(&mut self, id: Id, start: usize) {
        let label = spell(&self.tokens[start..self.at], self.symbols);
        if label.contains(char::is_alphabetic) && self.shown.iter().all(|shown| shown.1 != label) {
            self.shown.push((id, label));
        }
    }

    fn binary(&mut self, least: u8) -> Parsed<Operand> {
        let start = self.at;
        let (mut left, mut is_condition) = self.operand()?;
        while precedence(self.peek().sym) >= least {
            let Token {
                sym: operator, pos, ..
            } = self.peek();
            let compares = is_comparison(operator);
            if compares && is_condition {
                return Err(Fault::new(
                    pos,
                    "comparisons don't chain: join them with `&&`",
                ));
            } else if compares {
                self.show(left, start);
            }
            self.at += 1;
            let (second, (right, _)) = (self.at, self.binary(precedence(operator) + 1)?);
            if compares {
                self.show(right, second);
            }
            is_condition = compares || matches!(operator, s::AND | s::OR);
            left = if is_condition && !compares {
                let (a, b) = (self.terms.truth(left), self.terms.truth(right));
                self.terms.binary(
                    if operator == s::AND {
                        Operation::Min
                    } else {
                        Operation::Max
                    },
                    a,
                    b,
                )
            } else {
                self.terms.operate(operator, left, right)
            };
        }
        Ok((left, is_condition))
    }

    fn operand(&mut self) -> Parsed<Operand> {
        let (start, token) = (self.at, self.peek());
        let (text, wrong) = (
            self.symbols.text(token.sym),
            self.unexpected("an integer, a name or `(`"),
        );
        self.at += 1;
        let id = match (token.kind, token.sym) {
            (_, s::LPAREN) => {
                let inner = self.binary(1)?;
                return self.expect(s::RPAREN).map(|()| inner);
            }
            (_, s::NOT) => {
                let (operand, _) = self.operand()?;
                return Ok((self.terms.binary(Operation::Equal, operand, ZERO), true));
            }
            (_, s::MINUS) => {
                let (operand, _) = self.operand()?;
                return Ok((self.terms.binary(Operation::Sub, ZERO, operand), false));
            }
            (Kind::Number, _) => {
                return Ok((
                    self.terms.number(integer_literal(text).ok_or(wrong)?.0),
                    false,
                ));
            }
            (Kind::Name, _) if self.peek().sym == s::LPAREN => self.call(text, token.pos)?,
            (Kind::Name, _) => self
                .name(text)
                .map_err(|message| Fault::new(token.pos, message))?,
            _ => return Err(wrong),
        };
        self.show(id, start);
        Ok((id, false))
    }

    fn call(&mut self, function: &str, pos: Pos) -> Parsed<Id> {
        self.at += 1;
        let argument = self.symbols.text(self.peek().sym);
        let id = match function {
            "min" | "max" => {
                let (a, _) = self.binary(1)?;
                self.expect(s::COMMA)?;
                let (b, _) = self.binary(1)?;
                self.at -= 1;
                Some(self.terms.binary(
                    if function == "min" {
                        Operation::Min
                    } else {
                        Operation::Max
                    },
                    a,
                    b,
                ))
            }
            "len" => {
                let mut params = self.names.kernel.params.iter();
                let param = params
                    .position(|it| it.name == argument && matches!(it.kind, ParamKind::Pointer(_)));
                let param =
                    param.ok_or_else(|| self.unexpected("the name of a pointer parameter"))?;
                self.lengths.push(param);
                Some(self.terms.intern(Term::Length(param), (0, u64::MAX.into())))
            }
            "global_size" | "local_size" | "num_groups" | "global_offset" => {
                let d = argument.parse().ok().filter(|&d| d < 3);
                self.terms.work_item(
                    function,
                    d.ok_or_else(|| self.unexpected("the dimension 0, 1 or 2"))?,
                )
            }
            _ => None,
        };
        let id = id.ok_or_else(|| {
            Fault::new(
                pos,
                format!("unknown function `{function}`: there are {FUNCTIONS}"),
            )
        })?;
        self.at += 1;
        self.expect(s::RPAREN).map(|()| id)
    }

    /// The parameter or constant that `name` stands for.
    fn name(&mut self, name: &str) -> Result<Id, String> {
        let Names {
            kernel,
            scope,
            symbols,
            constants,
        } = self.names;
        let no_integer = || format!("`{name}` is no integer");
        if let Some(param) = kernel.params.iter().position(|param| param.name == name) {
            let scalar = match &kernel.params[param].kind {
                ParamKind::Pointer(_) => {
                    return Err(format!(
                        "`{name}` is a pointer: its length is `len({name})`"
                    ));
                }
                ParamKind::Value(ty)
                    if let TypeKind::Scalar(scalar) = ty.kind
                        && !scalar.is_float() =>
                {
                    scalar
                }
                ParamKind::Value(ty) if let TypeKind::Enum(values) = &ty.kind => values.scalar,
                _ => return Err(no_integer()),
            };
            return Ok(self
                .terms
                .intern(Term::Argument(param, 0, scalar), range(scalar)));
        }
        let sym = symbols.find(name).unwrap_or(0);
        let (value, is_unsure, definition) = match (constants.get(&sym), scope.meaning(sym)) {
            (Some(constant), _) => (
                constant.value,
                constant.is_unsure,
                Some(&constant.definition),
            ),
            (_, Meaning::Constant { value, is_unsure }) => (value, is_unsure, None),
            _ => {
                return Err(format!(
                    "`{name}` is neither a parameter of the kernel nor a constant of the file"
                ));
            }
        };
        let Value {
            number: Number::Int(value),
            ..
        } = value
        else {
            return Err(no_integer());
        };
        if is_unsure {
            return Err(format!(
                "`{name}` depends on the device, so the host can't know its value"
            ));
        }
        let literal =
            definition.filter(|definition| !definition.body.iter().any(|token| token.is_name()));
        match literal.map(|definition| definition.origin) {
            Some(Origin::Default) => {
                let id = self.terms.fresh(Term::Macro(value), (i128::MIN, i128::MAX));
                return Ok(self.terms.labelled(id, || name.into()));
            }
            Some(Origin::Fixed) => {}
            _ => self.is_fragile = true,
        }
        Ok(self.terms.number(value))
    }
}
