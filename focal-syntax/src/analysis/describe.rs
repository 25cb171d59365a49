//! Uses as conditions that people can read. C's conversions are left out.

use super::term::{Id, Operator, Term, Terms};
use super::uses::{Reach, Use};

/// How tightly a name or a call binds.
const ATOM: u8 = 11;

/// What `used` needs of the pointer `name`, such as `len(x) > global_id(0), where global_id(0) < n`.
pub(super) fn need(name: &str, used: &Use, terms: &Terms) -> Option<String> {
    let Reach::Memory { index, unit, bytes, element } = used.reach else { return None };
    let times = |factor: u64| match factor {
        1 => text(index, 9, terms),
        _ => format!("{} * {factor}", text(index, 10, terms)),
    };
    let mut line = match (unit % element, bytes % element) {
        (0, 0) if bytes == element => format!("len({name}) > {}", times(unit / element)),
        (0, 0) => format!("len({name}) >= {} + {}", times(unit / element), bytes / element),
        _ => format!("len({name}) * {element} >= {} + {bytes}", times(unit)),
    };
    let guards = used.guards.iter().filter(|&&guard| !matches!(terms[guard].term, Term::Defined(_)));
    for (at, &guard) in guards.enumerate() {
        line.extend([if at == 0 { ", where " } else { " && " }, &text(guard, 2, terms)]);
    }
    Some(line)
}

/// A term, in parentheses unless it binds at least as tightly as `least`.
fn text(id: Id, least: u8, terms: &Terms) -> String {
    let infix = |a, sign: &str, b, level: u8| {
        (format!("{} {sign} {}", text(a, level, terms), text(b, level + 1, terms)), level)
    };
    let (text, level) = match (&terms[id].label, terms[id].term) {
        (Some(label), _) => return label.clone(),
        (_, Term::Number(value)) => return value.to_string(),
        (_, Term::Wrap(inner, _) | Term::Fit(inner, ..)) => return text(inner, least, terms),
        (_, Term::Not(inner)) => match terms[inner].term {
            Term::Binary(Operator::Less, a, b) => infix(a, ">=", b, 7),
            Term::Binary(Operator::Equal, a, b) => infix(a, "!=", b, 6),
            _ => (format!("!{}", text(inner, ATOM, terms)), ATOM),
        },
        (_, Term::Select(test, a, b)) => {
            (format!("{} ? {} : {}", text(test, 1, terms), text(a, 1, terms), text(b, 0, terms)), 0)
        }
        (_, Term::Binary(operator, a, b)) => {
            let of_conditions = terms.are_conditions(a, b);
            let call = |name| (format!("{name}({}, {})", text(a, 0, terms), text(b, 0, terms)), ATOM);
            match operator {
                Operator::Max if of_conditions => infix(a, "||", b, 1),
                Operator::Min if of_conditions => infix(a, "&&", b, 2),
                Operator::Max => call("max"),
                Operator::Min => call("min"),
                Operator::Or => infix(a, "|", b, 3),
                Operator::Xor => infix(a, "^", b, 4),
                Operator::And => infix(a, "&", b, 5),
                Operator::Equal => infix(a, "==", b, 6),
                Operator::Less => infix(a, "<", b, 7),
                Operator::Shl => infix(a, "<<", b, 8),
                Operator::Shr => infix(a, ">>", b, 8),
                Operator::Add => infix(a, "+", b, 9),
                Operator::Sub => infix(a, "-", b, 9),
                Operator::Mul => infix(a, "*", b, 10),
                Operator::Div => infix(a, "/", b, 10),
                Operator::Rem => infix(a, "%", b, 10),
            }
        }
        _ => return "…".into(),
    };
    if level < least { format!("({text})") } else { text }
}
