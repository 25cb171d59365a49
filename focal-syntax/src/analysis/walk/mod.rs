//! Runs a kernel's body on terms instead of numbers, and notes each use of its memory and images.
//!
//! A use comes with its guards: the conditions under which a work-item gets there. When the value
//! of a pointer can't be followed, its parameter is marked as lost, and no bound is proved for it.
//!
//! `Walker` is defined in `walker`, and most other files add its methods for one part of C.

mod access;
mod allowance;
mod built_ins;
mod call;
mod counter;
mod expression;
mod insight;
mod library;
mod loops;
mod memory;
mod numbers;
mod place;
mod sites;
mod statement;
mod stepping;
mod steps;
mod value;
mod variables;
mod vector_logic;
mod vectors;
mod walker;

pub(super) use allowance::Allowance;
pub(super) use insight::Insight;
pub(super) use library::Library;
pub(super) use sites::Sites;
use walker::Walker;

use super::term::Terms;
use super::uses::{Owner, Uses};
use crate::parse::Scope;

impl Library<'_> {
    /// The uses that the kernel at `index`, which has `param_count` parameters, makes.
    pub(super) fn find_uses(
        &mut self,
        index: usize,
        param_count: usize,
        scope: &mut Scope,
        terms: &mut Terms,
        allowance: &mut Allowance,
        insight: Insight,
    ) -> (Uses, Sites) {
        let mut walker = Walker::new(self, index, param_count, scope, terms, allowance, insight);
        let body = walker.frame.body.clone();
        for slot in 0..body.parameter_count.min(param_count) {
            let value = walker.parameter(slot);
            walker.set(slot, value);
        }
        walker.run_all(&body.statements);
        walker.lose_strays();
        if walker.gave_up {
            walker.sites = Sites::default();
        }
        if walker.gave_up || !body.is_whole {
            for param in 0..param_count {
                walker.uses.lose(Owner::Param(param));
            }
            for &callee in &*walker.library.callees(index, walker.scope) {
                walker.sites.add_unfollowed(callee);
            }
        }
        (walker.uses, walker.sites)
    }
}
