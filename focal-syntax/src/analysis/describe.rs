//! Writes uses as conditions that people can read. C's conversions are left out.

use super::term::{Term, TermId, Terms};
use super::uses::{Bytes, Reach, Use};
use crate::integer::operation::Operation;
use crate::integer::operator::BinaryOperator;

/// A precedence at which nothing needs parentheses.
const LOOSEST: u8 = 0;
/// A precedence at which every binary operator needs parentheses.
const TIGHTEST: u8 = u8::MAX;

/// What `used` needs of the pointer `name`, such as
/// `len(x) > global_id(0), where global_id(0) < n`.
pub(super) fn need(name: &str, used: &Use, terms: &Terms) -> Option<String> {
    let Reach::Memory(Bytes {
        index,
        unit,
        count: bytes,
        element,
    }) = used.reach
    else {
        return None;
    };
    let mut text = Text {
        out: format!("len({name})"),
        terms,
    };
    if unit % element != 0 || bytes % element != 0 {
        text.out += &format!(" * {element} >= ");
        text.scaled(index, unit, bytes);
    } else if bytes == element {
        text.out += " > ";
        text.scaled(index, unit / element, 0);
    } else {
        text.out += " >= ";
        text.scaled(index, unit / element, bytes / element);
    }
    let mut separator = ", where ";
    for &guard in &used.guards {
        if !matches!(terms[guard].term, Term::Defined(_)) {
            text.out += separator;
            text.term(guard, BinaryOperator::And.precedence());
            separator = " && ";
        }
    }
    Some(text.out)
}

struct Text<'a> {
    out: String,
    terms: &'a Terms,
}

impl Text<'_> {
    /// Writes `index * factor + addend`, without the parts that have no effect.
    fn scaled(&mut self, index: TermId, factor: u64, addend: u64) {
        if factor == 1 {
            self.term(index, BinaryOperator::Add.precedence());
        } else {
            self.term(index, BinaryOperator::Mul.precedence());
            self.out += &format!(" * {factor}");
        }
        if addend != 0 {
            self.out += &format!(" + {addend}");
        }
    }

    /// Writes a term, in parentheses if its operator's precedence is below `context`.
    fn term(&mut self, id: TermId, context: u8) {
        let node = &self.terms[id];
        if let Some(label) = &node.label {
            self.out += label;
            return;
        }
        match node.term {
            _ if self.terms.is_large(id) => self.out.push('…'),
            Term::Number(value) => self.out += &value.to_string(),
            Term::Wrap(inner, _)
            | Term::Fit(inner, _)
            | Term::Whole(inner)
            | Term::Unless(inner, _) => self.term(inner, context),
            Term::Not(inner) => self.negation(inner, context),
            Term::Select(test, first, second) => {
                self.bracketed(&[("(", test), (" ? ", first), (" : ", second)]);
            }
            Term::Binary(operation, left, right) => self.binary(operation, left, right, context),
            _ => self.out.push('…'),
        }
    }

    fn negation(&mut self, condition: TermId, context: u8) {
        match self.terms[condition].term {
            Term::Binary(Operation::Less, left, right) => {
                self.infix(left, BinaryOperator::GreaterOrEqual, right, context);
            }
            Term::Binary(Operation::Equal, left, right) => {
                self.infix(left, BinaryOperator::NotEqual, right, context);
            }
            _ => {
                self.out.push('!');
                self.term(condition, TIGHTEST);
            }
        }
    }

    fn binary(&mut self, operation: Operation, left: TermId, right: TermId, context: u8) {
        let operator = match operation {
            Operation::Max if self.terms.are_conditions(left, right) => BinaryOperator::Or,
            Operation::Min if self.terms.are_conditions(left, right) => BinaryOperator::And,
            Operation::Max => return self.bracketed(&[("max(", left), (", ", right)]),
            Operation::Min => return self.bracketed(&[("min(", left), (", ", right)]),
            Operation::Or => BinaryOperator::BitOr,
            Operation::Xor => BinaryOperator::BitXor,
            Operation::And => BinaryOperator::BitAnd,
            Operation::Equal => BinaryOperator::Equal,
            Operation::Less => BinaryOperator::Less,
            Operation::Shl => BinaryOperator::Shl,
            Operation::Shr => BinaryOperator::Shr,
            Operation::Add => BinaryOperator::Add,
            Operation::Sub => BinaryOperator::Sub,
            Operation::Mul => BinaryOperator::Mul,
            Operation::Div => BinaryOperator::Div,
            Operation::Rem => BinaryOperator::Rem,
        };
        self.infix(left, operator, right, context);
    }

    fn infix(&mut self, left: TermId, operator: BinaryOperator, right: TermId, context: u8) {
        let precedence = operator.precedence();
        let needs_parentheses = precedence < context;
        if needs_parentheses {
            self.out.push('(');
        }
        self.term(left, precedence);
        self.out.push(' ');
        self.out += operator.text();
        self.out.push(' ');
        self.term(right, precedence + 1);
        if needs_parentheses {
            self.out.push(')');
        }
    }

    /// Writes each term after its text, and then a `)`.
    fn bracketed(&mut self, items: &[(&str, TermId)]) {
        for &(before, id) in items {
            self.out += before;
            self.term(id, LOOSEST);
        }
        self.out.push(')');
    }
}
