//! Writes rustdoc in which the user's text is only text: never a link, a doctest or HTML.

/// A `#[doc]` attribute that holds `markdown`.
pub(super) fn attribute(markdown: &str) -> String {
    format!("#[doc = {markdown:?}]")
}

/// A `#[doc]` attribute with the user's comment, if there is one, and then `markdown`.
pub(super) fn commented(comment: &str, markdown: &str) -> String {
    if comment.trim().is_empty() {
        attribute(markdown)
    } else {
        attribute(&format!("{}\n\n{markdown}", text(comment)))
    }
}

/// Markdown that shows `text` as it is, line by line.
pub(super) fn text(text: &str) -> String {
    let mut markdown = String::with_capacity(text.len() + 16);
    for line in text.trim().lines() {
        // An indented line would be a doctest.
        let line = line.trim_matches(|c: char| c.is_whitespace() || c.is_control());
        if !markdown.is_empty() {
            markdown += if line.is_empty() || markdown.ends_with('\n') {
                "\n"
            } else {
                "  \n"
            };
            markdown += if line.is_empty() && !markdown.ends_with("\n\n") {
                "\n"
            } else {
                ""
            };
        }
        // Stops a list, such as `1.`, without a backslash before every full stop.
        let mut numbered = true;
        for c in line.chars() {
            match c {
                'a'..='z' | 'A'..='Z' | ' ' | ',' | '(' | ';' | '/' => {}
                '.' | ')' if !numbered => {}
                _ if c.is_ascii_punctuation() => markdown.push('\\'),
                _ => {}
            }
            numbered &= c.is_ascii_digit();
            markdown.push(if c.is_control() { ' ' } else { c });
        }
    }
    markdown
}

/// Markdown that shows `code` in a line, in a fixed-width font.
pub(super) fn code(code: &str) -> String {
    if code.contains(['`', '\n', '\r']) {
        text(code)
    } else {
        format!("`{code}`")
    }
}
