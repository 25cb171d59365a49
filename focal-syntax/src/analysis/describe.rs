//! Uses as conditions that people can read. C's conversions are left out.

use super::term::{Id, Term, Terms};
use super::uses::{Reach, Use};
use crate::integer::operation::Operation;
use crate::parse::precedence;
use crate::symbols::{self as s, Sym};

/// How tightly a name or a call binds.
const ATOM: u8 = 11;

/// What `used` needs of the pointer `name`, such as `len(x) > global_id(0), where global_id(0) < n`.
pub(super) fn need(name: &str, used: &Use, terms: &Terms) -> Option<String> {
    let Reach::Memory {
        index,
        unit,
        bytes,
        element,
    } = used.reach
    else {
        return None;
    };
    let (start, factor, rest) = match (unit % element, bytes % element) {
        (0, 0) if bytes == element => (format!("len({name}) > "), unit / element, 0),
        (0, 0) => (format!("len({name}) >= "), unit / element, bytes / element),
        _ => (format!("len({name}) * {element} >= "), unit, bytes),
    };
    let mut text = Text { out: start, terms };
    text.term(
        index,
        precedence(if factor == 1 { s::PLUS } else { s::STAR }),
    );
    if factor != 1 {
        text.out += &format!(" * {factor}");
    }
    if rest != 0 {
        text.out += &format!(" + {rest}");
    }
    let mut joint = ", where ";
    for &guard in &used.guards {
        if !matches!(terms[guard].term, Term::Defined(_)) {
            text.out += std::mem::replace(&mut joint, " && ");
            text.term(guard, precedence(s::AND));
        }
    }
    Some(text.out)
}

struct Text<'a> {
    out: String,
    terms: &'a Terms,
}

impl Text<'_> {
    /// Writes a term, in parentheses unless it binds at least as tightly as `least`.
    fn term(&mut self, id: Id, least: u8) {
        let terms = self.terms;
        match (&terms[id].label, terms[id].term) {
            (Some(label), _) => self.out += label,
            (_, Term::Number(value)) => self.out += &value.to_string(),
            (_, Term::Wrap(inner, _) | Term::Fit(inner, ..)) => self.term(inner, least),
            (_, Term::Not(inner)) => match terms[inner].term {
                Term::Binary(Operation::Less, a, b) => self.infix(a, (s::GE, " >= "), b, least),
                Term::Binary(Operation::Equal, a, b) => self.infix(a, (s::NE, " != "), b, least),
                _ => self.list(&[("!", inner)], "", ATOM),
            },
            (_, Term::Select(test, a, b)) => {
                self.list(&[("(", test), (" ? ", a), (" : ", b)], ")", 0)
            }
            (_, Term::Binary(operator, a, b)) => {
                let sign = match operator {
                    Operation::Max if terms.are_conditions(a, b) => (s::OR, " || "),
                    Operation::Min if terms.are_conditions(a, b) => (s::AND, " && "),
                    Operation::Max => return self.list(&[("max(", a), (", ", b)], ")", 0),
                    Operation::Min => return self.list(&[("min(", a), (", ", b)], ")", 0),
                    Operation::Or => (s::PIPE, " | "),
                    Operation::Xor => (s::CARET, " ^ "),
                    Operation::And => (s::AMP, " & "),
                    Operation::Equal => (s::EQ, " == "),
                    Operation::Less => (s::LT, " < "),
                    Operation::Shl => (s::SHL, " << "),
                    Operation::Shr => (s::SHR, " >> "),
                    Operation::Add => (s::PLUS, " + "),
                    Operation::Sub => (s::MINUS, " - "),
                    Operation::Mul => (s::STAR, " * "),
                    Operation::Div => (s::SLASH, " / "),
                    Operation::Rem => (s::PERCENT, " % "),
                };
                self.infix(a, sign, b, least);
            }
            _ => self.out.push('…'),
        }
    }

    fn infix(&mut self, a: Id, (operator, sign): (Sym, &str), b: Id, least: u8) {
        let level = precedence(operator);
        if level < least {
            self.out.push('(');
        }
        self.term(a, level);
        self.out += sign;
        self.term(b, level + 1);
        if level < least {
            self.out.push(')');
        }
    }

    /// Writes each term after its text, and then `end`.
    fn list(&mut self, items: &[(&str, Id)], end: &str, least: u8) {
        for &(before, id) in items {
            self.out += before;
            self.term(id, least);
        }
        self.out += end;
    }
}
