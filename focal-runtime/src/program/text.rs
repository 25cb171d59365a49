//! The text and options that a device compiles.

use super::BuildOptions;
use super::options::macro_name;
use crate::spec::ProgramSpec;

pub(super) struct Text {
    pub(super) file: String,
    pub(super) source: String,
    pub(super) options: String,
    /// Ascending first lines of stretches of `source`, each with its file and its line there.
    lines: Vec<(usize, String, usize)>,
}

/// The attribute's defines that are not replaced, then the run-time ones.
pub(super) fn defines<'a>(
    spec: &'a ProgramSpec,
    options: &'a BuildOptions,
) -> impl Iterator<Item = (&'a str, &'a str)> {
    let given = options
        .defines
        .iter()
        .map(|(name, value)| (name.as_str(), value.as_str()));
    let replaced = |name: &str| {
        options
            .defines
            .iter()
            .any(|(new, _)| macro_name(new) == macro_name(name))
    };
    spec.defines
        .iter()
        .copied()
        .filter(move |(name, _)| !replaced(name))
        .chain(given)
}

impl Text {
    /// Puts the defines and the host's types in front of `source`, whose stretches are `lines`.
    pub(super) fn new<'a>(
        spec: &ProgramSpec,
        options: &BuildOptions,
        file: &str,
        source: &str,
        lines: impl Iterator<Item = crate::spec::LineSpan<'a>>,
    ) -> Self {
        let mut front: String = defines(spec, options)
            .map(|(name, value)| format!("#define {name} {value}\n"))
            .collect();
        front += &(spec.host_types)();
        front.push('\n');
        let shift = front.lines().count();
        let lines = lines.map(|span| {
            (
                span.start as usize + shift,
                span.file.to_owned(),
                span.line as usize,
            )
        });
        let std = if options.flags.contains("-cl-std") {
            String::new()
        } else {
            format!("-cl-std={}", spec.std)
        };
        // A warning is how we learn that the source overrides a run-time define.
        let flags = format!("{std} {}{}", spec.options, options.flags);
        let flags: Vec<&str> = flags
            .split(' ')
            .filter(|&flag| flag != "-w" || options.defines.is_empty())
            .collect();
        Self {
            file: file.to_owned(),
            source: front + source,
            options: flags.join(" "),
            lines: [(1, "<defines and host types>".to_owned(), 1)]
                .into_iter()
                .chain(lines)
                .collect(),
        }
    }

    /// Where a line of `source` came from.
    pub(super) fn origin(&self, line: usize) -> Option<(&str, usize)> {
        let (start, file, first) = self.lines.iter().rfind(|(start, ..)| *start <= line)?;
        Some((file, first + (line - start)))
    }

    /// Line `line` of one of the user's files.
    pub(super) fn excerpt(&self, file: &str, line: usize) -> Option<&str> {
        let ends = self
            .lines
            .iter()
            .skip(1)
            .map(|(start, ..)| *start)
            .chain([usize::MAX]);
        let found = self
            .lines
            .iter()
            .zip(ends)
            .filter(|((_, name, first), _)| name == file && *first <= line);
        let at = found
            .map(|((start, _, first), end)| (start + (line - first), end))
            .filter(|(at, end)| at < end)
            .last()?
            .0;
        self.source.lines().nth(at - 1)
    }

    /// Whether `name` stands in a `#define` other than the one in front.
    pub(super) fn may_define_again(&self, name: &str) -> bool {
        self.source
            .lines()
            .filter(|line| line.contains("define") && line.contains(name))
            .count()
            > 1
    }

    pub(super) fn has_file(&self, name: &str) -> bool {
        self.lines.iter().any(|(_, file, _)| file == name)
    }
}
