//! Goes through the tokens of the files, skips those that are not taken, and carries out
//! directives.

use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use super::output::Output;
use super::preprocessor::{Preprocessor, operands_of};
use crate::source::{Fault, File};
use crate::symbols as sym;
use crate::token::{DEVICE, DOUBT, GAP, Kind, OPEN, Pos, Token, spell};

impl Preprocessor<'_> {
    /// Reads the options' macros, the preludes, and then `main`, which was found at `path`.
    pub(crate) fn run(&mut self, main: Rc<File>, path: &Path) -> Output {
        self.predefine();
        if let Some(declarations) = &self.options.host_declarations {
            self.read_made_up("<host types>", declarations, false);
        }
        if !self.options.front.is_empty() {
            self.read_made_up("<declared types>", &self.options.front, false);
        }
        self.declare_supplied_types();
        for prelude in &self.options.preludes {
            match self.sources.open(prelude) {
                // A pattern of files may match a prelude too.
                Ok(file) if file.id == main.id => break,
                Ok(file) => self.read(file, prelude, true),
                Err(message) => self.stop(0, message),
            }
        }
        self.read(main, path, true);
        self.check_supplied_types();
        std::mem::take(&mut self.out)
    }

    /// Reads text that no file holds, under a name such as `<built-in>`.
    pub(super) fn read_made_up(&mut self, name: &str, text: &str, is_embedded: bool) {
        let file = self.sources.add_text(name, text);
        self.read(file, Path::new(""), is_embedded);
    }

    fn read(&mut self, file: Rc<File>, path: &Path, is_embedded: bool) {
        self.enter(file, path, 0, is_embedded);
        loop {
            let token = self.next_expanded();
            match token.kind {
                Kind::End => return,
                Kind::Name if token.sym == sym::PRAGMA_OPERATOR => self.pragma_operator(token),
                _ => self.out.tokens.push(token),
            }
        }
    }

    /// The next token of the files that is taken and is not part of a directive.
    pub(super) fn next_in_file(&mut self) -> Token {
        while !self.stopped {
            let Some(frame) = self.frames.last_mut() else {
                break;
            };
            let tokens = &*frame.file.lexed.tokens;
            let start = frame.at;
            if start == tokens.len() {
                self.leave();
                continue;
            }
            let mut token = tokens[start];
            let is_directive = matches!(token.kind, Kind::Directive);
            if self.active && !is_directive {
                frame.at += 1;
                token.flags |= self.doubt;
                return token;
            }
            // A directive ends at its newline, and skipped text at the next directive.
            let mut end = start + 1;
            while end < tokens.len() && !matches!(tokens[end].kind, Kind::Newline | Kind::Directive)
            {
                end += 1;
            }
            let file = frame.file.clone();
            if is_directive {
                frame.at = end + 1;
                self.directive(&file.lexed.tokens[start..=end]);
            } else {
                frame.at = end;
                self.skip(file, start..end);
            }
        }
        Token::END
    }

    /// Notes text that is not taken.
    fn skip(&mut self, file: Rc<File>, range: Range<usize>) {
        let tokens = &file.lexed.tokens[range.clone()];
        self.out.has_doubtful_branch |= self.doubt & DEVICE != 0;
        if self.doubt & OPEN != 0 {
            self.note_alternatives(tokens);
            let is_complete = matches!(tokens[tokens.len() - 1].sym, sym::SEMI | sym::RBRACE);
            if !is_complete {
                // The next token may continue what this text begins.
                self.pending_flags |= self.doubt & DOUBT;
            } else if self.doubt & DEVICE != 0 {
                self.pending_flags |= GAP;
            }
        }
        self.out.skipped.push((self.branch(), file, range));
    }

    fn directive(&mut self, line: &[Token]) {
        let word = line[1];
        let operands = operands_of(line);
        if self.doubt & DEVICE != 0 && self.may_change_reading(word, operands) {
            self.out.has_doubtful_branch = true;
        }
        match word.sym {
            sym::IF | sym::IFDEF..=sym::ENDIF | sym::ELSE => self.conditional(line),
            sym::DEFINE => self.define(line),
            sym::UNDEF => self.undefine(word, operands),
            sym::INCLUDE..=sym::IMPORT => self.include(line),
            sym::PRAGMA if operands.first().is_some_and(|first| first.sym == sym::ONCE) => {
                self.pragma_once(line);
            }
            sym::LINE => self.line_directive(line, operands),
            // A preprocessor's output has `# 12 "file"` for `#line 12 "file"`.
            _ if word.kind == Kind::Number => self.line_directive(line, &line[1..line.len() - 1]),
            _ if !self.active => {}
            sym::PRAGMA => self.pragma(operands),
            sym::ERROR => self.error_directive(line[0].pos, operands),
            sym::WARNING | sym::IDENT | sym::NONE => {}
            _ => {
                let message = format!("unknown directive `#{}`", self.text(word.sym));
                self.fault(word.pos, message);
            }
        }
    }

    /// Whether it matters to us if the directive `word` is carried out.
    fn may_change_reading(&self, word: Token, operands: &[Token]) -> bool {
        match word.sym {
            sym::DEFINE | sym::UNDEF | sym::INCLUDE..=sym::IMPORT | sym::ERROR => true,
            sym::PRAGMA => operands
                .first()
                .is_some_and(|first| self.text(first.sym) != "OPENCL"),
            _ => false,
        }
    }

    fn error_directive(&mut self, pos: Pos, operands: &[Token]) {
        let message = format!("#error {}", spell(operands, &self.sources.symbols));
        if self.doubt & DEVICE == 0 {
            self.stop(pos, message);
        } else {
            self.out.suspicions.push(Fault::new(pos, message));
        }
    }

    fn line_directive(&mut self, line: &[Token], operands: &[Token]) {
        self.replace(line, String::new());
        if !self.active {
            return;
        }
        let (operands, _) = self.expand_apart(operands.to_vec());
        let number_text = operands.first().map_or("", |first| self.text(first.sym));
        let Ok(number) = number_text.parse::<u32>() else {
            return self.fault(line[1].pos, "`#line` needs a line number");
        };
        let name = match operands.get(1) {
            Some(name) if name.kind == Kind::Str => Some(self.unquote(name.sym)),
            _ => None,
        };
        if let Some(frame) = self.frames.last_mut() {
            let next_line = frame.file.line(line[line.len() - 1].pos) + 1;
            frame.line_shift = i64::from(number) - i64::from(next_line);
            if let Some(name) = name {
                frame.name = name.into();
            }
        }
    }
}
