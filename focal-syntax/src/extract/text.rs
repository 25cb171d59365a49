//! Writes the selected declarations, with each token on the line where the user wrote it.

use super::input::Input;
use super::pragmas;
use super::roles::after_attributes;
use super::select::{Declaration, Selection};
use crate::embed::Writer;
use crate::model::Place;
use crate::parse::Scope;
use crate::symbols as sym;
use crate::token::{Kind, SPACE, Token};

/// A longer run of empty lines is written as a `#line`.
const MOST_EMPTY_LINES: u32 = 8;

/// No line is indented further, so that the text stays small.
const MOST_INDENT: u32 = 80;

pub(super) fn write(input: Input, scope: &Scope, selection: &Selection, prefix: &str) -> Writer {
    let mut options = input.options.compiler_options.split_whitespace();
    let mut text = Text {
        input,
        scope,
        selection,
        prefix,
        has_single_constants: options.any(|option| option == "-cl-single-precision-constant"),
        writer: Writer::default(),
        last: None,
        pack: 0,
    };
    text.writer.start("<extensions>", 1);
    for pragma in pragmas::extensions(input) {
        text.directive(pragma);
    }
    for declaration in &selection.declarations {
        text.declaration(declaration);
    }
    text.set_pack(0);
    text.writer
}

struct Text<'a> {
    input: Input<'a>,
    scope: &'a Scope,
    selection: &'a Selection,
    prefix: &'a str,
    /// Whether `1.0` is a `float`. The option that says so must not reach the other program.
    has_single_constants: bool,
    writer: Writer,
    /// The last token and its place, unless a directive has followed it.
    last: Option<(Token, Place)>,
    /// The limit of the `#pragma pack` that was written last.
    pack: u64,
}

impl Text<'_> {
    fn declaration(&mut self, declaration: &Declaration) {
        let tokens = &self.input.output.tokens;
        let start = declaration.tokens.start;
        let body_at = declaration.body_at.unwrap_or(declaration.tokens.end);
        let has = |wanted| {
            tokens[start..body_at]
                .iter()
                .any(|token| token.sym == wanted)
        };
        let is_kernel = has(sym::KERNEL) || has(sym::KERNEL_);
        let is_static = has(sym::STATIC);

        let mut at = start;
        while at < body_at {
            if is_kernel && after_attributes(tokens, at) > at {
                at = after_attributes(tokens, at);
                continue;
            }
            // A kernel that is called becomes a plain function. A function that is only `inline`
            // has no definition wherever the compiler chooses to call it.
            let is_left_out = match self.input.text(at) {
                "kernel" | "__kernel" => true,
                "inline" | "__inline" | "__inline__" => !is_static,
                _ => false,
            };
            if !is_left_out {
                self.token(at);
            }
            at += 1;
        }
        for at in body_at..declaration.tokens.end {
            for pragma in pragmas::before(self.input, at) {
                if !pragmas::is_stale_hint(pragma, self.input, self.scope) {
                    self.directive(pragma);
                }
            }
            self.token(at);
            if at == body_at {
                for pragma in pragmas::about_floats(self.input, start) {
                    self.directive(pragma);
                }
            }
        }
    }

    fn directive(&mut self, directive: &str) {
        self.writer.end_line();
        self.writer.source.extend([directive, "\n"]);
        self.last = None;
    }

    fn set_pack(&mut self, limit: u64) {
        if limit == self.pack {
            return;
        }
        self.pack = limit;
        match limit {
            0 => self.directive("#pragma pack()"),
            _ => self.directive(&format!("#pragma pack({limit})")),
        }
    }

    fn token(&mut self, at: usize) {
        self.set_pack(self.input.pack_at(at));
        let token = self.input.output.tokens[at];
        self.move_to(token);
        let spelling = self.input.text(at);
        let source = &mut self.writer.source;
        if self.selection.renamed.contains(&at) {
            source.push_str(self.prefix);
        }
        source.push_str(spelling);
        if self.has_single_constants && token.kind == Kind::Number && is_double(spelling) {
            source.push('f');
        }
    }

    /// Writes the blank space or the `#line` that comes before `token`.
    fn move_to(&mut self, token: Token) {
        let place = self.input.sources.place(token.pos);
        let last = self.last.take().filter(|(_, last)| last.file == place.file);
        let lines_down = last
            .as_ref()
            .and_then(|(_, last)| place.line.checked_sub(last.line));
        let indent = " ".repeat(place.column.saturating_sub(1).min(MOST_INDENT) as usize);
        match (last, lines_down) {
            (Some((last, _)), Some(0)) => {
                if token.flags & SPACE != 0 || could_join(last, token) {
                    self.writer.source.push(' ');
                }
            }
            (_, Some(count @ ..=MOST_EMPTY_LINES)) => {
                self.writer.source += &"\n".repeat(count as usize);
                self.writer.source += &indent;
            }
            _ => {
                self.writer.start(&place.file, place.line.max(1));
                self.writer.source += &indent;
            }
        }
        self.last = Some((token, place));
    }
}

/// Whether two tokens could be read as one without a blank between them. Macros bring such pairs.
fn could_join(first: Token, second: Token) -> bool {
    let stands_alone = |token: Token| {
        sym::is_opening_bracket(token.sym)
            || matches!(
                token.sym,
                sym::RPAREN | sym::RBRACKET | sym::RBRACE | sym::COMMA | sym::SEMI
            )
    };
    match (first.kind, second.kind) {
        (Kind::Name, Kind::Punct) | (Kind::Punct, Kind::Name) => false,
        _ => !stands_alone(first) && !stands_alone(second),
    }
}

/// Whether a number is a floating literal without a suffix.
fn is_double(number: &str) -> bool {
    let is_hexadecimal = number.starts_with("0x") || number.starts_with("0X");
    let is_floating = if is_hexadecimal {
        number.contains(['p', 'P'])
    } else {
        number.contains(['.', 'e', 'E'])
    };
    is_floating && number.ends_with(|last: char| last == '.' || last.is_ascii_digit())
}
