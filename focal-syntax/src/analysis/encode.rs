//! Terms as the text that the runtime's `facts` module reads.
//!
//! A line is a kind, then items that each begin with `;`. An item is a word and its operands. Those that compute
//! a value are steps, and refer to earlier ones by their number.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::term::{Id, Term, Terms, ZERO};
use super::uses::{Reach, Use};
use crate::parse::range;

/// The steps and the loop counters of one line, for which the runtime has room on its stack.
const MOST_STEPS: usize = 128;
const MOST_COUNTERS: usize = 5;

#[derive(Default)]
pub(super) struct Line {
    pub(super) text: String,
    steps: BTreeMap<Id, usize>,
    count: usize,
    counters: usize,
}

impl Line {
    pub(super) fn fits(&self) -> bool {
        self.count <= MOST_STEPS && self.counters <= MOST_COUNTERS
    }

    /// The number of the step that computes `id`, which is written if it is new.
    pub(super) fn step(&mut self, id: Id, terms: &Terms) -> usize {
        if let Some(&step) = self.steps.get(&id) {
            return step;
        }
        let term = terms[id].term;
        let (mut operands, count) = term.operands();
        for operand in &mut operands[..count] {
            *operand = self.step(*operand, terms);
        }
        let ([a, b, c], out) = (operands, &mut self.text);
        _ = match term {
            Term::Number(value) => write!(out, ";number {value}"),
            Term::Macro(value) => {
                write!(out, ";macro {value} {}", terms[id].label.as_deref().unwrap_or_default())
            }
            Term::Argument(param, offset, scalar) => {
                write!(out, ";argument {param} {offset} {} {}", scalar.size(), u8::from(scalar.is_signed()))
            }
            Term::Length(param) => write!(out, ";len {param}"),
            Term::Side(param, d) => write!(out, ";side {param} {d}"),
            Term::Launch(query, d) => {
                write!(out, ";{} {d}", ["id", "size", "offset", "local", "dimensions"][query as usize])
            }
            Term::Iteration => {
                self.counters += 1;
                write!(out, ";counter {}", self.counters - 1)
            }
            Term::Binary(operator, ..) => {
                let names = "add sub mul div rem shl shr and or xor min max less equal";
                write!(out, ";{} {a} {b}", names.split(' ').nth(operator as usize).unwrap_or_default())
            }
            Term::Not(_) => write!(out, ";not {a}"),
            Term::Select(..) => write!(out, ";select {a} {b} {c}"),
            Term::Wrap(_, scalar) => write!(out, ";wrap {a} {} {}", range(scalar).0, range(scalar).1),
            Term::Fit(_, least, greatest) => write!(out, ";fit {a} {least} {greatest}"),
            Term::Defined(_) | Term::Opaque => return a,
        };
        self.steps.insert(id, self.count);
        self.count += 1;
        self.count - 1
    }

    fn guarded(guards: &[Id], terms: &Terms) -> Self {
        let mut line = Self { text: "uses".into(), ..Self::default() };
        for &guard in guards {
            let step = line.step(guard, terms);
            if !matches!(terms[guard].term, Term::Defined(_)) {
                _ = write!(line.text, ";assume {step}");
                line.count += 1;
            }
        }
        line
    }

    /// Adds a use, unless there is no room for it.
    fn add(&mut self, used: &Use, terms: &Terms) -> bool {
        let (before, param) = (self.text.len(), used.param);
        _ = match used.reach {
            Reach::Memory { index, unit, bytes, element } => {
                let index = self.step(index, terms);
                write!(self.text, ";memory {index} {param} {unit} {bytes} {element}")
            }
            Reach::Pixels(suffix) => {
                let anywhere = self.step(ZERO, terms);
                write!(self.text, ";pixels {anywhere} {param} {suffix}")
            }
        };
        if !self.fits() {
            self.text.truncate(before);
        }
        self.fits()
    }
}

/// Writes a line for each set of guards, with the uses under it. Gives back those that are too large for one.
pub(super) fn write_uses<'u>(uses: &'u [Use], terms: &Terms, out: &mut String) -> Vec<&'u Use> {
    let mut by_guards: BTreeMap<&[Id], Vec<&Use>> = BTreeMap::new();
    uses.iter().for_each(|used| by_guards.entry(&used.guards).or_default().push(used));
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
