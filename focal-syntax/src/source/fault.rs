//! What is wrong, and where.

use crate::token::Pos;

/// A fault, before its place is worked out.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fault {
    pub(crate) pos: Pos,
    pub(crate) message: String,
}

impl Fault {
    pub(crate) fn new(pos: Pos, message: impl Into<String>) -> Self {
        Self {
            pos,
            message: message.into(),
        }
    }
}
