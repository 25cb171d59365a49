//! The C preprocessor. One walk over the files yields the tokens that we read and the text that a device gets.
//!
//! The walk also enters branches that are not taken, to embed their includes and to note what a device with
//! other macros could see differently.

mod call;
mod computed;
mod conditional;
mod define;
mod expand;
mod include;
mod outline;
mod pragma;
mod predefined;
mod search;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use conditional::Conditional;
pub(crate) use define::{Macro, Name, Origin};
use expand::Context;
use include::Inclusion;

use crate::embed::{Branch, Piece};
use crate::source::{Fault, File, Sources};
use crate::symbols::{self as s, Sym};
use crate::token::{DEVICE, DOUBT, GAP, Kind, OPEN, Pos, Token, spell};
use crate::{Options, limits};

/// What the preprocessor leaves for the later stages.
#[derive(Default)]
pub(crate) struct Output {
    pub(crate) tokens: Vec<Token>,
    /// Each index of `tokens` from which `#pragma pack` has a new value. 0 is no limit.
    pub(crate) packs: Vec<(usize, u64)>,
    /// Each index of `tokens` from which they lie in another branch.
    branches: Vec<(usize, Branch)>,
    /// The text that was skipped, by branch, as a file's tokens.
    pub(crate) skipped: Vec<(Branch, Rc<File>, Range<usize>)>,
    /// The stretches of the files that lie in branches not taken.
    pub(crate) untaken: Vec<Range<Pos>>,
    /// Unexpanded tokens that other macros could bring in, each with the index of `tokens` where they would go.
    pub(crate) alternatives: Vec<(usize, Token)>,
    /// Each definition of a macro, in any branch that could be taken.
    pub(crate) definitions: Vec<Rc<Macro>>,
    pub(crate) pieces: Vec<Piece>,
    /// The `#error`s that a device's macros may avoid. They explain a failure, but cause none.
    pub(crate) suspicions: Vec<Fault>,
}

impl Output {
    /// The branch that holds token `index`.
    pub(crate) fn branch(&self, index: usize) -> Branch {
        let branches = &self.branches;
        branches[..branches.partition_point(|change| change.0 <= index)]
            .last()
            .map_or(0, |change| change.1)
    }
}

/// A file that is being read.
struct Frame {
    file: Rc<File>,
    /// The folder that it was reached in, where its quoted includes are looked for first.
    dir: PathBuf,
    /// The first folder of the `include` option that its `#include_next` searches.
    next_dir: usize,
    /// The index of its next token.
    at: usize,
    /// The end of its text that is among the pieces.
    copied: Pos,
    /// The number of conditionals that were open when it was entered.
    depth: usize,
    /// The preprocessor's `active` and `doubt` where it was included.
    outer: (bool, u8),
    /// Its name, and the shift of its line numbers, after any `#line`.
    name: Rc<str>,
    shift: i64,
    /// Whether it is part of the device source.
    embedded: bool,
}

pub(crate) struct Preprocessor<'a> {
    pub(crate) sources: Sources,
    pub(crate) faults: Vec<Fault>,
    /// Whether a fault was met after which the rest of the tokens would only mislead.
    pub(crate) stopped: bool,
    /// The generic types that stand for their C types as macros, and those that `##` was given while they didn't.
    substituted: &'a [String],
    pub(crate) pasted: Vec<String>,
    options: &'a Options,
    out: Output,
    /// What is known of each symbol as a macro's name.
    names: Vec<Name>,
    frames: Vec<Frame>,
    conditionals: Vec<Conditional>,
    contexts: Vec<Context>,
    inclusion: Inclusion,
    /// Whether the text at hand is taken, and the doubt that hangs on that.
    active: bool,
    doubt: u8,
    /// Flags for the next token, left by text that vanished.
    pending: u8,
    in_condition: bool,
    branch_count: Branch,
    nesting: u32,
    expanded: usize,
    counter: u32,
    pack_stack: Vec<(Sym, u64)>,
    macro_stack: Vec<(Sym, Option<Rc<Macro>>)>,
}

impl<'a> Preprocessor<'a> {
    pub(crate) fn new(options: &'a Options, substituted: &'a [String]) -> Self {
        Self {
            sources: Sources::new(options.base_dir.as_deref()),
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
            pending: 0,
            in_condition: false,
            branch_count: 0,
            nesting: 0,
            expanded: 0,
            counter: 0,
            pack_stack: vec![],
            macro_stack: vec![],
        }
    }

    /// Reads the options' macros, the preludes, then `main`, which was found at `path`.
    pub(crate) fn run(&mut self, main: Rc<File>, path: &Path) -> Output {
        self.predefine();
        for prelude in &self.options.preludes {
            match self.sources.open(prelude) {
                // A pattern may match the prelude itself.
                Ok(file) if file.id == main.id => break,
                Ok(file) => self.read(file, prelude, true),
                Err(message) => self.stop(0, message),
            }
        }
        self.read(main, path, true);
        self.check_generics();
        std::mem::take(&mut self.out)
    }

    fn read(&mut self, file: Rc<File>, path: &Path, embedded: bool) {
        self.enter(file, path, 0, embedded);
        loop {
            let token = self.next_expanded();
            match token.kind {
                Kind::End => return,
                Kind::Name if token.sym == s::PRAGMA_OPERATOR => self.pragma_operator(token),
                _ => self.out.tokens.push(token),
            }
        }
    }

