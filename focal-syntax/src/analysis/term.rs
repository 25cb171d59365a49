//! Terms: integer formulas over a launch's ids, sizes and arguments. Equal terms share one id.
//!
//! Their arithmetic is that of mathematics. C's wrapping and overflow are terms of their own.
//! A condition is a term that is 0 or 1.

use crate::integer::operation::Operation;
use crate::integer::span::Span;
use crate::model::Scalar;

/// An index into [`Terms`].
pub(super) type TermId = usize;
pub(super) const ZERO: TermId = 0;
pub(super) const ONE: TermId = 1;
pub(super) const FALSE: TermId = ZERO;
pub(super) const TRUE: TermId = ONE;

/// The bit of [`Node::leaves`] for everything that a launch gives.
pub(super) const LAUNCH: u64 = 1 << 63;

/// The most parts of a term that may be walked as a tree, counting each as often as it is used.
const MOST_PARTS: u32 = 250;
/// The most levels of a larger term. One that can't be kept is replaced by a [`Term::Opaque`].
const MOST_LEVELS: u32 = 100;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Term {
    Number(i128),
    /// The integer at `offset` in a parameter that is passed by value.
    Argument {
        param: usize,
        offset: u64,
        scalar: Scalar,
    },
    /// The number of elements that a pointer parameter is given.
    Length(usize),
    /// The condition that a pointer parameter is not null.
    IsGiven(usize),
    ImageSize {
        param: usize,
        dimension: u8,
    },
    /// What a work-item function gives in one dimension.
    Launch(Query, u8),
    /// The number of passes that a loop has made so far.
    Iteration,
    /// A value that can be known only by running the kernel.
    Opaque,
    Binary(Operation, TermId, TermId),
    Not(TermId),
    /// A condition, the value where it holds, and the value elsewhere.
    Select(TermId, TermId, TermId),
    /// C's conversion to a type.
    Wrap(TermId, Scalar),
    /// A value that must lie in a range. If it doesn't, what the kernel does is unknown.
    Fit(TermId, Span),
    /// A value, and a condition under which a device may compute another one.
    Unless(TermId, TermId),
    /// A condition that always holds. As a guard, it makes a [`Term::Fit`] part of the check.
    Defined(TermId),
    /// A condition that stays one guard, although it joins several.
    Whole(TermId),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Query {
    GlobalId,
    GlobalSize,
    GlobalOffset,
    LocalSize,
    WorkDim,
}

/// A term, and what is known about it.
pub(super) struct Node {
    pub(super) term: Term,
    /// The values that it can have in any launch.
    pub(super) range: Span,
    /// Whether it is or holds a [`Term::Opaque`].
    pub(super) is_opaque: bool,
    /// A bit for each opaque term and each iteration in it, and perhaps [`LAUNCH`]. Terms that have
    /// no bit in common have no such part in common.
    pub(super) leaves: u64,
    /// The name that people know it by, if it has one.
    pub(super) label: Option<String>,
    parts: u32,
    levels: u32,
    /// The previous node in its bucket.
    previous: Option<TermId>,
}

pub(super) struct Terms {
    nodes: Vec<Node>,
    /// For each hash, the latest node. A `HashMap` would take a tenth of the time of an
    /// unoptimised macro.
    buckets: Vec<Option<TermId>>,
    /// Whether a term may have more than [`MOST_PARTS`].
    allows_large: bool,
}

impl std::ops::Index<TermId> for Terms {
    type Output = Node;

    fn index(&self, id: TermId) -> &Node {
        &self.nodes[id]
    }
}

impl Terms {
    /// Makes room for the terms of a text with about `token_count` tokens.
    pub(super) fn new(token_count: usize) -> Self {
        let mut terms = Self {
            nodes: Vec::with_capacity(64),
            buckets: vec![None; (token_count / 4 + 32) | 1],
            allows_large: false,
        };
        // These get the ids `ZERO` and `ONE`.
        terms.intern(Term::Number(0), Span::point(0));
        terms.intern(Term::Number(1), Span::point(1));
        terms
    }

    /// Keeps terms that are large as trees, because they use some parts many times.
    pub(super) fn allowing_large(mut self) -> Self {
        self.allows_large = true;
        self
    }

    /// Whether a term is too large to be walked as a tree.
    pub(super) fn is_large(&self, id: TermId) -> bool {
        self.nodes[id].parts > MOST_PARTS
    }

    /// Adds a term without operands that equals no other term.
    pub(super) fn fresh(&mut self, term: Term, range: Span) -> TermId {
        self.nodes.push(Node {
            term,
            range,
            is_opaque: matches!(term, Term::Opaque),
            leaves: 1 << (self.nodes.len() % 63),
            label: None,
            parts: 1,
            levels: 1,
            previous: None,
        });
        self.nodes.len() - 1
    }

    /// A new condition that may hold or not.
    pub(super) fn opaque(&mut self) -> TermId {
        self.fresh(Term::Opaque, Span::CONDITION)
    }

    /// The number of earlier passes of a new loop. If data decides one of the loop's `limits`, it
    /// also decides which passes there are.
    pub(super) fn pass_number(&mut self, limits: &[TermId]) -> TermId {
        if limits.iter().any(|&limit| self[limit].is_opaque) {
            self.fresh(Term::Opaque, Span::COUNTS)
        } else {
            self.fresh(Term::Iteration, Span::COUNTS)
        }
    }

    /// The id of `term`, which is added if it is new.
    pub(super) fn intern(&mut self, term: Term, range: Span) -> TermId {
        let operands: &[TermId] = match term {
            Term::Select(test, first, second) => &[test, first, second],
            Term::Binary(_, left, right) | Term::Unless(left, right) => &[left, right],
            Term::Not(operand)
            | Term::Wrap(operand, _)
            | Term::Fit(operand, _)
            | Term::Defined(operand)
            | Term::Whole(operand) => &[operand],
            _ => &[],
        };
        let nodes = &*self.nodes;
        let bucket = hash(&term, operands) % self.buckets.len();
        let previous = self.buckets[bucket];
        let mut candidate = previous;
        while let Some(id) = candidate {
            if nodes[id].term == term {
                return id;
            }
            candidate = nodes[id].previous;
        }
        let mut parts: u32 = 1;
        let mut levels = 1;
        let mut is_opaque = false;
        let is_from_launch = operands.is_empty() && !matches!(term, Term::Number(_));
        let mut leaves = if is_from_launch { LAUNCH } else { 0 };
        for &operand in operands {
            parts = parts.saturating_add(nodes[operand].parts);
            levels = levels.max(nodes[operand].levels + 1);
            is_opaque |= nodes[operand].is_opaque;
            leaves |= nodes[operand].leaves;
        }
        // An opaque term in the place of these would hide what they require.
        let is_requirement = matches!(term, Term::Fit(..) | Term::Defined(_));
        let is_manageable = !is_opaque && levels <= MOST_LEVELS;
        let may_be_large = self.allows_large && (is_manageable || is_requirement);
        if parts > MOST_PARTS && !may_be_large {
            return self.fresh(Term::Opaque, range);
        }
        let id = nodes.len();
        self.buckets[bucket] = Some(id);
        self.nodes.push(Node {
            term,
            range,
            is_opaque,
            leaves,
            label: None,
            parts,
            levels,
            previous,
        });
        id
    }

    /// Makes `guard` count as one that says something about `subject`.
    pub(super) fn relate(&mut self, guard: TermId, subject: TermId) {
        self.nodes[guard].leaves |= self.nodes[subject].leaves;
    }

    /// Gives a term a label, unless it has one.
    pub(super) fn label(&mut self, id: TermId, label: impl FnOnce() -> String) {
        self.nodes[id].label.get_or_insert_with(label);
    }

    /// Whether any term depends on the size of a work-group.
    pub(super) fn has_group_size(&self) -> bool {
        let mut nodes = self.nodes.iter();
        nodes.any(|node| matches!(node.term, Term::Launch(Query::LocalSize, _)))
    }

    pub(super) fn as_number(&self, id: TermId) -> Option<i128> {
        match self.nodes[id].term {
            Term::Number(value) => Some(value),
            _ => None,
        }
    }

    pub(super) fn lies_in(&self, id: TermId, range: Span) -> bool {
        self.nodes[id].range.lies_in(range)
    }

    /// Whether both are conditions. Their minimum is then their `&&`, and their maximum their `||`.
    pub(super) fn are_conditions(&self, left: TermId, right: TermId) -> bool {
        self.lies_in(left, Span::CONDITION) && self.lies_in(right, Span::CONDITION)
    }
}

fn hash(term: &Term, operands: &[TermId]) -> usize {
    match (term, operands) {
        (Term::Number(value), _) => *value as usize,
        (Term::Argument { param, offset, .. }, _) => param + *offset as usize,
        (_, [first, second, third]) => first * 31 + second * 7 + third,
        (_, [first, second]) => first * 31 + second * 7,
        (_, [first]) => first * 31,
        _ => 0,
    }
}
