//! Reading at run time, when the defines and the devices are known.
//!
//! This module is for `focal-runtime`, and changes with it.

use std::path::Path;

use crate::diagnostic::Errors;
use crate::lex::lex;
use crate::model::{Place, Program, Type};
use crate::options::Options;
pub use crate::options::{Answers, Extraction, SuppliedFunctions};
use crate::read::{self, Main};
use crate::source::Leftovers;
pub use crate::source::LineOrigin;
use crate::symbols::{LINE, Symbols};
use crate::token::Kind;
use crate::{bind, device_asserts};

/// What to read.
#[derive(Clone, Copy)]
pub enum Text<'a> {
    /// A file.
    File(&'a Path),
    /// Text, as if it were the file at this path.
    Given(&'a Path, &'a str),
    /// What [`Program::source`] gave for a file, which already holds the preludes and includes.
    Embedded {
        /// The file's name in messages.
        file: &'a str,
        /// The source for the device.
        source: &'a str,
        /// Where its lines came from, in ascending order.
        origins: &'a [LineOrigin],
    },
}

/// The result of one reading.
pub struct Reading {
    /// The program, or why there is none.
    pub outcome: Result<Program, Errors>,
    /// The conditions for `#if` whose answers could change the outcome. Put them to the devices,
    /// and read again.
    pub questions: Vec<String>,
    /// Each define of the options that the text replaces, with the place where it does.
    pub overrides: Vec<(String, Place)>,
    /// Each header that an `#include MACRO` now names, where another one is embedded.
    pub other_headers: Vec<(String, Place)>,
    /// Whether the macros went past a limit. They would keep a compiler busy too.
    pub is_past_limit: bool,
}

/// A type as a resolved signature spells it.
pub fn type_name(ty: &Type) -> String {
    bind::resolved(ty)
}

/// The tokens of the user's part of a device source, in every branch and without `#line`.
pub fn tokens(source: &str, origins: &[LineOrigin]) -> Vec<String> {
    let mut symbols = Symbols::new();
    let text = device_asserts::without_our_lines(source, origins);
    let tokens = lex(&text, 0, &mut symbols).tokens;
    let mut spellings = Vec::new();
    let mut is_in_line_directive = false;
    for (index, token) in tokens.iter().enumerate() {
        if token.kind == Kind::Directive {
            is_in_line_directive = tokens.get(index + 1).is_some_and(|word| word.sym == LINE);
        }
        if !is_in_line_directive {
            spellings.push(symbols.text(token.sym).to_owned());
        }
        is_in_line_directive &= token.kind != Kind::Newline;
    }
    spellings
}

/// Reads `text` for devices that gave `answers`. `opaque_defines` are the macros that the compiler's
/// options define in a way that only the driver understands.
pub fn read(text: Text, options: &Options, opaque_defines: &[String], answers: Answers) -> Reading {
    let mut options = options.clone();
    options.answers = Some(answers);
    options.opaque_defines = opaque_defines.to_vec();
    let users_text: String;
    let main = match text {
        Text::File(path) => Main::File(path),
        Text::Given(path, text) => Main::Text(path, text),
        Text::Embedded {
            file,
            source,
            origins,
        } => {
            options.preludes.clear();
            users_text = device_asserts::without_our_lines(source, origins);
            Main::Embedded {
                file,
                text: &users_text,
                origins,
            }
        }
    };
    let (outcome, findings, _) = read::read(main, &options, Leftovers::none());
    Reading {
        outcome,
        questions: findings.questions,
        overrides: findings.overrides,
        other_headers: findings.other_headers,
        is_past_limit: findings.is_past_limit,
    }
}
