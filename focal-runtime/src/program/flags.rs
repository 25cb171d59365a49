//! What the compiler's options mean to our reader.

use focal_syntax::Std;

use super::names::is_outside_name;

/// The starts of the options that change how text is read, in ways that we don't follow.
const UNFOLLOWED: [&str; 11] = [
    "-i",
    "-x",
    "-X",
    "-Wp,",
    "--",
    "@",
    "-funsigned-char",
    "-fno-signed-char",
    "-fshort-enums",
    "-fpack-struct",
    "-trigraphs",
];

#[derive(Debug, Default, PartialEq)]
pub(super) struct Flags {
    /// The folders of `-I`.
    pub(super) includes: Vec<String>,
    pub(super) std: Option<Std>,
    /// The names in `-D` options. These have quotes, which each driver reads in its own way.
    pub(super) opaque_defines: Vec<String>,
    /// The first option with which the device may read another text than we do.
    pub(super) unfollowed: Option<String>,
    /// All the options but `-I`, each after a blank.
    pub(super) without_includes: String,
}

impl Flags {
    pub(super) fn read(text: &str) -> Self {
        let mut flags = Self::default();
        let mut words = words(text).into_iter();
        while let Some(word) = words.next() {
            if let Some(attached) = word.strip_prefix("-I") {
                let folder = match attached {
                    "" => words.next().unwrap_or(""),
                    _ => attached,
                };
                flags.includes.push(folder.trim_matches('"').to_owned());
                continue;
            }
            flags.without_includes.extend([" ", word]);
            if !flags.follow(word) {
                flags.unfollowed.get_or_insert_with(|| word.to_owned());
            }
        }
        flags
    }

    /// Takes note of an option, and returns whether we can read as the device does with it.
    fn follow(&mut self, word: &str) -> bool {
        // A driver that reads the quotes differently finds another option here.
        if word.contains(" -") {
            return false;
        }
        if let Some(version) = word.strip_prefix("-cl-std=") {
            self.std = version.parse().ok();
            return self.std.is_some();
        }
        if let Some(define) = word.strip_prefix("-D") {
            let name = define.split(is_outside_name).find(|part| !part.is_empty());
            self.opaque_defines.extend(name.map(String::from));
        }
        !UNFOLLOWED.iter().any(|start| word.starts_with(start))
    }
}

/// Splits at the blanks that are outside double quotes.
pub(super) fn words(text: &str) -> Vec<&str> {
    let mut is_quoted = false;
    let ends_word = |c: char| {
        is_quoted ^= c == '"';
        c.is_whitespace() && !is_quoted
    };
    text.split(ends_word)
        .filter(|word| !word.is_empty())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::{Flags, Std};

    #[test]
    fn options_are_sorted_by_what_they_do_to_the_text() {
        let flags = Flags::read(r#" -I a -Ib -I "c d" -w -DNAME="x i" -cl-std=CL2.0 -include e.h"#);
        let expected = Flags {
            includes: vec!["a".into(), "b".into(), "c d".into()],
            std: Some(Std::Cl20),
            opaque_defines: vec!["NAME".into()],
            unfollowed: Some("-include".into()),
            without_includes: r#" -w -DNAME="x i" -cl-std=CL2.0 -include e.h"#.into(),
        };
        assert_eq!(flags, expected);
        let ambiguous = Flags::read(r#" -DQUOTE='"' -DN=2"#).unfollowed;
        assert_eq!(ambiguous.as_deref(), Some(r#"-DQUOTE='"' -DN=2"#));
        let other_language = Flags::read("-cl-std=CLC++").unfollowed;
        assert_eq!(other_language.as_deref(), Some("-cl-std=CLC++"));
    }
}
