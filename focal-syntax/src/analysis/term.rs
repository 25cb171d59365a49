//! Integer formulas over a launch's ids, sizes and arguments. Equal formulas share one [`Id`].
//!
//! Their arithmetic is that of mathematics: C's limits are terms of their own. A condition is 0 or 1.

use crate::Scalar;
use crate::integer::operation::Operation;
use crate::parse::{range, wrap};

/// An index into [`Terms`].
pub(super) type Id = usize;
pub(super) const FALSE: Id = 0;
pub(super) const TRUE: Id = 1;
pub(super) const ZERO: Id = FALSE;

/// The terms that one may hold, each counted as often as it is used. A larger one is [`Term::Opaque`].
const MOST_WEIGHT: u32 = 250;
const UNBOUNDED: (i128, i128) = (i128::MIN, i128::MAX);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Term {
    Number(i128),
    /// The integer at a byte of a parameter that is passed by value.
    Argument(usize, u64, Scalar),
    Length(usize),
    /// An image's size in one dimension.
    Side(usize, u8),
    Launch(Query, u8),
    /// The passes that a loop has made so far.
    Iteration,
    /// A macro's value, which a define given at run time may replace.
    Macro(i128),
    /// Something that only running the kernel would tell.
    Opaque,
    Binary(Operation, Id, Id),
    Not(Id),
    Select(Id, Id, Id),
    /// A conversion to a type, modulo its range.
    Wrap(Id, Scalar),
    /// A value that must lie in a range, or else nothing is known of what the kernel does.
    Fit(Id, i128, i128),
    /// A condition that always holds, and brings a [`Term::Fit`] into a check.
    Defined(Id),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Query {
    GlobalId,
    GlobalSize,
    GlobalOffset,
    LocalSize,
    WorkDim,
}

pub(super) struct Node {
    pub(super) term: Term,
    /// The least and greatest values that it has in any launch.
    pub(super) range: (i128, i128),
    /// Whether it holds a [`Term::Opaque`].
    pub(super) is_opaque: bool,
    /// What people call it, if not by its parts.
    pub(super) label: Option<String>,
    weight: u32,
    /// The one before it in its bucket.
    previous: Option<Id>,
}

pub(super) struct Terms {
    nodes: Vec<Node>,
    /// By hash, the latest node. A library's map would take a tenth of an unoptimised macro's time.
    buckets: Vec<Option<Id>>,
}

impl std::ops::Index<Id> for Terms {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id]
    }
}

impl Term {
    pub(super) fn operands(self) -> ([Id; 3], usize) {
        match self {
            Self::Select(a, b, c) => ([a, b, c], 3),
            Self::Binary(_, a, b) => ([a, b, 0], 2),
            Self::Not(a) | Self::Wrap(a, _) | Self::Fit(a, ..) | Self::Defined(a) => ([a, 0, 0], 1),
            _ => ([0; 3], 0),
        }
    }
}

impl Terms {
    /// Room for the terms of about so many tokens.
    pub(super) fn new(tokens: usize) -> Self {
        let mut terms = Self {
            nodes: Vec::with_capacity(64),
            buckets: vec![None; (tokens / 4 + 32) | 1],
        };
        terms.number(0);
        terms.number(1);
        terms
    }

    /// A term that equals no other.
    pub(super) fn fresh(&mut self, term: Term, range: (i128, i128)) -> Id {
        let is_opaque = matches!(term, Term::Opaque);
        self.nodes.push(Node {
            term,
            range,
            is_opaque,
            label: None,
            weight: 1,
            previous: None,
        });
        self.nodes.len() - 1
    }

    /// A condition that may hold or not.
    pub(super) fn opaque(&mut self) -> Id {
        self.fresh(Term::Opaque, (0, 1))
    }

    pub(super) fn intern(&mut self, term: Term, range: (i128, i128)) -> Id {
        let (nodes, (operands, count)) = (&*self.nodes, term.operands());
        let hash = match term {
            Term::Number(value) => value as usize,
            Term::Argument(param, offset, _) => param + offset as usize,
            _ => operands[0] * 31 + operands[1] * 7 + operands[2],
        };
        let bucket = hash % self.buckets.len();
        let previous = self.buckets[bucket];
        let mut next = previous;
        while let Some(id) = next {
            if nodes[id].term == term {
                return id;
            }
            next = nodes[id].previous;
        }
        let (mut weight, mut is_opaque) = (1, false);
        for &operand in &operands[..count] {
            weight += nodes[operand].weight;
            is_opaque |= nodes[operand].is_opaque;
        }
        if weight > MOST_WEIGHT {
            return self.fresh(Term::Opaque, range);
        }
        self.buckets[bucket] = Some(nodes.len());
        self.nodes.push(Node {
            term,
            range,
            is_opaque,
            label: None,
            weight,
            previous,
        });
        self.nodes.len() - 1
    }

