//! Turning a driver's build log into one about the user's files.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::text::Text;
use crate::{Device, Error, ErrorKind};

/// `file:line:column: severity: …` as clang prints it, or `severity: file:line:column…` as PoCL does.
static PLACE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?-u)^((?:[a-z ]*error|warning|note): )?(.+?):([0-9]+):([0-9]+)(?: <Spelling=.*?>)?(:.*)$")
        .ok()
});

/// The log with each place mapped back, since NVIDIA and Oclgrind ignore `#line`.
pub(super) fn translate(log: &str, text: &Text) -> String {
    // NVIDIA says this of every kernel.
    let lines = log
        .lines()
        .filter(|line| !line.trim().is_empty() && !line.contains("overriding noinline attribute"));
    lines
        .map(|line| translate_line(line, text).unwrap_or_else(|| line.to_owned()))
        .collect::<Vec<String>>()
        .join("\n")
}

fn translate_line(line: &str, text: &Text) -> Option<String> {
    let found = PLACE.as_ref()?.captures(line.as_bytes())?;
    let part = |index: usize| {
        found
            .get(index)
            .and_then(|part| line.get(part.range()))
            .unwrap_or("")
    };
    let (severity, name, number, column, message) =
        (part(1), part(2), part(3).parse().ok()?, part(4), part(5));
    let (file, number) = match name {
        _ if text.has_file(name) => (name, number),
        _ if name.ends_with(".h") || name == "<built-in>" || name == "<command line>" => {
            return None;
        }
        _ => text.origin(number)?,
    };
    if severity.is_empty() {
        return Some(format!("{file}:{number}:{column}{message}"));
    }
    // PoCL's form, which comes without the excerpt that the others print.
    let excerpt = text
        .excerpt(file, number)
        .filter(|_| !file.starts_with('<'))
        .map(|line| format!("\n    {}", line.trim()));
    Some(format!(
        "{file}:{number}:{column}: {severity}{}{}",
        message[1..].trim_start(),
        excerpt.unwrap_or_default()
    ))
}

/// Explains a failed build, given its translated log.
pub(super) fn explain(error: Error, log: &str, text: &Text, device: &Device) -> Error {
    let errors = || log.lines().filter(|line| line.contains("error:"));
    let mut subjects: Vec<&str> = errors()
        .filter_map(|line| Some(line.strip_prefix("<check of ")?.split_once(">:")?.0))
        .collect();
    subjects.dedup();
    let file = &text.file;
    if subjects.is_empty() || errors().any(|line| !line.starts_with("<check of ")) {
        let reason = format!(
            "{file} does not build on {device} with the options `{}`",
            text.options.trim()
        );
        return error.with_kind(ErrorKind::Build).during(reason).note(log);
    }
    let message = format!(
        "{device} reads {} of {file} differently from how it was bound at compile time, so the Rust types would not \
         fit. A run-time define, or an `#if` on one of the device's own macros, changes it. Give the same define in \
         `#[cl_kernels(define = […])]`, or keep it out of signatures and structs.\n{log}",
        subjects.join(" and ")
    );
    Error::new(ErrorKind::SignatureMismatch, message)
}

#[cfg(test)]
mod tests {
    use super::super::BuildOptions;
    use super::{Text, translate};
    use crate::spec::{LineSpan, ProgramSpec, ReadingSpec};

    #[test]
    fn every_drivers_places_become_the_users() {
        let spec = ProgramSpec {
            file: "k/a b.cl",
            source: &["#line 1 \"k/é.h\"\nint x = y;\n#line 2 \"k/a b.cl\"\noops\n"],
            lines: &[
                LineSpan {
                    start: 2,
                    file: "k/é.h",
                    line: 1,
                },
                LineSpan {
                    start: 4,
                    file: "k/a b.cl",
                    line: 2,
                },
            ],
            defines: &[("A", "1")],
            std: "CL1.2",
            options: "",
            host_types: String::new,
            reading: ReadingSpec {
                path: "",
                include: &[],
                prelude: &[],
                generics: &[],
                host_types: &[],
            },
        };
        let text = Text::new(
            &spec,
            &BuildOptions::new(),
            spec.file,
            spec.source[0],
            spec.lines.iter().copied(),
        );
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
