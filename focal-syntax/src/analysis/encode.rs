//! Terms as the text that the runtime's `facts` module reads.
//!
//! A line is a kind, then items that each begin with `;`. An item is a word and its operands. Those that compute
//! a value are steps, and refer to earlier ones by their number.

use std::collections::BTreeMap;

use super::term::{Id, Term, Terms, ZERO};
use super::uses::{Reach, Use};
use crate::parse::range;

/// The steps and the loop counters of one line, for which the runtime has room on its stack.
const MOST_STEPS: usize = 128;
const MOST_COUNTERS: usize = 5;

/// In the order of the variants.
const QUERIES: [&str; 5] = ["id", "size", "offset", "local", "dimensions"];
const OPERATORS: [&str; 14] = [
    "add", "sub", "mul", "div", "rem", "shl", "shr", "and", "or", "xor", "min", "max", "less",
    "equal",
];

#[derive(Default)]
pub(super) struct Line {
    pub(super) text: String,
    /// The term of each step. An assumption repeats its condition's.
    steps: Vec<Id>,
    counters: usize,
}

impl Line {
    pub(super) fn fits(&self) -> bool {
        self.steps.len() <= MOST_STEPS && self.counters <= MOST_COUNTERS
    }

    /// The number of the step that computes `id`, which is written if it is new.
    pub(super) fn step(&mut self, id: Id, terms: &Terms) -> usize {
        let (steps, mut at) = (&*self.steps, 0);
        while at < steps.len() {
            if steps[at] == id {
                return at;
            }
            at += 1;
        }
        let node = &terms[id];
        let mut step = |operand| self.step(operand, terms);
        let item = match node.term {
            Term::Number(value) => format!(";number {value}"),
            Term::Macro(value) => format!(
                ";macro {value} {}",
                node.label.as_deref().unwrap_or_default()
            ),
            Term::Argument(param, offset, scalar) => {
                format!(
                    ";argument {param} {offset} {} {}",
                    scalar.size(),
                    u8::from(scalar.is_signed())
                )
            }
            Term::Length(param) => format!(";len {param}"),
            Term::Side(param, d) => format!(";side {param} {d}"),
            Term::Launch(query, d) => format!(";{} {d}", QUERIES[query as usize]),
            Term::Iteration => {
                self.counters += 1;
                format!(";counter {}", self.counters - 1)
            }
            Term::Binary(operator, a, b) => {
                format!(";{} {} {}", OPERATORS[operator as usize], step(a), step(b))
            }
            Term::Not(a) => format!(";not {}", step(a)),
            Term::Select(test, a, b) => format!(";select {} {} {}", step(test), step(a), step(b)),
            Term::Wrap(a, scalar) => {
                format!(";wrap {} {} {}", step(a), range(scalar).0, range(scalar).1)
            }
            Term::Fit(a, least, greatest) => format!(";fit {} {least} {greatest}", step(a)),
            Term::Defined(a) => return step(a),
            // What holds one is never written, or else the line is dropped.
            Term::Opaque => String::new(),
        };
        self.text += &item;
        self.steps.push(id);
        self.steps.len() - 1
    }

    fn guarded(guards: &[Id], terms: &Terms) -> Self {
        let mut line = Self {
            text: "uses".into(),
            ..Self::default()
        };
        for &guard in guards {
            let step = line.step(guard, terms);
            if !matches!(terms[guard].term, Term::Defined(_)) {
                line.text += &format!(";assume {step}");
                line.steps.push(guard);
            }
        }
        line
    }

    /// Adds a use, unless there is no room for it.
    fn add(&mut self, used: &Use, terms: &Terms) -> bool {
        let (before, param) = (self.text.len(), used.param);
        let item = match used.reach {
            Reach::Memory {
                index,
                unit,
                bytes,
                element,
            } => {
                let index = self.step(index, terms);
                format!(";memory {index} {param} {unit} {bytes} {element}")
            }
            Reach::Pixels(suffix) => {
                let anywhere = self.step(ZERO, terms);
                format!(";pixels {anywhere} {param} {suffix}")
            }
        };
        self.text += &item;
        if !self.fits() {
            self.text.truncate(before);
        }
        self.fits()
    }
}

/// Writes a line for each set of guards, with the uses under it. Gives back those that are too large for one.
pub(super) fn write_uses<'u>(uses: &'u [Use], terms: &Terms, out: &mut String) -> Vec<&'u Use> {
    let mut by_guards: BTreeMap<&[Id], Vec<&Use>> = BTreeMap::new();
    uses.iter()
        .for_each(|used| by_guards.entry(&used.guards).or_default().push(used));
    let mut refused = vec![];
    for (guards, uses) in by_guards {
        let mut rest = &uses[..];
        while let [first, ..] = rest {
            let mut line = Line::guarded(guards, terms);
            let added = rest.iter().take_while(|used| line.add(used, terms)).count();
            if added == 0 {
                refused.push(*first);
            } else {
                out.extend([&line.text, "\n"]);
            }
            rest = &rest[added.max(1)..];
        }
    }
    refused
}
