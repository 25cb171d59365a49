//! Which accesses in the source are covered by formulas, each time that the kernel makes them.

use std::collections::HashSet;
use std::ops::Range;

use super::library::Library;
use crate::analysis::uses::{PlaceId, Uses};
use crate::parse::Scope;
use crate::parse::tree::{Expr, ExprKind, Statement};

#[derive(Default)]
pub(crate) struct Sites {
    /// The tokens of each access that was met, and a place that it needs to be covered.
    met: Vec<(Range<usize>, Option<PlaceId>)>,
    /// The end of each access that was met and can't be proved. Few accesses end together.
    unproved: Vec<usize>,
    /// The functions that have a call which was not followed.
    unfollowed: Vec<usize>,
}

impl Sites {
    pub(super) fn add(&mut self, site: &Expr, needs: Option<PlaceId>) {
        self.met.push((site.tokens.clone(), needs));
    }

    pub(super) fn add_unproved(&mut self, site: &Expr) {
        self.unproved.push(site.tokens.end);
    }

    pub(super) fn add_unfollowed(&mut self, function: usize) {
        self.unfollowed.push(function);
    }

    /// Adds the accesses in a statement that no work-item gets to.
    pub(super) fn add_unreached(&mut self, statement: &Statement) {
        let mut statements = vec![statement];
        let mut expressions: Vec<&Expr> = vec![];
        while let Some(statement) = statements.pop() {
            match statement {
                Statement::Block(inner) => statements.extend(inner),
                Statement::Evaluate(expression) => expressions.push(expression),
                Statement::Declare(_, value) | Statement::Return(value, _) => {
                    expressions.extend(value)
                }
                Statement::If(branch) => {
                    expressions.push(&branch.test);
                    statements.extend([&branch.first, &branch.second]);
                }
                Statement::Loop(repetition) => {
                    expressions.extend(repetition.test.iter().chain(&repetition.step));
                    statements.push(&repetition.body);
                }
                Statement::Switch(switch) => {
                    expressions.push(&switch.test);
                    statements.extend(switch.cases.iter().map(|(case, _)| case));
                }
                Statement::Jump | Statement::Assembly(_) => {}
            }
        }
        while let Some(expression) = expressions.pop() {
            if let ExprKind::Index(_)
            | ExprKind::Dereference(_)
            | ExprKind::Member(_)
            | ExprKind::Call(..) = expression.kind
            {
                self.add(expression, None);
            }
            expressions.extend(expression.operands());
        }
    }

    /// The accesses that are proved, now that the formulas for `uses` are written.
    pub(crate) fn proved(
        mut self,
        uses: &Uses,
        library: &mut Library,
        scope: &Scope,
    ) -> HashSet<Range<usize>> {
        for (site, needs) in &self.met {
            if needs.is_some_and(|place| !uses.is_covered(place)) {
                self.unproved.push(site.end);
            }
        }
        self.unproved.sort_unstable();
        let unknown = unknown_bodies(self.unfollowed, library, scope);
        let mut proved = HashSet::new();
        for (site, _) in self.met {
            let begun = unknown.partition_point(|body| body.start <= site.start);
            let is_in_unknown = begun > 0 && unknown[begun - 1].contains(&site.start);
            if !is_in_unknown && self.unproved.binary_search(&site.end).is_err() {
                proved.insert(site);
            }
        }
        proved
    }
}

/// The tokens of `functions` and of all that they may call, in their order.
fn unknown_bodies(
    mut functions: Vec<usize>,
    library: &mut Library,
    scope: &Scope,
) -> Vec<Range<usize>> {
    let mut seen = HashSet::new();
    let mut bodies = vec![];
    while let Some(function) = functions.pop() {
        if seen.insert(function) {
            for overload in library.overloads(function) {
                bodies.push(library.functions[overload].body.clone());
                functions.extend(&*library.callees(overload, scope));
            }
        }
    }
    bodies.sort_unstable_by_key(|body| body.start);
    bodies
}
