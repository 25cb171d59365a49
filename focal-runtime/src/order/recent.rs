//! The latest launches, which are the suspects when a fault surfaces late.

use crate::profile::Label;
use crate::{Error, ErrorKind};

#[derive(Debug, Default)]
pub(super) struct Recent {
    launches: [&'static str; 8],
    count: usize,
}

impl Recent {
    #[inline]
    pub(super) fn push(&mut self, command: Option<Label<'_>>) {
        if let Some(Label::Kernel(kernel)) = command {
            self.launches[self.count % self.launches.len()] = kernel.name();
            self.count = self.count.wrapping_add(1);
        }
    }

    #[cold]
    pub(super) fn explain(&self, error: Error) -> Error {
        if error.kind() != ErrorKind::Driver || self.count == 0 {
            return error;
        }
        let size = self.launches.len();
        let names: Vec<String> = (self.count.saturating_sub(size)..self.count)
            .map(|i| format!("`{}`", self.launches[i % size]))
            .collect();
        error.note(format_args!(
            "Kernels run in the background, so an earlier one may be at fault. The latest launches, oldest first: {}. \
             Run with FOCAL_CHECK=1 to stop at the one that fails.",
            names.join(", ")
        ))
    }
}
