//! What a command counts as in a profile.

use super::launch::Described;
use crate::storage::Allocation;

#[derive(Clone, Copy)]
pub(crate) enum Label<'a> {
    Kernel(&'a Described),
    Memory {
        allocation: &'a Allocation,
        operation: Operation,
        bytes: usize,
    },
}

/// What the commands of a [`ProfileRow`](crate::ProfileRow) do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operation {
    /// Run a kernel.
    Launch,
    /// Copy from the host to the device.
    Write,
    /// Copy from the device to the host.
    Read,
    /// Copy within the device.
    Copy,
    /// Fill, which includes zeroing a new buffer.
    Fill,
    /// Map.
    Map,
}

impl Operation {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Launch => "launch",
            Self::Write => "write",
            Self::Read => "read",
            Self::Copy => "copy",
            Self::Fill => "fill",
            Self::Map => "map",
        }
    }
}
