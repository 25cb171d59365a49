//! The bounds that a kernel's comment declares: `@requires len(a) >= rows * cols`.

mod condition;
mod find;
mod names;

use std::collections::{HashMap, HashSet};

pub(super) use condition::Contract;
use find::{Clause, clauses};
use names::Names;

use crate::comments;
use crate::macro_values::MacroValue;
use crate::model::Kernel;
use crate::parse::{Function, Parsed, Scope};
use crate::preprocess::Output;
use crate::source::{Fault, Sources};
use crate::symbols::{Sym, Symbols};
use crate::token::Pos;

/// Reads the contracts of one file.
pub(super) struct Contracts<'a> {
    sources: &'a Sources,
    output: &'a Output,
    macro_values: &'a [MacroValue],
    /// Most files have no contract, so this is made only for the first one.
    tables: Option<Tables<'a>>,
    /// The places of the contracts that belong to a kernel.
    claimed: HashSet<Pos>,
}

struct Tables<'a> {
    /// The spellings in contracts.
    symbols: Symbols,
    macros: HashMap<Sym, &'a MacroValue>,
}

impl<'a> Tables<'a> {
    fn new(macro_values: &'a [MacroValue]) -> Self {
        let by_name = macro_values
            .iter()
            .map(|value| (value.definition.name, value));
        Self {
            symbols: Symbols::new(),
            macros: by_name.collect(),
        }
    }
}

impl<'a> Contracts<'a> {
    pub(super) fn new(
        sources: &'a Sources,
        output: &'a Output,
        macro_values: &'a [MacroValue],
    ) -> Self {
        Self {
            sources,
            output,
            macro_values,
            tables: None,
            claimed: HashSet::new(),
        }
    }

    /// The contracts above a kernel's definition and above its prototypes.
    pub(super) fn of(
        &mut self,
        function: &Function,
        kernel: &Kernel,
        scope: &Scope,
    ) -> Vec<Parsed<Contract>> {
        let mut contracts = vec![];
        let mut seen = HashSet::new();
        for &start in function.prototypes.iter().chain([&function.start]) {
            let pos = self.output.tokens[start].pos;
            // The declarations that one macro call writes all have its place.
            if !seen.insert(pos) {
                continue;
            }
            let Some(file) = self.sources.file_at(pos) else {
                continue;
            };
            for clause in clauses(file, comments::block_before(file, pos)) {
                self.claimed.insert(clause.pos);
                let contract = self.read(&clause, kernel, scope);
                contracts.push(contract.map_err(|fault| in_contract_of(kernel, fault)));
            }
        }
        contracts
    }

    fn read(&mut self, clause: &Clause, kernel: &Kernel, scope: &Scope) -> Parsed<Contract> {
        clause.check_spelling()?;
        let tables = self
            .tables
            .get_or_insert_with(|| Tables::new(self.macro_values));
        let names = Names {
            kernel,
            scope,
            symbols: &self.sources.symbols,
            macros: &tables.macros,
        };
        let pos = clause.text_pos();
        condition::read(clause.text, pos, &names, &mut tables.symbols)
    }

    /// A fault for each contract that belongs to no kernel, and so would never be checked.
    pub(super) fn strays(&self) -> Vec<Fault> {
        let mut unclaimed = vec![];
        for file in &self.sources.files {
            if !file.text.contains('@') {
                continue;
            }
            for clause in clauses(file, &file.lexed.comments) {
                if clause.names_length() && !self.claimed.contains(&clause.pos) {
                    unclaimed.push(clause.pos);
                }
            }
        }
        if unclaimed.is_empty() {
            return vec![];
        }
        let message =
            "this contract belongs to no kernel: put it in the comment directly above one";
        let strays = self.in_taken_text(&unclaimed).into_iter();
        strays.map(|pos| Fault::new(pos, message)).collect()
    }

    /// Those of `places` that lie in a branch that is taken, in a file that gave some token.
    /// `places` is in ascending order.
    fn in_taken_text(&self, places: &[Pos]) -> Vec<Pos> {
        let file_of = |pos: Pos| self.sources.file_at(pos).map(|file| file.id);
        let tokens = self.output.tokens.iter();
        let used_files: HashSet<_> = tokens.map(|token| file_of(token.pos)).collect();
        let count_before = |end: Pos| places.partition_point(|&pos| pos < end);
        let mut is_taken = vec![true; places.len()];
        for range in &self.output.untaken {
            if range.start < range.end {
                is_taken[count_before(range.start)..count_before(range.end)].fill(false);
            }
        }
        let mut taken = vec![];
        for (&pos, is_taken) in places.iter().zip(is_taken) {
            if is_taken && used_files.contains(&file_of(pos)) {
                taken.push(pos);
            }
        }
        taken
    }
}

fn in_contract_of(kernel: &Kernel, fault: Fault) -> Fault {
    let name = &kernel.name;
    let message = format!("the contract of kernel `{name}`: {}", fault.message);
    Fault::new(fault.pos, message)
}
