//! What reading a text for the devices gives.

use std::sync::Arc;

use focal_syntax::Kernel;
use focal_syntax::guards::Guards;

use super::describe::{self, Constants};
use crate::base::descriptor::ProgramDescriptor;

#[derive(Debug)]
pub(super) enum Reread {
    Read(Box<Settled>),
    /// Why we can't tell what the device will compile.
    Unreadable(String),
}

/// A text as the devices read it.
#[derive(Debug)]
pub(super) struct Settled {
    /// It ends with checks of the signatures in `kernels`.
    pub(super) program: ProgramDescriptor,
    pub(super) kernels: Vec<Kernel>,
    /// Those of each kernel, if the text was read for them.
    pub(super) guards: Vec<Guards>,
    pub(super) constants: Arc<Constants>,
}

impl Settled {
    /// `bound` has the options that `read` was read with.
    pub(super) fn new(read: &focal_syntax::Program, bound: &ProgramDescriptor) -> Self {
        Self {
            program: describe::program(read, bound),
            kernels: read.kernels().to_vec(),
            guards: read.guards().to_vec(),
            constants: Arc::new(describe::constants(read)),
        }
    }

    pub(super) fn kernel(&self, name: &str) -> Option<&Kernel> {
        self.kernels.iter().find(|kernel| kernel.name() == name)
    }
}