    pub(super) fn labelled(&mut self, id: Id, label: impl FnOnce() -> String) -> Id {
        self.nodes[id].label.get_or_insert_with(label);
        id
    }

    pub(super) fn number(&mut self, value: i128) -> Id {
        self.intern(Term::Number(value), (value, value))
    }

    pub(super) fn as_number(&self, id: Id) -> Option<i128> {
        if let Term::Number(value) = self.nodes[id].term {
            Some(value)
        } else {
            None
        }
    }

    pub(super) fn lies_in(&self, id: Id, (least, greatest): (i128, i128)) -> bool {
        let range = self.nodes[id].range;
        least <= range.0 && range.1 <= greatest
    }

    /// Whether the lesser of two terms is their `&&`, and the greater their `||`.
    pub(super) fn are_conditions(&self, a: Id, b: Id) -> bool {
        self.lies_in(a, (0, 1)) && self.lies_in(b, (0, 1))
    }

    pub(super) fn binary(&mut self, operator: Operation, a: Id, b: Id) -> Id {
        use Operation::*;
        if let (Some(a), Some(b)) = (self.as_number(a), self.as_number(b))
            && let Some(value) = operator.apply(a, b)
        {
            return self.number(value);
        }
        let (x, y) = (self.nodes[a].range, self.nodes[b].range);
        let range = match (operator, a, b) {
            (Add, ZERO, other) | (Add | Sub | Shl | Shr, other, ZERO) => return other,
            (Mul, TRUE, other) | (Mul | Div, other, TRUE) => return other,
            (Mul, ZERO, _) | (Mul, _, ZERO) => return ZERO,
            (Min | Max, ..) if x.1 <= y.0 || y.1 <= x.0 => {
                return if (x.1 <= y.0) == (operator == Min) {
                    a
                } else {
                    b
                };
            }
            (Less, ..) if x.1 < y.0 || y.1 <= x.0 => return if x.1 < y.0 { TRUE } else { FALSE },
            (And | Or, ..) if self.are_conditions(a, b) => {
                return self.binary(if operator == And { Min } else { Max }, a, b);
            }
            (Less | Equal, ..) => (0, 1),
            (Min, ..) => (x.0.min(y.0), x.1.min(y.1)),
            (Max, ..) => (x.0.max(y.0), x.1.max(y.1)),
            (Div | Rem, ..) if x.0 >= 0 && y.0 > 0 => (0, x.1),
            _ => UNBOUNDED,
        };
        self.intern(Term::Binary(operator, a, b), range)
    }

    /// Whether `id` is not 0, as a condition.
    pub(super) fn truth(&mut self, id: Id) -> Id {
        if self.lies_in(id, (0, 1)) {
            return id;
        }
        let is_zero = self.binary(Operation::Equal, id, ZERO);
        self.not(is_zero)
    }

    pub(super) fn not(&mut self, condition: Id) -> Id {
        match self.nodes[condition].term {
            Term::Number(value) => Id::from(value == 0),
            Term::Not(inner) => inner,
            _ => self.intern(Term::Not(condition), (0, 1)),
        }
    }

    pub(super) fn all(&mut self, conditions: &[Id]) -> Id {
        conditions
            .iter()
            .fold(TRUE, |all, &next| self.binary(Operation::Min, all, next))
    }

    pub(super) fn select(&mut self, condition: Id, a: Id, b: Id) -> Id {
        let (x, y) = (self.nodes[a].range, self.nodes[b].range);
        match condition {
            FALSE => b,
            _ if condition == TRUE || a == b => a,
            _ => self.intern(Term::Select(condition, a, b), (x.0.min(y.0), x.1.max(y.1))),
        }
    }

    /// C's conversion to an integer type.
    pub(super) fn convert(&mut self, id: Id, scalar: Scalar) -> Id {
        match self.nodes[id].term {
            _ if scalar == Scalar::Bool => self.truth(id),
            _ if self.lies_in(id, range(scalar)) => id,
            Term::Number(value) => self.number(wrap(value, scalar)),
            Term::Wrap(inner, wider) if wider.size() >= scalar.size() => {
                self.convert(inner, scalar)
            }
            _ => self.intern(Term::Wrap(id, scalar), range(scalar)),
        }
    }

    pub(super) fn fit(&mut self, id: Id, range: (i128, i128)) -> Id {
        if self.lies_in(id, range) {
            id
        } else {
            self.intern(Term::Fit(id, range.0, range.1), range)
        }
    }
}
