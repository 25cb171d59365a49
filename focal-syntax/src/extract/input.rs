//! A file that has been preprocessed and parsed.

use crate::options::Options;
use crate::parse::Unit;
use crate::preprocess::Output;
use crate::source::Sources;

#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub(crate) unit: &'a Unit,
    pub(crate) output: &'a Output,
    pub(crate) sources: &'a Sources,
    pub(crate) options: &'a Options,
}

impl<'a> Input<'a> {
    /// The spelling of token `index`.
    pub(super) fn text(self, index: usize) -> &'a str {
        self.sources.symbols.text(self.output.tokens[index].sym)
    }

    /// The limit of `#pragma pack` at token `index`. 0 is no limit.
    pub(super) fn pack_at(self, index: usize) -> u64 {
        let packs = &self.output.packs;
        let passed = packs.partition_point(|&(at, _)| at <= index);
        packs[..passed].last().map_or(0, |&(_, limit)| limit)
    }
}
