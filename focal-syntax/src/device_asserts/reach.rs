//! Which checks a kernel depends on, so that a check that fails on a device fails only its kernels.

use std::collections::{HashMap, HashSet};

/// How the name of each check begins.
pub const CHECK_PREFIX: &str = "<check of ";

pub(super) fn kernel_check_name(kernel: &str) -> String {
    format!("{CHECK_PREFIX}kernel `{kernel}`>")
}

/// How the name of the check of a function that the host supplies begins.
const FUNCTION_CHECK_PREFIX: &str = "<check of function ";

pub(crate) fn function_check_name(function: &str) -> String {
    format!("{FUNCTION_CHECK_PREFIX}`{function}`>")
}

/// Types may share a name, or have none, so a later one's check also has its `ordinal`.
pub(super) fn type_check_name(ty: &str, ordinal: usize) -> String {
    match ordinal {
        1 => format!("{CHECK_PREFIX}struct `{ty}`>"),
        _ => format!("{CHECK_PREFIX}struct `{ty}` number {ordinal}>"),
    }
}

/// The names of the checks that `kernel` depends on: its own, those of the types that it names or
/// that they hold, and those of the functions that the host supplies.
///
/// `lines` are the lines of all the checks, each with the name of its check. A check asks for a
/// type by defining its marker, and a type's check begins by testing that marker.
pub fn checks_of_kernel(kernel: &str, lines: &[(&str, &str)]) -> HashSet<String> {
    let mut check_with_marker: HashMap<&str, &str> = HashMap::new();
    let mut markers_of_check: HashMap<&str, Vec<&str>> = HashMap::new();
    let mut reached: HashSet<String> = HashSet::new();
    for &(check, line) in lines {
        if check.starts_with(FUNCTION_CHECK_PREFIX) {
            reached.insert(check.to_owned());
        } else if let Some(marker) = line.strip_prefix("#ifdef ") {
            check_with_marker.insert(marker, check);
        } else if let Some(marker) = line.strip_prefix("#define ") {
            markers_of_check.entry(check).or_default().push(marker);
        }
    }

    let own = kernel_check_name(kernel);
    let mut pending: Vec<&str> = vec![&own];
    while let Some(check) = pending.pop() {
        reached.insert(check.to_owned());
        for marker in markers_of_check.remove(check).unwrap_or_default() {
            pending.extend(check_with_marker.get(marker));
        }
    }
    reached
}
