//! Finds the files that the attribute's patterns name.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern, PatternError};
use proc_macro2::Span;
use syn::LitStr;

use crate::arguments::Arguments;
use crate::problems::{Problems, nearest};

/// The files to bind, sorted, each with the span of the first pattern that matched it.
pub(crate) fn find(
    arguments: &Arguments,
    root: &Path,
    problems: &mut Problems,
) -> Vec<(PathBuf, Span)> {
    let mut left_out = HashSet::new();
    for pattern in &arguments.exclude {
        left_out.extend(
            matches(pattern, root, problems)
                .iter()
                .map(|path| identity(path)),
        );
    }
    // A prelude that sits beside the kernels must not be put in front of itself.
    left_out.extend(
        arguments
            .prelude
            .iter()
            .map(|prelude| identity(&root.join(prelude.value()))),
    );

    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for pattern in &arguments.patterns {
        for path in matches(pattern, root, problems) {
            let identity = identity(&path);
            if !left_out.contains(&identity) && seen.insert(identity) {
                found.push((path, pattern.span()));
            }
        }
    }
    if let (Some(pattern), true) = (
        arguments.patterns.first(),
        found.is_empty() && problems.is_empty(),
    ) {
        problems.add(
            pattern.span(),
            "no file is left to bind: each is named by `exclude` or `prelude`",
        );
    }
    found.sort_by(|a, b| a.0.cmp(&b.0));
    found
}

/// Whether every prelude is a file. Without one, each file would fail in its own misleading way.
pub(crate) fn preludes_exist(arguments: &Arguments, root: &Path, problems: &mut Problems) -> bool {
    let mut all = true;
    for prelude in arguments
        .prelude
        .iter()
        .filter(|prelude| !root.join(prelude.value()).is_file())
    {
        let path = prelude.value();
        problems.add(
            prelude.span(),
            format!("the prelude `{path}` is no file{}", hint(&path, root)),
        );
        all = false;
    }
    all
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn matches(pattern: &LitStr, root: &Path, problems: &mut Problems) -> Vec<PathBuf> {
    search(&pattern.value(), root).unwrap_or_else(|message| {
        problems.add(pattern.span(), message);
        Vec::new()
    })
}

fn search(pattern: &str, root: &Path) -> Result<Vec<PathBuf>, String> {
    let literal = root.join(pattern);
    if literal.is_dir() {
        let inside = Path::new(pattern).join("*.cl");
        return Err(format!(
            "`{pattern}` is a folder: name its files, as in `{}`",
            inside.display()
        ));
    } else if literal.exists() {
        return Ok(vec![literal]);
    }
    // The folders that exist as written are literal, whatever characters their names hold.
    let folder = literal
        .ancestors()
        .find(|folder| folder.is_dir())
        .unwrap_or(Path::new(""));
    let below = |path: &Path| {
        path.strip_prefix(folder)
            .unwrap_or(path)
            .components()
            .collect::<PathBuf>()
    };
    let invalid =
        |error: PatternError| format!("`{pattern}` is not a valid pattern: {}", error.msg);
    let wanted = Pattern::new(&below(&literal).to_string_lossy()).map_err(invalid)?;
    let escaped = Path::new(&Pattern::escape(&folder.to_string_lossy())).join(wanted.as_str());
    // Editors' lock files and macOS's `._` files begin with a dot. Given this option itself, the search would
    // panic at any name that is not Unicode.
    let visible = MatchOptions {
        require_literal_leading_dot: true,
        ..MatchOptions::new()
    };
    let mut found = Vec::new();
    for path in glob::glob(&escaped.to_string_lossy()).map_err(invalid)? {
        let path = path.map_err(|error| format!("can't search for `{pattern}`: {error}"))?;
        if !path.is_dir() && wanted.matches_path_with(&below(&path), visible) {
            found.push(path);
        }
    }
    if found.is_empty() {
        Err(format!(
            "no file matches `{pattern}`{}",
            hint(pattern, root)
        ))
    } else {
        Ok(found)
    }
}

/// What to try when `pattern` names nothing.
fn hint(pattern: &str, root: &Path) -> String {
    let path = root.join(pattern);
    let neighbours = path
        .parent()
        .and_then(|folder| fs::read_dir(folder).ok())
        .into_iter()
        .flatten()
        .flatten();
    let mut names: Vec<String> = neighbours
        .map(|entry| entry.file_name().to_string_lossy().into())
        .collect();
    names.sort();
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    match nearest(&wanted, names.iter().map(String::as_str)) {
        Some(name) if !wanted.contains('*') => {
            format!(
                ": did you mean `{}`?",
                Path::new(pattern).with_file_name(name).display()
            )
        }
        _ if Path::new(pattern).is_relative() => {
            ": paths start at the folder that holds Cargo.toml".to_owned()
        }
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wildcards_skip_names_that_start_with_a_dot() {
        let root = tempfile::tempdir().unwrap();
        for file in
            ["k/a.cl", "k/.#a.cl", "k/deep/b.cl", "k/.old/c.cl"].map(|file| root.path().join(file))
        {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        let found = |pattern| {
            let paths = search(pattern, root.path()).unwrap();
            paths
                .iter()
                .map(|path| path.file_name().unwrap().to_owned())
                .collect::<Vec<_>>()
        };
        assert_eq!(found("k/**/*.cl"), ["a.cl", "b.cl"]);
        assert_eq!(found("./k/deep/../*.cl"), ["a.cl"]);
        assert_eq!(found("*/./deep/?.cl"), ["b.cl"]);
        assert_eq!(found("k/.old/*.cl"), ["c.cl"]);
    }
}
