//! Finds out what a kernel's body and comment say about its launches.
//!
//! The body is run on formulas instead of numbers (`walk`, `term`). That gives the uses of the
//! kernel's parameters (`uses`), which are written for the runtime (`lower`) and for people
//! (`describe`). `second_walk` looks further for the uses of pointers that are not proved.
//! `contract` reads the bounds that the author declares, and `split` decides whether a launch may
//! be divided.

mod arithmetic;
mod contract;
mod describe;
mod hints;
mod local_memory;
mod lower;
mod second_walk;
mod split;
mod term;
mod uses;
mod walk;
mod work_item;

use contract::{Contract, Contracts};
use second_walk::SecondWalk;
use split::Splitter;
use term::Terms;
use uses::{Findings, Use};
use walk::{Allowance, Library};

use crate::bounds::encode::{LOCAL_MEMORY, SPLIT};
use crate::bounds::formula::Origin;
use crate::macro_values::MacroValue;
use crate::model::{Bound, Kernel, ParamKind};
use crate::options::Options;
use crate::parse::{Function, Scope};
use crate::preprocess::Output;
use crate::source::{Fault, Sources};

/// The most inferred conditions that are shown for one pointer.
const MOST_SHOWN: usize = 4;

pub(crate) struct Analysis<'a> {
    functions: &'a [Function],
    /// None if a macro's body is unknown, because that may call anything.
    splitter: Option<Splitter<'a>>,
    library: Library<'a>,
    second_walk: SecondWalk<'a>,
    contracts: Contracts<'a>,
    is_strict: bool,
}

impl<'a> Analysis<'a> {
    pub(crate) fn new(
        sources: &'a Sources,
        output: &'a Output,
        functions: &'a [Function],
        macro_values: &'a [MacroValue],
        options: &Options,
    ) -> Self {
        let knows_every_body = options.opaque_defines.is_empty();
        Self {
            functions,
            splitter: knows_every_body.then(|| Splitter::new(output, functions, &sources.symbols)),
            library: Library::new((&output.tokens).into(), functions, &sources.symbols),
            second_walk: SecondWalk::new(output, functions, &sources.symbols),
            contracts: Contracts::new(sources, output, macro_values),
            is_strict: options.strict,
        }
    }

    /// Fills in the bounds of `kernel`, which is function `index`. Returns its contracts' faults.
    pub(crate) fn kernel(
        &mut self,
        index: usize,
        kernel: &mut Kernel,
        scope: &mut Scope,
    ) -> Vec<Fault> {
        if let Some(splitter) = &mut self.splitter
            && splitter.is_splittable(index, scope)
        {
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
        let function = &self.functions[index];
        let mut terms = Terms::new(function.body.len());
        let mut allowance = Allowance::for_kernel(function);
        let param_count = kernel.params.len();
        let mut uses =
            self.library
                .find_uses(index, param_count, scope, &mut terms, &mut allowance);
        let certain = uses.take_certain(&terms);
        for too_large in lower::write_uses(Origin::Body, &certain, &terms, &mut kernel.facts) {
            uses.lose(too_large.param);
        }
        for (at, param) in kernel.params.iter_mut().enumerate() {
            if let ParamKind::Pointer(pointer) = &mut param.kind
                && !uses.is_lost(at)
            {
                pointer.bound = Bound::Proved;
            }
        }
        for param in &mut kernel.params {
            if let ParamKind::Pointer(pointer) = &mut param.kind {
                pointer.is_bound_for_strict = self.is_strict && pointer.bound != Bound::Unknown;
            }
        }
        let findings = if uses.is_any_lost() && self.second_walk.may_find_more(&allowance) {
            self.second_walk.run(index, kernel, scope)
        } else {
            Findings {
                uses: certain,
                terms,
            }
        };
        show_findings(kernel, &findings);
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

fn show_findings(kernel: &mut Kernel, Findings { uses, terms }: &Findings) {
    for own in uses.chunk_by(|first, second| first.param == second.param) {
        let param = &mut kernel.params[own[0].param];
        if let ParamKind::Pointer(pointer) = &mut param.kind {
            show_uses(&mut pointer.bound_text, &param.name, own, terms);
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
