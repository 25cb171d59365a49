//! Formulas over a launch's ids, sizes and arguments, as `focal-syntax` encodes them.
//!
//! A line is a kind, then items that each begin with `;`. An item is a word and its operands. Those that compute
//! a value are steps, and refer to earlier ones by their number.

use std::str::FromStr;
use std::sync::atomic::AtomicU64;

use super::span::Span;

pub(super) const MOST_STEPS: usize = 128;
/// The global ids, then the loop counters.
pub(super) const VARIABLES: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Number(i128),
    Argument {
        param: usize,
        offset: usize,
        bytes: usize,
        is_signed: bool,
    },
    Len(usize),
    Side(usize, usize),
    Variable(usize),
    GlobalSize(usize),
    GlobalOffset(usize),
    LocalSize(usize),
    Dimensions,
    Binary(Operator, usize, usize),
    Not(usize),
    Select(usize, usize, usize),
    /// C's conversion to a type of this range.
    Wrap(usize, Span),
    /// A value outside this range has overflowed, and nothing is known of what the kernel then does.
    Fit(usize, Span),
    /// Only the work-items for which a condition holds go on.
    Assume(usize),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    And,
    Or,
    Xor,
    Min,
    Max,
    Less,
    Equal,
}

/// What is asked of the value of one step.
#[derive(Debug)]
pub(super) enum Claim {
    /// It is an index in `unit`s of bytes, from which `bytes` bytes of a buffer of `element`s are used.
    Memory {
        param: usize,
        unit: i128,
        bytes: i128,
        element: i128,
    },
    /// Where it is computed, an image is used by the built-ins with this suffix.
    Pixels { param: usize, suffix: String },
    /// It is the condition of the contract with this text.
    Holds(String),
    /// A broken contract gives its value under this name.
    Show(String),
}

#[derive(Debug, Default)]
pub(super) struct Formula {
    pub(super) steps: Vec<Step>,
    pub(super) claims: Vec<(usize, Claim)>,
    /// The steps that are the values of macros, which a define given at run time replaces.
    pub(super) macros: Vec<(usize, String)>,
    /// A digest of the numbers of the last launch that passed only after a search.
    pub(super) last_passed: AtomicU64,
}

fn next<'a, T: FromStr>(words: &mut impl Iterator<Item = &'a str>) -> Option<T> {
    words.next()?.parse().ok()
}

impl Formula {
    /// Reads the items of one line.
    pub(super) fn decode(items: &str) -> Option<Self> {
        let mut formula = Self::default();
        items.split(';').try_for_each(|item| formula.add(item))?;
        (formula.steps.len() <= MOST_STEPS).then_some(formula)
    }

    fn add(&mut self, item: &str) -> Option<()> {
        let words = &mut item.split(' ');
        let word = words.next()?;
        if !matches!(word, "memory" | "pixels" | "holds" | "show") {
            let step = Step::decode(word, words)?;
            self.macros
                .extend(words.next().map(|name| (self.steps.len(), name.to_owned())));
            self.steps.push(step);
            return Some(());
        }
        let (step, text) = (next(words)?, item.splitn(3, ' ').nth(2)?);
        let claim = match word {
            "memory" => Claim::Memory {
                param: next(words)?,
                unit: next(words)?,
                bytes: next(words)?,
                element: next(words)?,
            },
            "pixels" => Claim::Pixels {
                param: next(words)?,
                suffix: next(words)?,
            },
            "holds" => Claim::Holds(text.into()),
            _ => Claim::Show(text.into()),
        };
        self.claims.push((step, claim));
        Some(())
    }
}

impl Step {
    fn decode<'a>(word: &str, words: &mut impl Iterator<Item = &'a str>) -> Option<Self> {
        use Operator::*;
        Some(match word {
            "number" | "macro" => Self::Number(next(words)?),
            "argument" => Self::Argument {
                param: next(words)?,
                offset: next(words)?,
                bytes: next(words)?,
                is_signed: words.next()? == "1",
            },
            "len" => Self::Len(next(words)?),
            "side" => Self::Side(next(words)?, next(words)?),
            "id" => Self::Variable(next(words)?),
            "counter" => Self::Variable(3 + next::<usize>(words)?),
            "size" => Self::GlobalSize(next(words)?),
            "offset" => Self::GlobalOffset(next(words)?),
            "local" => Self::LocalSize(next(words)?),
            "dimensions" => words.next().map(|_| Self::Dimensions)?,
            "not" => Self::Not(next(words)?),
            "select" => Self::Select(next(words)?, next(words)?, next(words)?),
            "wrap" => Self::Wrap(next(words)?, Span::new(next(words)?, next(words)?)),
            "fit" => Self::Fit(next(words)?, Span::new(next(words)?, next(words)?)),
            "assume" => Self::Assume(next(words)?),
            _ => {
                let operators = [
                    Add, Sub, Mul, Div, Rem, Shl, Shr, And, Or, Xor, Min, Max, Less, Equal,
                ];
                let mut names =
                    "add sub mul div rem shl shr and or xor min max less equal".split(' ');
                Self::Binary(
                    operators[names.position(|name| name == word)?],
                    next(words)?,
                    next(words)?,
                )
            }
        })
    }
}
