//! Finds where the text of the `source` option stands in its Rust file.

use std::path::{Path, PathBuf};

use syn::LitStr;

/// OpenCL C, to be read as if it stood in `file` from `line` and `column` on.
pub(crate) struct Inline {
    pub(crate) file: PathBuf,
    pub(crate) line: u32,
    pub(crate) column: u32,
    pub(crate) text: String,
}

impl Inline {
    /// `root` is the crate's folder.
    pub(crate) fn new(literal: &LitStr, root: &Path) -> Self {
        let without_file = || Self::on_own_lines(root.join("(source)"), literal);
        if !proc_macro::is_available() {
            return without_file();
        }
        let span = literal.span().unwrap();
        // A doctest may have no file.
        let Some(file) = span.local_file() else {
            return without_file();
        };
        let file = absolute(&file, root);
        let spelling = literal.token().to_string();
        // Another macro may have made the literal, and given it the place of something else.
        let is_written_there = span.source_text().as_ref() == Some(&spelling);
        let Some(text) = on_rust_lines(&spelling).filter(|_| is_written_there) else {
            let mut label = file.into_os_string();
            label.push(format!(" (string at line {})", span.line()));
            return Self::on_own_lines(label.into(), literal);
        };
        let opening = spelling.find('"').map_or(0, |quote| quote + 1);
        Self {
            file,
            line: span.line() as u32,
            column: (span.column() + opening) as u32,
            text,
        }
    }

    /// For a string whose lines are not those of a Rust file. Messages call it `label`.
    fn on_own_lines(label: PathBuf, literal: &LitStr) -> Self {
        Self {
            file: label,
            line: 1,
            column: 1,
            text: literal.value(),
        }
    }
}

/// The path of a file that rustc names. It starts with `root` if the file is in that folder, so
/// that messages show it as they do a `.cl` file.
fn absolute(file: &Path, root: &Path) -> PathBuf {
    let within_root = || {
        let real = file.canonicalize().ok()?;
        Some(root.join(real.strip_prefix(root.canonicalize().ok()?).ok()?))
    };
    within_root()
        .or_else(|| std::path::absolute(file).ok())
        .unwrap_or_else(|| file.to_owned())
}

/// OpenCL C that means what the string literal `spelling` does, with one line for each line of the
/// literal. There is none if escapes put several lines on one.
fn on_rust_lines(spelling: &str) -> Option<String> {
    let inside = &spelling[spelling.find('"')? + 1..spelling.rfind('"')?];
    if spelling.starts_with('r') {
        return Some(inside.to_owned());
    }
    let mut text = String::new();
    let mut is_continued = false;
    for line in inside.split_inclusive('\n') {
        let mut line = line;
        if is_continued {
            line = line.trim_start_matches([' ', '\t', '\n']);
        }
        // Rust skips the empty lines after a continuation too.
        is_continued = line.is_empty() || ends_in_continuation(line);
        let value = syn::parse_str::<LitStr>(&format!("\"{line}\""))
            .ok()?
            .value();
        let before_break = value.strip_suffix('\n').unwrap_or(&value);
        if before_break.trim_end_matches('\r').contains(['\n', '\r']) {
            return None;
        }
        text += &value;
        if is_continued && !value.ends_with('\n') {
            // C would splice at a backslash of the user's that came to stand before ours.
            if value.trim_end().ends_with('\\') || value.ends_with('\r') {
                return None;
            }
            text += if text.is_empty() { "\n" } else { "\\\n" };
        }
    }
    Some(text)
}

/// Whether a backslash joins this line of a literal to the next.
fn ends_in_continuation(line: &str) -> bool {
    line.strip_suffix('\n').is_some_and(|line| {
        let backslashes = line.len() - line.trim_end_matches('\\').len();
        backslashes % 2 == 1
    })
}

#[cfg(test)]
mod tests {
    use super::on_rust_lines;

    #[test]
    fn each_line_of_a_literal_is_one_line_of_text() {
        for (spelling, text) in [
            ("r#\"a \\n\n \"b\"\"#", "a \\n\n \"b\""),
            ("\"a\\t\\\"\n  b\\n\"", "a\t\"\n  b\n"),
            ("\"\\\n  a\\n\\\n  b\\r\\n\\\n  c\"", "\na\nb\r\nc"),
            ("\"ker\\\n\n  nel\"", "ker\\\n\\\nnel"),
            ("\"#define A \\\\\n  1\"", "#define A \\\n  1"),
        ] {
            assert_eq!(on_rust_lines(spelling).as_deref(), Some(text), "{spelling}");
        }
    }

    #[test]
    fn escapes_can_make_that_impossible() {
        for spelling in [
            "\"a\\nb\"",
            "\"a\\n\nb\"",
            "\"a\\x0db\"",
            "\"a\\\\\\\n\\n\"",
        ] {
            assert_eq!(on_rust_lines(spelling), None, "{spelling}");
        }
    }
}
