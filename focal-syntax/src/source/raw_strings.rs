//! Takes OpenCL C out of a file of C++ raw strings, `R"(…)"`, which a C++ program would `#include`.

/// The most characters that C++ allows between a raw string's quote and its parenthesis.
const MOST_DELIMITER: usize = 16;

/// Why a file that begins with a raw string can't be unwrapped.
pub(crate) struct Malformed {
    /// The line of the fault, from 1.
    pub(crate) line: usize,
    pub(crate) reason: &'static str,
}

/// The text inside the raw strings, on the lines where it stands. The result is `None` if `text`
/// doesn't begin with a raw string. Its lines must end in `\n`.
pub(crate) fn unwrap(text: &str) -> Result<Option<String>, Malformed> {
    let mut rest = skip_blanks_and_comments(text);
    if opening(rest).is_none() {
        return Ok(None);
    }
    let before = |rest: &str| &text[..text.len() - rest.len()];
    let malformed = |rest: &str, reason| Malformed {
        line: before(rest).matches('\n').count() + 1,
        reason,
    };

    let mut inside = String::new();
    // Where the last string's contents ended.
    let mut taken = 0;
    while let Some((delimiter, contents_on)) = opening(rest) {
        let Some((contents, after)) = contents_on.split_once(&format!("){delimiter}\"")) else {
            return Err(malformed(rest, "this C++ raw string never ends"));
        };
        let up_to_contents = before(contents_on);
        bridge(&mut inside, &up_to_contents[taken..]);
        inside += contents;
        taken = up_to_contents.len() + contents.len();
        rest = skip_blanks_and_comments(after);
    }
    let after_terminator = rest.strip_prefix([';', ',']).unwrap_or(rest);
    if !skip_blanks_and_comments(after_terminator).is_empty() {
        let reason = "only comments may stand between and after a file's C++ raw strings";
        return Err(malformed(rest, reason));
    }
    Ok(Some(inside))
}

/// Adds blank space for `gap`, the text between two strings' contents.
fn bridge(inside: &mut String, gap: &str) {
    let line_breaks = gap.matches('\n').count();
    let is_at_line_start = inside.is_empty() || inside.ends_with('\n');
    if is_at_line_start {
        let last_line = gap.rsplit('\n').next().unwrap_or(gap);
        *inside += &"\n".repeat(line_breaks);
        *inside += &" ".repeat(last_line.chars().count());
    } else {
        // C++ joins the strings with nothing between them.
        *inside += &"\\\n".repeat(line_breaks);
    }
}

/// The delimiter of the raw string that `text` begins with, and the text from its contents on.
fn opening(text: &str) -> Option<(&str, &str)> {
    let after_quote = text
        .strip_prefix("u8")
        .unwrap_or(text)
        .strip_prefix("R\"")?;
    let (delimiter, contents) = after_quote.split_once('(')?;
    let is_valid = delimiter.len() <= MOST_DELIMITER && !delimiter.contains(char::is_whitespace);
    is_valid.then_some((delimiter, contents))
}

fn skip_blanks_and_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let split = if let Some(comment) = text.strip_prefix("//") {
            comment.split_once('\n')
        } else if let Some(comment) = text.strip_prefix("/*") {
            comment.split_once("*/")
        } else {
            None
        };
        match split {
            Some((_, after)) => text = after,
            None => return text,
        }
    }
}
