//! The builds of one kernel, ready for launches.

use std::sync::OnceLock;

use super::kernel::UntypedKernel;
use crate::base::error::{Result, refuse};
use crate::device::DeviceContext;
use crate::program::{Builds, Programs, Recipe};

pub(crate) struct KernelBuilds {
    /// The build that gets each launch first.
    pub(crate) first: UntypedKernel,
    /// The plain build, if `first` is a guarded one.
    plain: Option<UntypedKernel>,
    /// The build for the launches that `first` hands on, and how to make it.
    fully_guarded: OnceLock<UntypedKernel>,
    recipe: Option<Recipe>,
}

impl KernelBuilds {
    pub(crate) fn new(builds: Builds) -> Self {
        let untyped = |(raw, loaded)| UntypedKernel::new(raw, loaded);
        let (first, plain) = match builds.guarded {
            Some(guarded) => (guarded, Some(builds.plain)),
            None => (builds.plain, None),
        };
        Self {
            first: untyped(first),
            plain: plain.map(untyped),
            fully_guarded: OnceLock::new(),
            recipe: builds.fully_guarded,
        }
    }

    pub(crate) fn plain(&self) -> &UntypedKernel {
        self.plain.as_ref().unwrap_or(&self.first)
    }

    /// The build that guards everything. It hands on no launch. `programs` and `context` are the
    /// kernel's.
    #[cold]
    pub(crate) fn fully_guarded(
        &self,
        programs: &Programs,
        context: &DeviceContext,
    ) -> Result<&UntypedKernel> {
        if let Some(kernel) = self.fully_guarded.get() {
            return Ok(kernel);
        }
        let Some(recipe) = &self.recipe else {
            refuse!(
                OutOfBounds,
                "`strict` can't show that this launch stays within its memory, and the kernel \
                 can't be guarded: its build log says why"
            );
        };
        let (raw, loaded) = recipe.create(programs, context)?;
        Ok(self
            .fully_guarded
            .get_or_init(|| UntypedKernel::new(raw, loaded)))
    }
}
