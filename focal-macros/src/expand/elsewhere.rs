//! Finds the functions that a file calls, but that only another file defines.
//!
//! If such a file fails to build, the runtime suggests the `prelude` option.

use std::collections::BTreeMap;

use crate::read::File;

/// A function's name, and the name of a file that defines it.
type Definition<'a> = (&'a str, &'a str);

/// The list for each of `files`, in one combination of the generic types.
pub(super) fn definitions(files: &[File], combination: usize) -> Vec<Vec<Definition<'_>>> {
    let calls_of = |index: usize| files[index].programs[combination].undefined_calls();
    // Few names are undefined, so this map is much smaller than one of all the functions.
    let mut defining_files: BTreeMap<&str, Option<&str>> = (0..files.len())
        .flat_map(calls_of)
        .map(|name| (name.as_str(), None))
        .collect();
    // Inline source can't be a prelude.
    for file in files.iter().filter(|file| file.path.is_some()) {
        let program = &file.programs[combination];
        for function in program.functions() {
            if let Some(defining_file) = defining_files.get_mut(function.as_str()) {
                defining_file.get_or_insert(program.file());
            }
        }
    }
    let list_of = |index| {
        let names = calls_of(index).iter().map(String::as_str);
        let found = names.filter_map(|name| Some((name, defining_files[name]?)));
        found.collect()
    };
    (0..files.len()).map(list_of).collect()
}
