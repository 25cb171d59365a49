//! What a kernel's body and comment say about its launches.
//!
//! A body becomes a tree (`body`), which is run on formulas (`walk`, `term`). That gives the uses of its parameters
//! (`uses`), which are written for the runtime (`lower`) and for people (`describe`).

mod arithmetic;
mod body;
mod built_ins;
mod contract;
mod describe;
mod lower;
mod split;
mod term;
mod uses;
mod walk;

pub(crate) use built_ins::is_built_in_function;
use contract::{Contract, Contracts};
use split::Splitter;
use term::Terms;
use walk::Library;

use crate::bind::Evaluated;
use crate::bounds::encode::SPLIT;
use crate::parse::{Function, Scope};
use crate::preprocess::Output;
use crate::source::{Fault, Sources};
use crate::{Bound, Kernel, ParamKind};

/// The inferred conditions that are shown for one pointer.
const MOST_SHOWN: usize = 4;

pub(crate) struct Analysis<'a> {
    functions: &'a [Function],
    splitter: Splitter<'a>,
    library: Library<'a>,
    contracts: Contracts<'a>,
}

impl<'a> Analysis<'a> {
    pub(crate) fn new(
        sources: &'a Sources,
        output: &'a Output,
        functions: &'a [Function],
        constants: &'a [Evaluated],
    ) -> Self {
        Self {
            functions,
            splitter: Splitter::new(output, functions, &sources.symbols),
            library: Library::new(&output.tokens, functions, &sources.symbols),
            contracts: Contracts::new(sources, output, constants),
        }
    }

    /// Fills in the facts and bounds of `kernel`, which is function `index`, and gives its contracts' faults.
    pub(crate) fn kernel(
        &mut self,
        index: usize,
        kernel: &mut Kernel,
        scope: &mut Scope,
    ) -> Vec<Fault> {
        if self.splitter.is_splittable(index, scope) {
            kernel.facts.extend([SPLIT, "\n"]);
        }
        let mut faults = vec![];
        let contracts = self.contracts.of(&self.functions[index], kernel, scope);
        for contract in contracts {
            contract.map_or_else(
                |fault| faults.push(fault),
                |contract| declare(kernel, &contract),
            );
        }
        self.infer(index, kernel, scope);
        faults
    }

    fn infer(&mut self, index: usize, kernel: &mut Kernel, scope: &mut Scope) {
        let mut terms = Terms::new(self.functions[index].body.len());
        let mut uses = self
            .library
            .uses(index, kernel.params.len(), scope, &mut terms);
        let certain = uses.take_certain(&terms);
        for unchecked in lower::write_uses(&certain, &terms, &mut kernel.facts) {
            uses.lose(unchecked.param);
        }
        let mut rest = &certain[..];
        for (at, param) in kernel.params.iter_mut().enumerate() {
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|used| used.param == at));
            let ParamKind::Pointer(pointer) = &mut param.kind else {
                continue;
            };
            if !uses.is_lost(at) {
                pointer.bound = Bound::Proved;
            }
            for need in own
                .iter()
                .take(MOST_SHOWN)
                .filter_map(|used| describe::need(&param.name, used, &terms))
            {
                add_line(&mut pointer.bound_text, &need);
            }
            if own.len() > MOST_SHOWN {
                add_line(
                    &mut pointer.bound_text,
                    &format!("… and {} more", own.len() - MOST_SHOWN),
                );
            }
        }
    }

    /// A fault for each contract that belongs to none of the kernels so far.
    pub(crate) fn stray_contracts(&self) -> Vec<Fault> {
        self.contracts.strays()
    }
}

fn declare(kernel: &mut Kernel, contract: &Contract) {
    kernel.facts.push_str(&contract.encoded);
    for &param in &contract.lengths {
        if let ParamKind::Pointer(pointer) = &mut kernel.params[param].kind {
            pointer.bound = Bound::Declared;
            add_line(&mut pointer.bound_text, &contract.text);
        }
    }
}

fn add_line(text: &mut String, line: &str) {
    if text.rsplit('\n').next() != Some(line) {
        text.extend([if text.is_empty() { "" } else { "\n" }, line]);
    }
}
