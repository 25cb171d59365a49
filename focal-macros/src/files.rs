//! Finds the files that the attribute's patterns name.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern, PatternError};
use proc_macro2::Span;

use crate::arguments::{Arguments, GivenPath};
use crate::problems::{Problems, nearest};

/// A file to bind.
pub(crate) struct Found {
    pub(crate) path: PathBuf,
    /// The first pattern that matched it.
    pub(crate) pattern: Span,
}

/// The files to bind, sorted by their paths.
pub(crate) fn find(arguments: &Arguments, root: &Path, problems: &mut Problems) -> Vec<Found> {
    let mut to_skip = HashSet::new();
    for pattern in &arguments.exclude {
        for path in matches(pattern, root, problems) {
            to_skip.insert(real_path(&path));
        }
    }
    // A pattern may match a prelude, which must not be put in front of itself.
    for prelude in &arguments.prelude {
        to_skip.insert(real_path(&prelude.absolute(root)));
    }

    let mut found = Vec::new();
    for pattern in &arguments.patterns {
        for path in matches(pattern, root, problems) {
            if to_skip.insert(real_path(&path)) {
                let pattern = pattern.span;
                found.push(Found { path, pattern });
            }
        }
    }
    if found.is_empty()
        && problems.is_empty()
        && let Some(pattern) = arguments.patterns.first()
    {
        problems.add(
            pattern.span,
            "no file is left to bind: each is named by `exclude` or `prelude`",
        );
    }
    found.sort_by(|left, right| left.path.cmp(&right.path));
    found
}

/// Whether every prelude is a file. If one is missing, every file would give a misleading error.
pub(crate) fn preludes_exist(arguments: &Arguments, root: &Path, problems: &mut Problems) -> bool {
    let mut all_exist = true;
    for prelude in &arguments.prelude {
        if !prelude.absolute(root).is_file() {
            let written = &prelude.written;
            let message = format!("the prelude `{written}` is no file{}", hint(prelude, root));
            problems.add(prelude.span, message);
            all_exist = false;
        }
    }
    all_exist
}

/// The path with links resolved, which is the same however a file is reached.
fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn matches(pattern: &GivenPath, root: &Path, problems: &mut Problems) -> Vec<PathBuf> {
    search(pattern, root).unwrap_or_else(|message| {
        problems.add(pattern.span, message);
        Vec::new()
    })
}

/// The files that a path or a pattern names. It is an error if there are none.
fn search(given: &GivenPath, root: &Path) -> Result<Vec<PathBuf>, String> {
    let pattern = &given.written;
    let path = given.absolute(root);
    if path.is_dir() {
        let inside = Path::new(pattern).join("*.cl");
        return Err(format!(
            "`{pattern}` is a folder: name its files, as in `{}`",
            inside.display()
        ));
    }
    if path.exists() {
        return Ok(vec![path]);
    }
    let no_match = || format!("no file matches `{pattern}`{}", hint(given, root));
    // A variable's value is never a pattern. If it is a folder, its name is taken as it is.
    let variable = given.variable.as_ref();
    if variable.is_some_and(|variable| !root.join(&variable.value).is_dir()) {
        return Err(no_match());
    }
    let found = expand_wildcards(pattern, &path)?;
    if found.is_empty() {
        return Err(no_match());
    }
    Ok(found)
}

/// The files that match `absolute`, which is `pattern` with the crate's folder before it.
fn expand_wildcards(pattern: &str, absolute: &Path) -> Result<Vec<PathBuf>, String> {
    // The folders that exist as they are written hold no wildcards, whatever their names look like.
    let folder = absolute
        .ancestors()
        .find(|folder| folder.is_dir())
        .unwrap_or(Path::new(""));
    let within_folder = |path: &Path| -> PathBuf {
        path.strip_prefix(folder)
            .unwrap_or(path)
            .components()
            .collect()
    };
    let invalid =
        |error: PatternError| format!("`{pattern}` is not a valid pattern: {}", error.msg);
    let wanted = Pattern::new(&within_folder(absolute).to_string_lossy()).map_err(invalid)?;
    let escaped = Path::new(&Pattern::escape(&folder.to_string_lossy())).join(wanted.as_str());

    // Editors' lock files and macOS's `._` files begin with a dot. We apply this option after the
    // search, because with it `glob` panics at any name that is not Unicode.
    let skip_hidden = MatchOptions {
        require_literal_leading_dot: true,
        ..MatchOptions::new()
    };
    let mut found = Vec::new();
    for path in glob::glob(&escaped.to_string_lossy()).map_err(invalid)? {
        let path = path.map_err(|error| format!("can't search for `{pattern}`: {error}"))?;
        if !path.is_dir() && wanted.matches_path_with(&within_folder(&path), skip_hidden) {
            found.push(path);
        }
    }
    Ok(found)
}

/// Advice to add to the message when `given` names nothing. It may be empty.
fn hint(given: &GivenPath, root: &Path) -> String {
    let pattern = &given.written;
    let path = given.absolute(root);
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    let neighbours = path.parent().map(names_in).unwrap_or_default();
    if !wanted.contains('*')
        && let Some(name) = nearest(&wanted, neighbours.iter().map(String::as_str))
    {
        let suggestion = Path::new(pattern).with_file_name(name);
        format!(": did you mean `{}`?", suggestion.display())
    } else if let Some(variable) = &given.variable {
        format!(": `${}` is `{}`", variable.name, variable.value)
    } else if Path::new(pattern).is_relative() {
        ": paths start at the folder that holds Cargo.toml".to_owned()
    } else {
        String::new()
    }
}

/// The sorted names of the entries of `folder` that can be read.
fn names_in(folder: &Path) -> Vec<String> {
    let Ok(entries) = fs::read_dir(folder) else {
        return Vec::new();
    };
    let mut names: Vec<String> = entries
        .filter_map(Result::ok)
        .map(|entry| entry.file_name().to_string_lossy().into())
        .collect();
    names.sort();
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wildcards_skip_names_that_start_with_a_dot() {
        let root = tempfile::tempdir().unwrap();
        for name in ["k/a.cl", "k/.#a.cl", "k/deep/b.cl", "k/.old/c.cl"] {
            let file = root.path().join(name);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        let found = |pattern: &str| {
            let given = GivenPath::new(pattern.to_owned(), Span::call_site());
            let paths = search(&given, root.path()).unwrap();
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

    #[test]
    fn a_variables_value_is_not_a_pattern() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join("a")).unwrap();
        fs::write(root.path().join("a/own.cl"), "").unwrap();
        let mut given = GivenPath::new("$FOLDER/*.cl".to_owned(), Span::call_site());
        given.variable = Some(crate::arguments::Variable {
            name: "FOLDER".to_owned(),
            value: "[ab]".to_owned(),
        });
        assert_eq!(
            search(&given, root.path()).unwrap_err(),
            "no file matches `$FOLDER/*.cl`: `$FOLDER` is `[ab]`"
        );
    }
}
