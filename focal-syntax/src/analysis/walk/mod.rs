//! Runs a kernel's body on terms instead of numbers, and notes each use of its buffers and images.
//!
//! A use comes with its guards: the conditions under which a work-item gets there. When the value
//! of a pointer can't be followed, its parameter is marked as lost, and no bound is proved for it.
//!
//! `Walker` is defined in `walker`, and the files for expressions, statements, loops, calls, memory
//! and variables add its methods.

mod allowance;
mod call;
mod expression;
mod library;
mod loops;
mod memory;
mod statement;
mod value;
mod variables;
mod walker;

pub(super) use allowance::Allowance;
pub(super) use library::Library;
use walker::Walker;

use super::term::Terms;
use super::uses::Uses;
use crate::parse::Scope;

impl Library<'_> {
    /// The uses that the kernel at `index` makes of its `param_count` parameters.
    pub(super) fn find_uses(
        &mut self,
        index: usize,
        param_count: usize,
        scope: &mut Scope,
        terms: &mut Terms,
        allowance: &mut Allowance,
    ) -> Uses {
        let mut walker = Walker::new(self, index, param_count, scope, terms, allowance);
        let body = walker.frame.body.clone();
        for slot in 0..body.parameter_count.min(param_count) {
            let value = walker.parameter(slot);
            walker.set(slot, value);
        }
        walker.run_all(&body.statements);
        if walker.gave_up || !body.is_whole {
            for param in 0..param_count {
                walker.uses.lose(param);
            }
        }
        walker.uses
    }
}
