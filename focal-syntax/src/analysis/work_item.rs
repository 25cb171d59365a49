//! OpenCL's work-item functions, as terms.

use super::term::{Query, Term, TermId, Terms};
use crate::integer::arithmetic::Arithmetic;
use crate::integer::operation::Operation;
use crate::integer::span::Span;

impl Terms {
    /// What the function `get_<name>` gives in `dimension`, if there is such a function.
    pub(super) fn work_item(&mut self, name: &str, dimension: u8) -> Option<TermId> {
        let mut ask = |query, range| self.intern(Term::Launch(query, dimension), range);
        let id = match name {
            "global_id" => ask(Query::GlobalId, Span::COUNTS),
            "global_offset" => ask(Query::GlobalOffset, Span::COUNTS),
            "global_size" => ask(Query::GlobalSize, Span::POSITIVE_COUNTS),
            "local_size" => ask(Query::LocalSize, Span::POSITIVE_COUNTS),
            "num_groups" => {
                let items = self.work_item("global_size", dimension)?;
                self.by_group_size(Operation::Div, items, dimension)?
            }
            "local_id" => {
                let index = self.index_in_launch(dimension)?;
                self.by_group_size(Operation::Rem, index, dimension)?
            }
            "group_id" => {
                let index = self.index_in_launch(dimension)?;
                self.by_group_size(Operation::Div, index, dimension)?
            }
            _ => return None,
        };
        self.label(id, || format!("{name}({dimension})"));
        Some(id)
    }

    /// A work-item's global id, counted from the launch's first one.
    fn index_in_launch(&mut self, dimension: u8) -> Option<TermId> {
        let id = self.work_item("global_id", dimension)?;
        let first = self.work_item("global_offset", dimension)?;
        Some(self.intern(Term::Binary(Operation::Sub, id, first), Span::COUNTS))
    }

    /// The quotient or the remainder of `count` and the size of a work-group.
    fn by_group_size(
        &mut self,
        operation: Operation,
        count: TermId,
        dimension: u8,
    ) -> Option<TermId> {
        let group_size = self.work_item("local_size", dimension)?;
        Some(self.operate(operation, count, group_size))
    }
}
