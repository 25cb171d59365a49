//! Memory that the host is using: mapped, or in a blocking command.

use std::ops::Range;

use super::Use;
use super::history::{common, overlap};
use crate::Result;
use crate::error::refuse;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holder {
    /// Lasts as long as the user likes, so a conflict is an error.
    Map,
    /// Ends by itself, so a conflict waits.
    Blocking,
    /// A command that waits for a blocking one. Later commands line up behind it, or readers could starve it.
    Waiting,
}

#[derive(Debug)]
struct Claim {
    id: u64,
    holder: Holder,
    block: u64,
    bytes: Range<usize>,
    write: bool,
}

#[derive(Debug, Default)]
pub(super) struct Claims(Vec<Claim>);

impl Claims {
    pub(super) fn add(&mut self, id: u64, holder: Holder, used: &Use<'_>) {
        self.0.push(Claim {
            id,
            holder,
            block: used.history.id,
            bytes: used.bytes.clone(),
            write: used.write,
        });
    }

    pub(super) fn remove(&mut self, id: u64) {
        self.0.retain(|claim| claim.id != id);
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn conflicts(&self, used: &Use<'_>) -> impl Iterator<Item = &Claim> {
        self.0.iter().filter(|claim| {
            claim.block == used.history.id
                && (claim.write || used.write)
                && overlap(&claim.bytes, &used.bytes)
        })
    }

    /// A mapping that stands in the way of `used`.
    fn mapping(&self, used: &Use<'_>) -> Option<&Claim> {
        self.conflicts(used)
            .find(|claim| claim.holder == Holder::Map)
    }

    pub(super) fn check_unmapped(&self, used: &Use<'_>) -> Result<()> {
        if let Some(claim) = self.mapping(used) {
            let shared = common(&claim.bytes, &used.bytes).len();
            let purpose = if claim.write { "writing" } else { "reading" };
            let what = used.parameter.map_or("the buffer".to_owned(), |name| {
                format!("the memory given for `{name}`")
            });
            refuse!(
                Conflict,
                "{shared} bytes of {what} are mapped for {purpose}; drop the mapping's guard first"
            );
        }
        Ok(())
    }

    pub(super) fn is_mapped(&self, used: &Use<'_>) -> bool {
        self.mapping(used).is_some()
    }

    /// Whether a command that arrived at `turn` must wait.
    pub(super) fn is_busy(&self, used: &Use<'_>, turn: u64) -> bool {
        self.conflicts(used).any(|claim| {
            claim.holder == Holder::Blocking || (claim.holder == Holder::Waiting && claim.id < turn)
        })
    }

    pub(super) fn any_blocking(&self) -> bool {
        self.0.iter().any(|claim| claim.holder == Holder::Blocking)
    }
}
