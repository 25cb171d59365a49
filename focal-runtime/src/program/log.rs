//! Turning a driver's build log into one about the user's files.

use std::sync::LazyLock;

use focal_syntax::functions::without_prefixes;
use regex::bytes::Regex;

use super::text::DeviceText;

/// `file:line:column: severity: …` as clang prints it, or `severity: file:line:column…` as PoCL
/// does.
static PLACE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let severity = r"((?:[a-z ]*error|warning|note): )?";
    let place = r"(.+?):([0-9]+):([0-9]+)";
    let macro_origin = r"(?: <Spelling=.*?>)?";
    Regex::new(&format!("(?-u)^{severity}{place}{macro_origin}(:.*)$")).ok()
});

/// Lines that drivers print for any program. Those after the first are Intel's.
static NOISE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let lines = [
        // NVIDIA says this of every kernel.
        r"overriding noinline attribute",
        r"^(Compilation|Linking|Device build) (started|done)$",
        r"^Options used by backend compiler:",
        r"^remark: ",
        r"^Kernel .* was (successfully|not) vectorized",
        r"^Done\.$",
    ];
    Regex::new(&format!("(?-u){}", lines.join("|"))).ok()
});

/// The names that clang gives to text that is in no file.
const COMPILERS_OWN: [&str; 3] = ["<built-in>", "<command line>", "<scratch space>"];

/// The log, with each place mapped back to the user's file. NVIDIA and Oclgrind ignore `#line`.
pub(super) fn translate(log: &str, text: &DeviceText) -> String {
    let mut lines: Vec<String> = Vec::new();
    for line in log.lines() {
        let is_noise = NOISE
            .as_ref()
            .is_some_and(|noise| noise.is_match(line.as_bytes()));
        if !line.trim().is_empty() && !is_noise {
            lines.push(translate_line(line, text).unwrap_or_else(|| line.to_owned()));
        }
    }
    without_prefixes(&lines.join("\n"))
}

/// None if the line names no place in the user's files.
fn translate_line(line: &str, text: &DeviceText) -> Option<String> {
    let found = PLACE.as_ref()?.captures(line.as_bytes())?;
    let part = |index: usize| {
        found
            .get(index)
            .and_then(|part| line.get(part.range()))
            .unwrap_or("")
    };
    let severity = part(1);
    let name = part(2);
    let number: usize = part(3).parse().ok()?;
    let column = part(4);
    let message = part(5);

    let is_the_drivers = name.ends_with(".h") || COMPILERS_OWN.contains(&name);
    let (file, number) = if text.has_file(name) {
        (name, number)
    } else if is_the_drivers {
        return None;
    } else {
        text.origin(number)?
    };
    if severity.is_empty() {
        return Some(format!("{file}:{number}:{column}{message}"));
    }

    // This is PoCL's form. It lacks the excerpt that the other drivers print.
    let message = message.strip_prefix(':')?.trim_start();
    let mut translated = format!("{file}:{number}:{column}: {severity}{message}");
    let is_generated = file.starts_with('<');
    if !is_generated && let Some(excerpt) = text.excerpt(file, number) {
        translated += &format!("\n    {}", excerpt.trim());
    }
    Some(translated)
}

/// An error in a translated log.
pub(super) struct CompilerError<'a> {
    /// None if the error has no place, as when the compiler gives up.
    pub(super) file: Option<&'a str>,
    pub(super) message: &'a str,
    /// Its own line, and then its excerpts and notes.
    pub(super) lines: Vec<&'a str>,
}

/// The errors in a translated log.
pub(super) fn errors(log: &str) -> Vec<CompilerError<'_>> {
    let mut errors: Vec<CompilerError<'_>> = Vec::new();
    let mut is_in_error = false;
    for line in log.lines() {
        if let Some((place, message)) = line.split_once("error: ") {
            errors.push(CompilerError {
                file: place.rsplitn(4, ':').nth(3),
                message,
                lines: Vec::new(),
            });
            is_in_error = true;
        } else if line.contains("warning: ") {
            is_in_error = false;
        }
        if is_in_error && let Some(error) = errors.last_mut() {
            error.lines.push(line);
        }
    }
    errors
}

#[cfg(test)]
mod tests {
    use super::super::options::BuildOptions;
    use super::{DeviceText, translate};
    use crate::base::descriptor::{ProgramDescriptor, Stretch};

    #[test]
    fn every_drivers_places_become_the_users() {
        let program = ProgramDescriptor {
            file: "k/a b.cl".into(),
            source: vec!["#line 1 \"k/é.h\"\nint x = y;\n#line 2 \"k/a b.cl\"\noops\n".into()],
            stretches: vec![
                Stretch {
                    start: 2,
                    file: "k/é.h".into(),
                    line: 1,
                },
                Stretch {
                    start: 4,
                    file: "k/a b.cl".into(),
                    line: 2,
                },
            ],
            ..ProgramDescriptor::default()
        };
        let text = DeviceText::new(&program, &BuildOptions::new().define("A", 1), &[]);
        for (log, expected) in [
            ("<kernel>:4:9: error: no y", "k/é.h:1:9: error: no y"),
            ("input.cl:6:1: warning: odd", "k/a b.cl:2:1: warning: odd"),
            (
                "error: k/a b.cl:2:1: unknown type",
                "k/a b.cl:2:1: error: unknown type\n    oops",
            ),
            (
                "error: k/é.h:1:9 <Spelling=/tmp/t.cl:1:11>: no y",
                "k/é.h:1:9: error: no y\n    int x = y;",
            ),
            (
                "cl_kernel.h:4:2: note: candidate",
                "cl_kernel.h:4:2: note: candidate",
            ),
            (
                "<scratch space>:4:1: note: expanded from here",
                "<scratch space>:4:1: note: expanded from here",
            ),
            (
                "Compilation started\ninput.cl:6:1: warning: odd\nCompilation done\n\
                 remark: <unknown>:0:0: Kernel was 16-way vectorized\n\
                 Kernel \"f\" was not vectorized\nDone.",
                "k/a b.cl:2:1: warning: odd",
            ),
            (
                "(): Warning: Function f is a kernel, so overriding noinline attribute.\n\n",
                "",
            ),
        ] {
            assert_eq!(translate(log, &text), expected);
        }
    }
}
