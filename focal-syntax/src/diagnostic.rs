//! Errors, and how they are shown.

use std::fmt;
use std::path::PathBuf;

use crate::model::Place;

/// The most characters that an excerpt shows on each side of a fault's place.
const EXCERPT_REACH: usize = 100;

/// One fault. It prints as its message. If it has a place, that follows, with the line of source
/// and a caret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub(crate) message: String,
    pub(crate) place: Option<Place>,
    pub(crate) excerpt: String,
}

impl Diagnostic {
    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where it is, unless it concerns a whole file or an option.
    pub fn place(&self) -> Option<&Place> {
        self.place.as_ref()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        match &self.place {
            Some(place) => write!(f, "\n --> {place}\n{}", self.excerpt),
            None => Ok(()),
        }
    }
}

/// Line `number` of a file, with carets under the word that begins `after`. `before` is the start
/// of the line, and `after` is the rest of the file.
pub(crate) fn excerpt(number: u32, before: &str, after: &str) -> String {
    let hidden = before.chars().count().saturating_sub(EXCERPT_REACH);
    let before = printable(before.chars().skip(hidden));
    let rest_of_line = after.chars().take_while(|&character| character != '\n');
    let after = printable(rest_of_line.take(EXCERPT_REACH));
    let is_word = |character: &char| character.is_alphanumeric() || *character == '_';
    let carets = "^".repeat(after.chars().take_while(is_word).count().max(1));
    let indent = " ".repeat(before.chars().count());
    let margin = " ".repeat(number.to_string().len());
    let line = format!("{number} | {before}{after}");
    format!(
        "{margin} |\n{}\n{margin} | {indent}{carets}",
        line.trim_end()
    )
}

fn printable(characters: impl Iterator<Item = char>) -> String {
    let text: String = characters.collect();
    text.replace('\t', "    ").replace(char::is_control, " ")
}

/// Why a file can't be bound: one fault or more.
#[derive(Clone, Debug)]
pub struct Errors {
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) files: Vec<PathBuf>,
}

impl Errors {
    /// The faults, in the order in which they were met.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The absolute path of each file that was read. Editing one of them may fix a fault.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all: Vec<String> = self.diagnostics.iter().map(ToString::to_string).collect();
        f.write_str(&all.join("\n\n"))
    }
}

impl std::error::Error for Errors {}
