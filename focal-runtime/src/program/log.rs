//! Turning a driver's build log into one about the user's files.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::text::DeviceText;
use crate::base::error::{Error, ErrorKind};
use crate::device::Device;

/// `file:line:column: severity: …` as clang prints it, or `severity: file:line:column…` as PoCL
/// does.
static PLACE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let severity = r"((?:[a-z ]*error|warning|note): )?";
    let place = r"(.+?):([0-9]+):([0-9]+)";
    let macro_origin = r"(?: <Spelling=.*?>)?";
    Regex::new(&format!("(?-u)^{severity}{place}{macro_origin}(:.*)$")).ok()
});

/// NVIDIA says this of every kernel.
const NOISE: &str = "overriding noinline attribute";

/// How the files of our appended assertions are named, up to their subject.
const ASSERTION: &str = "<check of ";

/// The log, with each place mapped back to the user's file. NVIDIA and Oclgrind ignore `#line`.
pub(super) fn translate(log: &str, text: &DeviceText) -> String {
    let mut lines: Vec<String> = Vec::new();
    for line in log.lines() {
        if !line.trim().is_empty() && !line.contains(NOISE) {
            lines.push(translate_line(line, text).unwrap_or_else(|| line.to_owned()));
        }
    }
    lines.join("\n")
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

    let is_the_drivers = name.ends_with(".h") || name == "<built-in>" || name == "<command line>";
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

/// Explains a failed build, given its translated log.
pub(super) fn explain(error: Error, log: &str, text: &DeviceText, device: &Device) -> Error {
    let file = &text.file;
    let Some(subjects) = failed_assertions(log) else {
        let options = text.options.trim();
        let reason = format!("{file} does not build on {device} with the options `{options}`");
        return error.with_kind(ErrorKind::Build).during(reason).note(log);
    };
    let message = format!(
        "{device} reads {subjects} of {file} differently from how it was bound at compile time, so \
         the Rust types would not fit. A run-time define, or an `#if` on one of the device's own \
         macros, changes it. Give the same define in `#[cl_kernels(define = […])]`, or keep it out \
         of signatures and structs.\n{log}"
    );
    Error::new(ErrorKind::SignatureMismatch, message)
}

/// The kernels and structs whose assertions failed, if those are the log's only errors.
fn failed_assertions(log: &str) -> Option<String> {
    let mut subjects: Vec<&str> = Vec::new();
    for line in log.lines().filter(|line| line.contains("error:")) {
        let (subject, _) = line.strip_prefix(ASSERTION)?.split_once(">:")?;
        subjects.push(subject);
    }
    subjects.dedup();
    (!subjects.is_empty()).then(|| subjects.join(" and "))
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
        let text = DeviceText::new(&program, &BuildOptions::new().define("A", 1));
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
                "(): Warning: Function f is a kernel, so overriding noinline attribute.\n\n",
                "",
            ),
        ] {
            assert_eq!(translate(log, &text), expected);
        }
    }
}
