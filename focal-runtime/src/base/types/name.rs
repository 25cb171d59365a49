//! Rust types' names in messages.

/// A type's name without its module paths: `Vec<u8>` for `alloc::vec::Vec<u8>`.
pub(crate) fn short_name(type_name: &str) -> String {
    let ends_a_path = |c: char| !c.is_alphanumeric() && c != '_' && c != ':';
    let paths = type_name.split_inclusive(ends_a_path);
    paths.filter_map(|path| path.rsplit("::").next()).collect()
}
