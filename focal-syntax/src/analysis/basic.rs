//! The choices that users' programs depend on, and that a basic walk therefore makes.
//!
//! They are which pointers `strict` lets into a safe launch, and whether Focal takes the choice of
//! the group size from the driver. No formula of a basic walk is kept.

use super::lower;
use super::term::Terms;
use super::walk::{Allowance, Insight, Library};
use crate::bounds::encode::asks_group_size;
use crate::parse::Scope;

pub(super) struct Basic {
    /// For each parameter, whether all its uses are followed and certain.
    pub(super) is_bound: Vec<bool>,
    /// Whether such a use depends on the size of a work-group.
    pub(super) needs_group_size: bool,
}

impl Basic {
    /// Walks the kernel at `index`.
    pub(super) fn of(
        index: usize,
        param_count: usize,
        library: &mut Library,
        scope: &mut Scope,
    ) -> Self {
        let function = &library.functions[index];
        let mut terms = Terms::new(function.body.len());
        let allowance = &mut Allowance::for_kernel(function);
        let insight = Insight::Basic;
        let (mut uses, _) =
            library.find_uses(index, param_count, scope, &mut terms, allowance, insight);
        let mut certain = uses.take(&mut terms);
        certain.retain(|used| used.is_certain);
        let written = lower::write_uses(&certain, &terms, library.symbols);
        for too_large in written.too_large {
            uses.lose_use(too_large);
        }
        let is_bound = |param| !uses.is_lost(param) && !uses.is_loose(param);
        Self {
            is_bound: (0..param_count).map(is_bound).collect(),
            needs_group_size: asks_group_size(&written.text),
        }
    }
}