    fn fault(&mut self, pos: Pos, message: impl Into<String>) {
        if !self.stopped {
            self.faults.push(Fault::new(pos, message));
            self.stopped = self.faults.len() >= limits::DIAGNOSTICS;
        }
    }

    fn stop(&mut self, pos: Pos, message: impl Into<String>) {
        self.fault(pos, message);
        self.stopped = true;
    }

    fn text(&self, sym: Sym) -> &str {
        self.sources.symbols.text(sym)
    }

    /// The next token of the files that is taken and no part of a directive.
    fn next_in_file(&mut self) -> Token {
        while !self.stopped {
            let Some(frame) = self.frames.last_mut() else {
                break;
            };
            let tokens = &*frame.file.lexed.tokens;
            if frame.at == tokens.len() {
                self.leave();
                continue;
            }
            let (start, mut token) = (frame.at, tokens[frame.at]);
            let is_directive = matches!(token.kind, Kind::Directive);
            if self.active && !is_directive {
                frame.at += 1;
                token.flags |= self.doubt;
                return token;
            }
            while frame.at < tokens.len() {
                match tokens[frame.at].kind {
                    Kind::Newline => break,
                    Kind::Directive if !is_directive => break,
                    _ => frame.at += 1,
                }
            }
            let (file, end) = (frame.file.clone(), frame.at);
            if is_directive {
                frame.at += 1;
                self.directive(&file.lexed.tokens[start..=end]);
            } else {
                self.skip(file, start..end);
            }
        }
        Token::END
    }

    /// Notes text that is not taken.
    fn skip(&mut self, file: Rc<File>, range: Range<usize>) {
        let tokens = &file.lexed.tokens[range.clone()];
        if self.doubt & OPEN != 0 {
            self.note_alternatives(tokens);
            match tokens[tokens.len() - 1].sym {
                s::SEMI | s::RBRACE if self.doubt & DEVICE != 0 => self.pending |= GAP,
                s::SEMI | s::RBRACE => {}
                _ => self.pending |= self.doubt & DOUBT,
            }
        }
        self.out.skipped.push((self.branch(), file, range));
    }

    /// Carries out a directive. `line` runs from its `#` to its newline.
    fn directive(&mut self, line: &[Token]) {
        let word = line[1];
        let rest = line.get(2..line.len() - 1).unwrap_or_default();
        match word.sym {
            s::IF | s::IFDEF..=s::ENDIF | s::ELSE => self.conditional(line),
            s::DEFINE => self.define(line),
            s::UNDEF => self.undefine(word, rest),
            s::INCLUDE..=s::IMPORT => self.include(line),
            s::PRAGMA if rest.first().is_some_and(|first| first.sym == s::ONCE) => {
                self.pragma_once(line)
            }
            s::LINE => self.line_directive(line, rest),
            _ if word.kind == Kind::Number => self.line_directive(line, &line[1..line.len() - 1]),
            _ if !self.active => {}
            s::PRAGMA => self.pragma(rest),
            s::ERROR => {
                let message = format!("#error {}", spell(rest, &self.sources.symbols));
                match self.doubt & DEVICE {
                    0 => self.stop(line[0].pos, message),
                    _ => self.out.suspicions.push(Fault::new(line[0].pos, message)),
                }
            }
            s::WARNING | s::IDENT | 0 => {}
            _ => self.fault(
                word.pos,
                format!("unknown directive `#{}`", self.text(word.sym)),
            ),
        }
    }

    fn line_directive(&mut self, line: &[Token], operands: &[Token]) {
        self.replace(line, String::new());
        if !self.active {
            return;
        }
        let operands = self.expand_apart(operands.to_vec()).0;
        let Some(number) = operands
            .first()
            .and_then(|first| self.text(first.sym).parse::<u32>().ok())
        else {
            return self.fault(line[1].pos, "`#line` needs a line number");
        };
        let name = operands
            .get(1)
            .filter(|name| name.kind == Kind::Str)
            .map(|name| self.unquote(name.sym));
        if let Some(frame) = self.frames.last_mut() {
            frame.shift =
                i64::from(number) - i64::from(frame.file.line(line[line.len() - 1].pos)) - 1;
            frame.name = name.map_or(frame.name.clone(), Rc::from);
        }
    }

    /// A string literal's text, with its quotes and backslashes unescaped.
    fn unquote(&self, literal: Sym) -> String {
        let text = self.text(literal).trim_start_matches('L');
        text[1..text.len() - 1]
            .replace("\\\"", "\"")
            .replace("\\\\", "\\")
    }

    /// Adds the current file's text up to `end` to the device source, and goes on from `resume`.
    fn copy(&mut self, end: Pos, resume: Pos) {
        let Some(frame) = self.frames.last_mut() else {
            return;
        };
        if frame.embedded && frame.copied < end {
            let (file, name, line) = (
                frame.file.clone(),
                frame.name.clone(),
                frame.line(frame.copied),
            );
            self.out.pieces.push(Piece::Text {
                file,
                range: frame.copied..end,
                name,
                line,
            });
        }
        frame.copied = resume;
    }

    /// Gives the device `text` in place of a directive.
    fn replace(&mut self, line: &[Token], text: String) {
        self.copy(line[0].pos, line[line.len() - 1].pos + 1);
        self.out.pieces.push(Piece::Lines(text));
    }
}

impl Frame {
    /// The line number that a compiler gives `pos`.
    fn line(&self, pos: Pos) -> u32 {
        (i64::from(self.file.line(pos)) + self.shift).clamp(1, i32::MAX.into()) as u32
    }
}
