//! Finds out what a kernel's body and comment say about its launches.
//!
//! The body is run on formulas instead of numbers (`walk`, `term`). That gives the uses of the
//! kernel's parameters (`uses`), which are written for the runtime (`lower`) and for people
//! (`describe`). `contract` reads the bounds that the author declares, and `split` decides whether
//! a launch may be divided.

mod arithmetic;
mod contract;
mod describe;
mod local_memory;
mod lower;
mod split;
mod term;
mod uses;
mod walk;
mod work_item;

use contract::{Contract, Contracts};
use split::Splitter;
use term::Terms;
use uses::Use;
use walk::Library;

use crate::bounds::encode::{LOCAL_MEMORY, SPLIT};
use crate::macro_values::MacroValue;
use crate::model::{Bound, Kernel, ParamKind};
use crate::parse::{Function, Scope};
use crate::preprocess::Output;
use crate::source::{Fault, Sources};

/// The most inferred conditions that are shown for one pointer.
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
        macro_values: &'a [MacroValue],
    ) -> Self {
        Self {
            functions,
            splitter: Splitter::new(output, functions, &sources.symbols),
            library: Library::new(&output.tokens, functions, &sources.symbols),
            contracts: Contracts::new(sources, output, macro_values),
        }
    }

    /// Fills in the bounds of `kernel`, which is function `index`. Returns its contracts' faults.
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
        for contract in self.contracts.of(&self.functions[index], kernel, scope) {
            match contract {
                Ok(contract) => declare(kernel, &contract),
                Err(fault) => faults.push(fault),
            }
        }
        self.infer(index, kernel, scope);
        let local_bytes = local_memory::declared_bytes(&self.library.body(index, scope), scope);
        if local_bytes > 0 {
            kernel.facts += &format!("{LOCAL_MEMORY}{local_bytes}\n");
        }
        faults
    }

    fn infer(&mut self, index: usize, kernel: &mut Kernel, scope: &mut Scope) {
        let mut terms = Terms::new(self.functions[index].body.len());
        let param_count = kernel.params.len();
        let mut uses = walk::find_uses(&mut self.library, index, param_count, scope, &mut terms);
        let certain = uses.take_certain(&terms);
        for too_large in lower::write_uses(&certain, &terms, &mut kernel.facts) {
            uses.lose(too_large.param);
        }
        for (at, param) in kernel.params.iter_mut().enumerate() {
            if let ParamKind::Pointer(pointer) = &mut param.kind
                && !uses.is_lost(at)
            {
                pointer.bound = Bound::Proved;
            }
        }
        for own in certain.chunk_by(|first, second| first.param == second.param) {
            let param = &mut kernel.params[own[0].param];
            if let ParamKind::Pointer(pointer) = &mut param.kind {
                show_uses(&mut pointer.bound_text, &param.name, own, &terms);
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

/// Adds to `text` what `uses` need of the pointer `name`.
fn show_uses(text: &mut String, name: &str, uses: &[Use], terms: &Terms) {
    for used in uses.iter().take(MOST_SHOWN) {
        if let Some(need) = describe::need(name, used, terms) {
            add_line(text, &need);
        }
    }
    if uses.len() > MOST_SHOWN {
        add_line(text, &format!("… and {} more", uses.len() - MOST_SHOWN));
    }
}

/// Adds a line to `text`, unless it would repeat the last one.
fn add_line(text: &mut String, line: &str) {
    if text.rsplit('\n').next() == Some(line) {
        return;
    }
    if !text.is_empty() {
        text.push('\n');
    }
    text.push_str(line);
}
