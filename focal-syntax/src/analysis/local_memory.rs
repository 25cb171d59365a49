//! The local memory that a kernel declares itself, for drivers that don't report it.

use crate::model::Space;
use crate::parse::Scope;
use crate::parse::tree::Body;

/// The bytes of the `local` variables in `body`, or 0 if a device may see other ones.
pub(super) fn declared_bytes(body: &Body, scope: &Scope) -> u64 {
    if !body.is_whole {
        return 0;
    }
    let mut bytes: u64 = 0;
    for variable in body.variables.iter().skip(body.parameter_count) {
        let space = scope.innermost_element(variable.ty).qualifiers.space;
        if space == Some(Space::Local)
            && let Ok(layout) = scope.layout(variable.ty, 0)
        {
            bytes = bytes.saturating_add(layout.size);
        }
    }
    bytes
}
