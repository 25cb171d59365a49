//! A second walk of a kernel, which follows longer calls and reads past hints to the compiler.
//!
//! Under `strict`, a pointer's `Bound` decides which generated methods are `unsafe`, so a change in
//! either direction would break users' programs. That is why the first walk must not learn anything
//! new. What this walk finds proves no bound, and refuses only a launch that is certain to overrun.

use std::borrow::Cow;
use std::collections::HashSet;

use super::term::Terms;
use super::uses::{Findings, Reach};
use super::walk::{Allowance, Library};
use super::{hints, lower};
use crate::bounds::encode::origin_word;
use crate::bounds::formula::Origin;
use crate::model::Kernel;
use crate::parse::{Function, Scope};
use crate::preprocess::Output;
use crate::symbols::Symbols;

/// A file's kernels share this many further tokens of calls, and so many more for each token of the
/// file. That keeps the time linear.
const SPARE_TOKENS: usize = 100_000;
const SPARE_TOKENS_PER_TOKEN: usize = 4;
/// The most of them that one kernel gets, so that a recursion doesn't use them all up.
const SPARE_TOKENS_PER_KERNEL: usize = 25_000;
/// Calls seldom make many terms, so their tokens count this much less when room is made for terms.
const CALL_DISCOUNT: usize = 8;

pub(super) struct SecondWalk<'a> {
    functions: &'a [Function],
    library: Library<'a>,
    has_hints: bool,
    spare_tokens: usize,
}

impl<'a> SecondWalk<'a> {
    pub(super) fn new(output: &'a Output, functions: &'a [Function], symbols: &'a Symbols) -> Self {
        let tokens = hints::close_gaps(output, symbols);
        Self {
            functions,
            has_hints: matches!(tokens, Cow::Owned(_)),
            spare_tokens: SPARE_TOKENS + SPARE_TOKENS_PER_TOKEN * tokens.len(),
            library: Library::new(tokens, functions, symbols),
        }
    }

    /// Whether it may get further than a first walk that ended with `allowance`.
    pub(super) fn may_find_more(&self, allowance: &Allowance) -> bool {
        self.has_hints || (allowance.fell_short && self.spare_tokens > 0)
    }

    /// Walks `kernel`, which is function `index`, and adds the formulas that its bounds lack.
    pub(super) fn run(&mut self, index: usize, kernel: &mut Kernel, scope: &mut Scope) -> Findings {
        let function = &self.functions[index];
        let lent = self.spare_tokens.min(SPARE_TOKENS_PER_KERNEL);
        let mut allowance = Allowance::for_kernel(function);
        allowance.tokens += lent;
        let mut terms = Terms::new(function.body.len() + lent / CALL_DISCOUNT);
        let param_count = kernel.params.len();
        let mut all_uses =
            self.library
                .find_uses(index, param_count, scope, &mut terms, &mut allowance);
        self.spare_tokens -= lent.saturating_sub(allowance.tokens);

        let mut uses = all_uses.take_certain(&terms);
        // A launch with the wrong pixels stays within its memory, so it must not become an error.
        uses.retain(|used| matches!(used.reach, Reach::Memory { .. }));
        let mut formulas = String::new();
        lower::write_uses(Origin::SecondWalk, &uses, &terms, &mut formulas);
        let added = without_known(&formulas, &kernel.facts);
        kernel.facts += &added;
        Findings { uses, terms }
    }
}

/// The lines of `formulas` that the first walk has not already written in `facts`.
fn without_known(formulas: &str, facts: &str) -> String {
    let known: HashSet<&str> = facts
        .split_inclusive('\n')
        .filter_map(|line| line.strip_prefix(origin_word(Origin::Body)))
        .collect();
    let items_start = origin_word(Origin::SecondWalk).len();
    formulas
        .split_inclusive('\n')
        .filter(|line| !known.contains(&line[items_start..]))
        .collect()
}
