//! The kernels that a context keeps, for `BuildOptions::kept`.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use crate::base::sync::lock;
use crate::command::KernelBuilds;
use crate::program::BuildOptions;

type ByOptions = HashMap<BuildOptions, Arc<KernelBuilds>>;

/// By the address of the static that describes a kernel. No entry holds the context, so it still
/// ends with its last handle.
#[derive(Default)]
pub(crate) struct KeptKernels(Mutex<HashMap<usize, ByOptions>>);

impl KeptKernels {
    pub(crate) fn find(&self, kernel: usize, options: &BuildOptions) -> Option<Arc<KernelBuilds>> {
        lock(&self.0).get(&kernel)?.get(options).cloned()
    }

    /// Keeps `builds`, unless another thread came first.
    pub(crate) fn keep(&self, kernel: usize, options: &BuildOptions, builds: &Arc<KernelBuilds>) {
        lock(&self.0)
            .entry(kernel)
            .or_default()
            .entry(options.clone())
            .or_insert_with(|| builds.clone());
    }
}
