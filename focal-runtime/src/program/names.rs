//! What a name in OpenCL C is made of.

pub(super) fn is_outside_name(c: char) -> bool {
    !c.is_alphanumeric() && c != '_'
}

pub(super) fn is_identifier(name: &str) -> bool {
    !name.contains(is_outside_name) && name.starts_with(|c: char| !c.is_numeric())
}
