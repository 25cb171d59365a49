//! Writes the programs' source in pieces, so that a header's text is in the crate only once.

use std::collections::BTreeMap;

use focal_syntax::Program;

use super::code::emit;

/// A shorter stretch of source is not worth a constant of its own.
const MIN_SHARED_BYTES: usize = 1024;

/// The long stretches of source, which any number of programs may share.
#[derive(Default)]
pub(super) struct SourceText<'a> {
    /// The number of each stretch's constant. Comparing long texts is cheaper than hashing them.
    numbers: BTreeMap<&'a str, usize>,
    /// The constants `TEXT_0`, `TEXT_1` and so on.
    pub(super) constants: String,
}

impl<'a> SourceText<'a> {
    /// An expression for a list of pieces that together are the source of `program`.
    pub(super) fn pieces(&mut self, program: &'a Program) -> String {
        let source = program.source();
        let ends = program
            .lines()
            .iter()
            .map(|span| span.offset())
            .chain([source.len()]);
        let mut list = String::new();
        let mut listed_until = 0;
        let mut start = 0;
        for end in ends {
            if end - start >= MIN_SHARED_BYTES {
                push_literal(&mut list, &source[listed_until..start]);
                emit!(list, "TEXT_{},", self.number(&source[start..end]));
                listed_until = end;
            }
            start = end;
        }
        push_literal(&mut list, &source[listed_until..]);
        format!("&[{list}]")
    }

    fn number(&mut self, text: &'a str) -> usize {
        let unused_number = self.numbers.len();
        *self.numbers.entry(text).or_insert_with(|| {
            emit!(
                self.constants,
                "const TEXT_{unused_number}: &str = {text:?};"
            );
            unused_number
        })
    }
}

fn push_literal(list: &mut String, text: &str) {
    if !text.is_empty() {
        emit!(list, "{text:?},");
    }
}
