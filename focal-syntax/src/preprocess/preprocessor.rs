//! The preprocessor's state, and the small steps that all its parts use.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::inclusion::Inclusion;
use super::macros::{Macro, Name};
use super::output::Output;
use super::stacks::{Conditional, Context, Frame};
use crate::embed::{Branch, Piece};
use crate::limits;
use crate::options::Options;
use crate::source::{Fault, Leftovers, Sources};
use crate::symbols::Sym;
use crate::token::{Pos, Token};

pub(crate) struct Preprocessor<'a> {
    pub(crate) sources: Sources,
    pub(crate) faults: Vec<Fault>,
    /// Whether there was a fault after which the rest of the tokens would only mislead.
    pub(crate) stopped: bool,
    /// The generic types that are macros for their C types.
    pub(super) substituted: &'a [String],
    /// The other generic types that were an operand of `##`.
    pub(crate) pasted: Vec<String>,
    pub(super) options: &'a Options,
    pub(super) out: Output,
    /// For each symbol, what is known of it as a macro's name.
    pub(super) names: Vec<Name>,
    pub(super) frames: Vec<Frame>,
    pub(super) conditionals: Vec<Conditional>,
    pub(super) contexts: Vec<Context>,
    pub(super) inclusion: Inclusion,
    /// Whether the current text lies in branches that are taken.
    pub(super) active: bool,
    /// The doubt about whether a device takes the same branches.
    pub(super) doubt: u8,
    /// Flags for the next token, which come from text that left no token of its own.
    pub(super) pending_flags: u8,
    /// Whether the condition of an `#if` is being expanded.
    pub(super) in_condition: bool,
    pub(super) branch_count: Branch,
    /// The number of calls of `expand_apart` that are running.
    pub(super) nesting: u32,
    /// The number of tokens that macros have taken and produced.
    pub(super) expanded: usize,
    /// The next value of `__COUNTER__`.
    pub(super) counter: u32,
    /// The label and the saved value of each `#pragma pack(push)`.
    pub(super) pack_stack: Vec<(Sym, u64)>,
    /// The name and the saved definition of each `#pragma push_macro`.
    pub(super) macro_stack: Vec<(Sym, Option<Rc<Macro>>)>,
    /// The macros of the `define` option, in a reading for known devices.
    pub(super) given: HashMap<Sym, Rc<Macro>>,
    /// The conditions that the devices haven't answered.
    pub(crate) questions: BTreeSet<String>,
    /// Whether macros went past a limit.
    pub(crate) is_past_limit: bool,
}

impl<'a> Preprocessor<'a> {
    pub(crate) fn new(
        options: &'a Options,
        substituted: &'a [String],
        leftovers: Leftovers,
    ) -> Self {
        Self {
            sources: Sources::new(options.base_dir.as_deref(), leftovers),
            faults: vec![],
            stopped: false,
            substituted,
            pasted: vec![],
            options,
            out: Output::default(),
            names: vec![],
            frames: vec![],
            conditionals: vec![],
            contexts: vec![],
            inclusion: Inclusion::default(),
            active: true,
            doubt: 0,
            pending_flags: 0,
            in_condition: false,
            branch_count: 0,
            nesting: 0,
            expanded: 0,
            counter: 0,
            pack_stack: vec![],
            macro_stack: vec![],
            given: HashMap::new(),
            questions: BTreeSet::new(),
            is_past_limit: false,
        }
    }

    /// Reports a fault, and goes on.
    pub(super) fn fault(&mut self, pos: Pos, message: impl Into<String>) {
        if !self.stopped {
            self.faults.push(Fault::new(pos, message));
            self.stopped = self.faults.len() >= limits::DIAGNOSTICS;
        }
    }

    /// Reports a fault, and gives no more tokens.
    pub(super) fn stop(&mut self, pos: Pos, message: impl Into<String>) {
        self.fault(pos, message);
        self.stopped = true;
    }

    pub(super) fn text(&self, sym: Sym) -> &str {
        self.sources.symbols.text(sym)
    }

    /// The text of a string literal, with its quotes and backslashes unescaped.
    pub(super) fn unquote(&self, literal: Sym) -> String {
        let text = self.text(literal).trim_start_matches('L');
        text[1..text.len() - 1]
            .replace("\\\"", "\"")
            .replace("\\\\", "\\")
    }

    pub(super) fn name(&mut self, sym: Sym) -> &mut Name {
        if sym as usize >= self.names.len() {
            let symbol_count = self.sources.symbols.len();
            self.names.resize(symbol_count, Name::default());
        }
        &mut self.names[sym as usize]
    }

    /// What is known of `sym`, if some directive defines or undefines it.
    pub(crate) fn lookup(&self, sym: Sym) -> Option<&Name> {
        self.names.get(sym as usize).filter(|name| name.writes > 0)
    }

    /// The branch that holds the current text.
    pub(super) fn branch(&self) -> Branch {
        let innermost = self.conditionals.last();
        innermost.map_or(0, |conditional| conditional.branch)
    }

    /// Notes tokens that a device with other macros could have at the current place.
    pub(super) fn note_alternatives(&mut self, tokens: &[Token]) {
        if !self.in_condition {
            let index = self.out.tokens.len();
            let placed = tokens.iter().map(|&token| (index, token));
            self.out.alternatives.extend(placed);
        }
    }

    /// Adds the current file's text up to `end` to the device source. The next copy begins at
    /// `resume`.
    pub(super) fn copy(&mut self, end: Pos, resume: Pos) {
        let Some(frame) = self.frames.last_mut() else {
            return;
        };
        if frame.is_embedded && frame.copied < end {
            self.out.pieces.push(Piece::Text {
                file: frame.file.clone(),
                range: frame.copied..end,
                name: frame.name.clone(),
                line: frame.line(frame.copied),
            });
        }
        frame.copied = resume;
    }

    /// Gives the device `text` in place of the directive `line`.
    pub(super) fn replace(&mut self, line: &[Token], text: String) {
        self.copy(line[0].pos, end_of(line));
        self.out.pieces.push(Piece::Lines(text));
    }
}

/// The place after a directive. Here and elsewhere, `line` has a directive's tokens, from its `#`
/// to its newline.
pub(super) fn end_of(line: &[Token]) -> Pos {
    line[line.len() - 1].pos + 1
}

/// The tokens between a directive's name and its newline.
pub(super) fn operands_of(line: &[Token]) -> &[Token] {
    line.get(2..line.len() - 1).unwrap_or_default()
}
