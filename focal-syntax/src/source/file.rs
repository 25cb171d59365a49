//! One file's text and tokens, and the lines and columns in it.

use std::path::PathBuf;

use crate::lex::{Lexed, lex};
use crate::memo::Memo;
use crate::model::{Number, Scalar};
use crate::symbols::Symbols;
use crate::token::Pos;

/// Where a run of lines came from, in a text that is not a whole file of the user's.
#[derive(Clone, Debug)]
pub struct LineOrigin {
    /// Its first line in the text, from 1.
    pub start: u32,
    /// The path as messages show it.
    pub file: String,
    /// The line of `file` at `start`, from 1.
    pub line: u32,
}

pub(crate) struct File {
    pub(crate) id: usize,
    /// The path as messages show it.
    pub(crate) name: String,
    /// The absolute path with links resolved. It is empty for text that we made up.
    pub(crate) path: PathBuf,
    /// The text, in which every line ends in `\n`.
    pub(crate) text: String,
    /// The place of its first byte.
    pub(crate) base: Pos,
    pub(crate) lexed: Lexed,
    /// The comments of its declarations.
    pub(crate) docs: Memo<String>,
    /// The values of its macros whose bodies have no names.
    pub(crate) literal_values: Memo<Option<(Number, Scalar)>>,
    /// In ascending order. It is empty for a whole file.
    pub(super) origins: Vec<LineOrigin>,
    line_starts: Vec<Pos>,
    comment_ends: Vec<Pos>,
    /// The bytes that are not the first of their character.
    continuations: Vec<Pos>,
}

impl File {
    /// Lexes `text`, which begins at the place `base`.
    pub(super) fn new(
        id: usize,
        name: String,
        path: PathBuf,
        text: String,
        base: Pos,
        symbols: &mut Symbols,
    ) -> Self {
        let lexed = lex(&text, base, symbols);
        let mut line_starts = vec![base];
        let mut continuations = vec![];
        // A slice pattern, because an iterator is slow in a proc macro's unoptimised build.
        let mut bytes = text.as_bytes();
        let end = base + bytes.len() as Pos;
        while let [byte, rest @ ..] = bytes {
            match *byte {
                b'\n' => line_starts.push(end - rest.len() as Pos),
                0x80..0xc0 => continuations.push(end - bytes.len() as Pos),
                _ => {}
            }
            bytes = rest;
        }
        Self {
            id,
            name,
            path,
            text,
            base,
            comment_ends: lexed.comments.iter().map(|comment| comment.end).collect(),
            lexed,
            docs: Memo::new(),
            literal_values: Memo::new(),
            origins: vec![],
            line_starts,
            continuations,
        }
    }

    /// The line of `pos`, from 1.
    pub(crate) fn line(&self, pos: Pos) -> u32 {
        count_up_to(&self.line_starts, pos) as u32
    }

    /// The file and the line where the user wrote `pos`.
    pub(crate) fn origin(&self, pos: Pos) -> (&str, u32) {
        let line = self.line(pos);
        let begun = self.origins.partition_point(|run| run.start <= line);
        match self.origins[..begun].last() {
            Some(run) => (&run.file, run.line.saturating_add(line - run.start)),
            None => (&self.name, line),
        }
    }

    /// Whether `later` is at most `count` lines below `pos`.
    pub(crate) fn is_within_lines(&self, count: usize, pos: Pos, later: Pos) -> bool {
        let first_beyond = self.line(pos) as usize + count;
        first_beyond >= self.line_starts.len() || later < self.line_starts[first_beyond]
    }

    /// The number of comments that end at or before `pos`.
    pub(crate) fn comments_before(&self, pos: Pos) -> usize {
        count_up_to(&self.comment_ends, pos)
    }

    /// The column of `pos` in characters, from 1.
    pub(super) fn column(&self, pos: Pos) -> u32 {
        let start = self.line_start(pos);
        let continuations_before =
            |end: Pos| self.continuations.partition_point(|&byte| byte < end) as u32;
        let continuations = continuations_before(pos) - continuations_before(start);
        pos - start - continuations + 1
    }

    pub(super) fn line_start(&self, pos: Pos) -> Pos {
        self.line_starts[self.line(pos) as usize - 1]
    }

    pub(crate) fn end(&self) -> Pos {
        self.base + self.text.len() as Pos
    }

    pub(crate) fn slice(&self, start: Pos, end: Pos) -> &str {
        self.text
            .get((start - self.base) as usize..(end - self.base) as usize)
            .unwrap_or_default()
    }
}

/// How many of the ascending `positions` are at or before `pos`.
///
/// This runs many times for each declaration, and in a proc macro's unoptimised build
/// `partition_point` is several times slower.
pub(super) fn count_up_to(positions: &[Pos], pos: Pos) -> usize {
    let mut low = 0;
    let mut high = positions.len();
    while low < high {
        let middle = (low + high) / 2;
        if positions[middle] <= pos {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    low
}
