//! Finds out what a kernel's body and comment say about its launches.
//!
//! The body is run on formulas instead of numbers (`walk`, `term`). That gives the uses of the
//! kernel's memory (`uses`), which are written for the runtime (`lower`) and for people
//! (`describe`). `basic` makes the choices that must never change. `contract` reads the bounds that
//! the author declares, and `split` decides whether a launch may be divided.

mod arithmetic;
mod basic;
mod contract;
mod describe;
mod estimate;
mod extremes;
mod hints;
mod local_memory;
mod lower;
mod private_memory;
mod reach;
mod split;
mod term;
mod uses;
mod walk;
mod work_item;

use std::borrow::Cow;
use std::collections::BTreeSet;

use basic::Basic;
use contract::{Contract, Contracts};
use private_memory::Stacks;
use split::Splitter;
use term::Terms;
use uses::{Owner, Reach, Use, Uses};
use walk::{Allowance, Insight, Library};

use crate::bounds::encode::{COVERED, LOCAL_MEMORY, NEEDS_GROUP_SIZE, PRIVATE_MEMORY, SPLIT};
use crate::macro_values::MacroValue;
use crate::model::{Bound, Kernel, Param, ParamKind};
use crate::options::Options;
use crate::parse::{Function, Scope};
use crate::preprocess::Output;
use crate::source::{Fault, Sources};

/// The most inferred conditions that are shown for one pointer.
const MOST_SHOWN: usize = 4;

/// Beyond its own allowance, a file's kernels share this many tokens of calls, and so many more for
/// each token of the file. That keeps the time linear.
const SPARE_TOKENS: usize = 100_000;
const SPARE_TOKENS_PER_TOKEN: usize = 4;
/// The most of them that one kernel gets, so that a recursion doesn't use them all up.
const SPARE_TOKENS_PER_KERNEL: usize = 25_000;
/// Calls seldom make many terms, so their tokens count this much less when room is made for terms.
const CALL_DISCOUNT: usize = 8;

pub(crate) struct Analysis<'a> {
    functions: &'a [Function],
    /// None if a macro's body is unknown, because that may call anything.
    splitter: Option<Splitter<'a>>,
    library: Library<'a>,
    /// The functions as a basic walk reads them, if that differs: it stops at a hint.
    basic_library: Option<Library<'a>>,
    spare_tokens: usize,
    stacks: Stacks,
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
        let symbols = &sources.symbols;
        let tokens = hints::close_gaps(output, symbols);
        let has_hints = matches!(tokens, Cow::Owned(_));
        let as_written = || Library::new((&output.tokens).into(), functions, symbols);
        Self {
            functions,
            splitter: knows_every_body.then(|| Splitter::new(output, functions, symbols)),
            spare_tokens: SPARE_TOKENS + SPARE_TOKENS_PER_TOKEN * tokens.len(),
            library: Library::new(tokens, functions, symbols),
            stacks: Stacks::new(functions.len()),
            basic_library: has_hints.then(as_written),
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
        if let Some(memory) = self.stacks.of_kernel(index, &mut self.library, scope) {
            kernel.facts += &format!("{PRIVATE_MEMORY}{} {}\n", memory.least, memory.most);
        }
        faults
    }

    fn infer(&mut self, index: usize, kernel: &mut Kernel, scope: &mut Scope) {
        let function = &self.functions[index];
        let lent = self.spare_tokens.min(SPARE_TOKENS_PER_KERNEL);
        let mut allowance = Allowance::for_kernel(function);
        allowance.tokens += lent;
        let mut terms = Terms::new(function.body.len() + lent / CALL_DISCOUNT).allowing_large();
        let count = kernel.params.len();
        let library = &mut self.library;
        let (mut uses, sites) = library.find_uses(
            index,
            count,
            scope,
            &mut terms,
            &mut allowance,
            Insight::Full,
        );
        self.spare_tokens -= lent.saturating_sub(allowance.tokens);

        let (found, between) = extremes::separate(uses.take(&mut terms), &terms);
        let written = lower::write_uses(&found, &terms, library.symbols);
        let incomplete: BTreeSet<Owner> = written.too_large.iter().map(|it| it.owner).collect();
        let unfounded = between.iter().filter(|it| incomplete.contains(&it.owner));
        for lost in written.too_large.into_iter().chain(unfounded) {
            uses.lose_use(lost);
        }
        kernel.facts += &written.text;
        kernel.proved_sites = sites.proved(&uses, library, scope);
        if self.is_strict || terms.has_group_size() {
            self.choose_as_basic(index, kernel, scope);
        }
        prove_pointers(kernel, &uses);
        show_findings(kernel, &found, &terms);
    }

    /// So far, only contracts have given the kernel's pointers a bound.
    fn choose_as_basic(&mut self, index: usize, kernel: &mut Kernel, scope: &mut Scope) {
        let library = self.basic_library.as_mut().unwrap_or(&mut self.library);
        let basic = Basic::of(index, kernel.params.len(), library, scope);
        if basic.needs_group_size {
            kernel.facts.extend([NEEDS_GROUP_SIZE, "\n"]);
        }
        for (param, is_bound) in kernel.params.iter_mut().zip(basic.is_bound) {
            if let ParamKind::Pointer(pointer) = &mut param.kind {
                let is_declared = pointer.bound == Bound::Declared;
                pointer.is_bound_for_strict = self.is_strict && (is_bound || is_declared);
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

fn prove_pointers(kernel: &mut Kernel, uses: &Uses) {
    let is_restrict =
        |param: &Param| matches!(&param.kind, ParamKind::Pointer(it) if it.is_restrict);
    let has_restrict = kernel.params.iter().any(is_restrict);
    for (at, param) in kernel.params.iter_mut().enumerate() {
        if let ParamKind::Pointer(pointer) = &mut param.kind
            && !uses.is_lost(at)
        {
            pointer.bound = Bound::Proved;
            if has_restrict {
                kernel.facts += &format!("{COVERED}{at}\n");
            }
        }
    }
}

fn show_findings(kernel: &mut Kernel, uses: &[Use], terms: &Terms) {
    for own in uses.chunk_by(|first, second| first.owner == second.owner) {
        if let Owner::Param(param) = own[0].owner
            && let Param { name, kind, .. } = &mut kernel.params[param]
            && let ParamKind::Pointer(pointer) = kind
        {
            let lengths = own.partition_point(|used| matches!(used.reach, Reach::Memory(_)));
            show_uses(&mut pointer.bound_text, name, &own[..lengths], terms);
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
