//! Turns a file as someone saved it into plain OpenCL C.

use super::raw_strings;
use crate::limits;

/// Checks the text of the file `name`, and gives the plain OpenCL C in it.
pub(super) fn plain(name: &str, text: &str) -> Result<String, String> {
    if text.len() > limits::FILE_BYTES {
        let limit = limits::FILE_BYTES >> 20;
        return Err(format!("{name} is larger than the limit of {limit} MiB"));
    }
    if text.chars().take(8).any(|character| character == '\0') {
        return Err(format!(
            "{name} begins with NUL bytes, as UTF-16 text does: save it as UTF-8"
        ));
    }
    let text = normalize(text);
    match raw_strings::unwrap(&text) {
        Ok(None) => Ok(text),
        Ok(Some(inside)) => Ok(normalize(&inside)),
        Err(malformed) => Err(format!("{name}:{}: {}", malformed.line, malformed.reason)),
    }
}

/// `text` with every line ending in `\n`, and without NUL characters or byte-order marks.
pub(super) fn normalize(text: &str) -> String {
    let mut text = text.trim_start_matches('\u{feff}').to_owned();
    for (odd, plain) in [("\r\n", "\n"), ("\r", "\n"), ("\0", " "), ("\u{feff}", " ")] {
        // Looking for one byte is much faster than `replace` in an unoptimised build.
        if text.as_bytes().contains(&odd.as_bytes()[0]) {
            text = text.replace(odd, plain);
        }
    }
    if !text.ends_with('\n') {
        text.push('\n');
    }
    // A splice on the last line must not join it to the next line of the device source.
    let last_line = text[..text.len() - 1].trim_end_matches([' ', '\t']);
    if last_line.ends_with('\\') || last_line.ends_with("??/") {
        text.push('\n');
    }
    text
}
