//! The bounds that a kernel's comment declares: `@requires len(a) >= rows * cols`.

mod find;
mod formula;

use std::collections::{HashMap, HashSet};

use find::clauses;
pub(super) use formula::Contract;

use crate::bind::Evaluated;
use crate::parse::{Function, Scope};
use crate::preprocess::Output;
use crate::source::{Fault, Sources};
use crate::symbols::{Sym, Symbols};
use crate::token::Pos;
use crate::{Kernel, comments};

pub(super) struct Contracts<'a> {
    sources: &'a Sources,
    output: &'a Output,
    constants: &'a [Evaluated],
    /// Made for the first contract: the spellings in comments, and the constants by name.
    vocabulary: Option<(Symbols, HashMap<Sym, &'a Evaluated>)>,
    /// The places of those that belong to a kernel.
    claimed: HashSet<Pos>,
}

impl<'a> Contracts<'a> {
    pub(super) fn new(
        sources: &'a Sources,
        output: &'a Output,
        constants: &'a [Evaluated],
    ) -> Self {
        Self {
            sources,
            output,
            constants,
            vocabulary: None,
            claimed: HashSet::new(),
        }
    }

    /// The contracts above a kernel's definition and its prototypes.
    pub(super) fn of(
        &mut self,
        function: &Function,
        kernel: &Kernel,
        scope: &Scope,
    ) -> Vec<Result<Contract, Fault>> {
        let (mut contracts, mut seen) = (vec![], HashSet::new());
        // With other defines, another version of the kernel may be the one that is built.
        let is_conditional = self.output.branch(function.name_at) != 0;
        for &start in function.prototypes.iter().chain([&function.start]) {
            let pos = self.output.tokens[start].pos;
            let Some(file) = self.sources.file_at(pos).filter(|_| seen.insert(pos)) else {
                continue;
            };
            for clause in clauses(file, comments::block_before(file, pos)) {
                self.claimed.insert(clause.pos);
                let (symbols, constants) = self.vocabulary.get_or_insert_with(|| {
                    let by_name = self
                        .constants
                        .iter()
                        .map(|constant| (constant.definition.name, constant));
                    (Symbols::new(), by_name.collect())
                });
                let names = formula::Names {
                    kernel,
                    scope,
                    symbols: &self.sources.symbols,
                    constants,
                };
                let contract = clause.check_spelling().and_then(|()| {
                    formula::read(
                        clause.text,
                        clause.text_pos(),
                        &names,
                        symbols,
                        is_conditional,
                    )
                });
                contracts.push(contract.map_err(|fault| {
                    Fault::new(
                        fault.pos,
                        format!(
                            "the contract of kernel `{}`: {}",
                            kernel.name, fault.message
                        ),
                    )
                }));
            }
        }
        contracts
    }

    /// A fault for each contract that belongs to no kernel, and so would never be checked.
    pub(super) fn strays(&self) -> Vec<Fault> {
        let files = self
            .sources
            .files
            .iter()
            .filter(|file| file.text.contains('@'));
        let mut strays: Vec<Pos> = files
            .flat_map(|file| clauses(file, &file.lexed.comments))
            .filter(|clause| clause.names_length() && !self.claimed.contains(&clause.pos))
            .map(|clause| clause.pos)
            .collect();
        if !strays.is_empty() {
            let file_of = |pos: Pos| self.sources.file_at(pos).map(|file| file.id);
            let read: HashSet<_> = self
                .output
                .tokens
                .iter()
                .map(|token| file_of(token.pos))
                .collect();
            let mut is_untaken = vec![false; strays.len()];
            for range in &self.output.untaken {
                let index = |end: Pos| strays.partition_point(|&pos| pos < end);
                is_untaken[index(range.start)..index(range.end.max(range.start))].fill(true);
            }
            let mut is_untaken = is_untaken.into_iter();
            strays.retain(|&pos| is_untaken.next() == Some(false) && read.contains(&file_of(pos)));
        }
        let message =
            "this contract belongs to no kernel: put it in the comment directly above one";
        strays
            .into_iter()
            .map(|pos| Fault::new(pos, message))
            .collect()
    }
}
