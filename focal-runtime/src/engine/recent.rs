//! The latest launches. When a fault shows up late, one of them is the likely cause.

use crate::base::descriptor::Text;
use crate::base::error::Error;
use crate::command::Described;

const KEPT: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Recent {
    /// How many launches there were. The next goes to this index, modulo `KEPT`.
    count: usize,
    /// Saves copying a name over itself.
    identities: [u64; KEPT],
    names: [Text; KEPT],
}

impl Recent {
    #[inline]
    pub(super) fn push(&mut self, kernel: &Described) {
        let slot = self.count % KEPT;
        self.count = self.count.wrapping_add(1);
        if self.identities[slot] != kernel.identity {
            self.identities[slot] = kernel.identity;
            self.names[slot].clone_from(&kernel.loaded.descriptor.name);
        }
    }

    #[cold]
    pub(super) fn explain(&self, error: Error) -> Error {
        if !error.may_report_a_kernel() || self.count == 0 {
            return error;
        }
        let launches = self.count.saturating_sub(KEPT)..self.count;
        let names: Vec<String> = launches
            .map(|launch| format!("`{}`", self.names[launch % KEPT]))
            .collect();
        error.note(format_args!(
            "Kernels run in the background, so an earlier one may be at fault. The latest \
             launches, oldest first: {}. Run with FOCAL_CHECK=1 to stop at the one that fails.",
            names.join(", ")
        ))
    }
}
