//! What a kernel's body and comment say about its launches.

#![allow(dead_code)]

mod built_ins;
mod split;

pub(crate) use built_ins::is_built_in_function;
use split::Splitter;

use crate::Kernel;
use crate::bind::Evaluated;
use crate::parse::{Function, Scope};
use crate::preprocess::{Output, Preprocessor};
use crate::source::Fault;

pub(crate) struct Analysis<'a> {
    splitter: Splitter<'a>,
}

impl<'a> Analysis<'a> {
    pub(crate) fn new(
        preprocessor: &'a Preprocessor,
        output: &'a Output,
        functions: &'a [Function],
        _constants: &'a [Evaluated],
    ) -> Self {
        Self { splitter: Splitter::new(output, functions, &preprocessor.sources.symbols) }
    }

    pub(crate) fn kernel(&mut self, index: usize, kernel: &mut Kernel, scope: &mut Scope) -> Vec<Fault> {
        if self.splitter.is_splittable(index, scope) {
            kernel.facts.push_str("split");
        }
        vec![]
    }

    pub(crate) fn stray_contracts(&self) -> Vec<Fault> {
        vec![]
    }
}
