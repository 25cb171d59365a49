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

/// Markdown that shows `code` within a line, in a fixed-width font where that is possible.
pub(super) fn code(code: &str) -> String {
    if code.contains(['`', '\n', '\r']) {
        text(code)
    } else {
        format!("`{code}`")
    }
}

/// Markdown that shows `text` as it is, with its line breaks and paragraphs.
fn text(text: &str) -> String {
    const LINE_BREAK: &str = "  \n";
    const NEW_PARAGRAPH: &str = "\n\n";
    let mut markdown = String::with_capacity(text.len() + 16);
    let mut separator = LINE_BREAK;
    for line in text.lines() {
        // An indented line would be a doctest.
        let line = line.trim_matches(|letter: char| letter.is_whitespace() || letter.is_control());
        if line.is_empty() {
            separator = NEW_PARAGRAPH;
            continue;
        }
        if !markdown.is_empty() {
            markdown += separator;
        }
        push_escaped(&mut markdown, line);
        separator = LINE_BREAK;
    }
    markdown
}

fn push_escaped(markdown: &mut String, line: &str) {
    let mut only_digits_so_far = true;
    for letter in line.chars() {
        let needs_escape = match letter {
            'a'..='z' | 'A'..='Z' | ' ' | ',' | '(' | ';' | '/' => false,
            // These two have a meaning only in a list's marker, such as `1.` or `1)`.
            '.' | ')' => only_digits_so_far,
            _ => letter.is_ascii_punctuation(),
        };
        if needs_escape {
            markdown.push('\\');
        }
        markdown.push(if letter.is_control() { ' ' } else { letter });
        only_digits_so_far &= letter.is_ascii_digit();
    }
}

#[cfg(test)]
mod tests {
    use super::text;

    #[test]
    fn lines_and_paragraphs_are_kept_and_markup_is_escaped() {
        assert_eq!(
            text("\n one\ntwo\n\n \n    three.\n"),
            "one  \ntwo\n\nthree."
        );
        assert_eq!(text("1. f(x) [a] *b*"), r"1\. f(x) \[a\] \*b\*");
    }
}
