//! A command as plain data: what it does, and what follows from that.

use super::armed::Armed;
use super::label::{Label, Operation};
use super::launch::Launch;
use super::uses::Uses;
use crate::base::error::Result;
use crate::device::DeviceContext;
use crate::driver::{Direction, Lent, Mapping};
use crate::order::Fence;
use crate::storage::Region;
use crate::timeline::Use;

/// What a command does. Making one does nothing; the engine runs it.
pub(crate) enum Action<'a> {
    Launch(Launch<'a>),
    /// Repeats `element` all over the region.
    Fill {
        region: Region<'a>,
        element: &'a [u8],
    },
    /// The two regions have the same size, and may overlap.
    Copy {
        from: Region<'a>,
        to: Region<'a>,
    },
    /// A transfer in the background.
    Transfer {
        region: Region<'a>,
        direction: Direction,
        memory: &'a mut dyn Lent,
    },
    /// A transfer that the caller waits for. It may run only under a claim.
    BlockingTransfer {
        region: Region<'a>,
        host: HostBytes<'a>,
    },
    /// Maps a whole block into `mapping`.
    Map {
        region: Region<'a>,
        write: bool,
        mapping: &'a mut Option<Mapping>,
    },
    /// Takes `mapping`, and ends it.
    Unmap {
        region: Region<'a>,
        write: bool,
        mapping: &'a mut Option<Mapping>,
    },
    /// Only waits for what a command with these uses would.
    CatchUp(&'a [Use<'a>]),
    Marker,
    Barrier,
}

/// The host's end of a blocking transfer.
pub(crate) enum HostBytes<'a> {
    Source(&'a [u8]),
    Destination(&'a mut [u8]),
}

impl HostBytes<'_> {
    pub(crate) fn bytes(&self) -> &[u8] {
        match self {
            Self::Source(bytes) => bytes,
            Self::Destination(bytes) => bytes,
        }
    }

    pub(crate) fn direction(&self) -> Direction {
        match self {
            Self::Source(_) => Direction::ToDevice,
            Self::Destination(_) => Direction::ToHost,
        }
    }
}

/// Why a command is issued.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The user asked for it.
    Plain,
    /// The runtime needs it, so profiles leave it out.
    Internal,
    /// It fills a mapping. The mapping's lease lets it through, and profiles count it as a map.
    BeginMapping,
    /// It ends a mapping. The lease lets it through, and profiles leave it out.
    EndMapping,
}

impl Purpose {
    pub(crate) fn has_lease(self) -> bool {
        matches!(self, Self::BeginMapping | Self::EndMapping)
    }
}

pub(crate) struct Command<'a> {
    pub(crate) action: Action<'a>,
    pub(crate) purpose: Purpose,
}

impl<'a> Action<'a> {
    pub(crate) fn plain(self) -> Command<'a> {
        self.with_purpose(Purpose::Plain)
    }

    pub(crate) fn with_purpose(self, purpose: Purpose) -> Command<'a> {
        Command {
            action: self,
            purpose,
        }
    }

    /// What its fault needs, if it is a guarded launch.
    pub(crate) fn armed(&self) -> Option<&'a Armed> {
        match self {
            Self::Launch(launch) => launch.armed,
            _ => None,
        }
    }

    /// The region that it acts on, and what it does to that. For a copy, it is the destination.
    fn subject(&self) -> Option<(&Region<'a>, Operation)> {
        let transfer = |direction: Direction| match direction {
            Direction::ToDevice => Operation::Write,
            Direction::ToHost => Operation::Read,
        };
        match self {
            Self::Fill { region, .. } => Some((region, Operation::Fill)),
            Self::Copy { to, .. } => Some((to, Operation::Copy)),
            Self::Transfer {
                region, direction, ..
            } => Some((region, transfer(*direction))),
            Self::BlockingTransfer { region, host } => Some((region, transfer(host.direction()))),
            Self::Map { region, .. } | Self::Unmap { region, .. } => Some((region, Operation::Map)),
            Self::Launch(_) | Self::CatchUp(_) | Self::Marker | Self::Barrier => None,
        }
    }

    /// An action with nothing to do becomes a marker, and a blocking transfer may use markers.
    pub(crate) fn fence(&self) -> Fence {
        let has_steps = match self {
            Self::Barrier => return Fence::Barrier,
            Self::Launch(launch) => !launch.pieces().is_empty(),
            Self::BlockingTransfer { .. } => return Fence::Marker,
            _ => self
                .subject()
                .is_some_and(|(region, _)| region.place.is_some()),
        };
        if has_steps {
            Fence::None
        } else {
            Fence::Marker
        }
    }

    /// The memory that it reads or writes.
    pub(crate) fn uses(&self) -> Uses<'a> {
        match self {
            Self::Launch(launch) => Uses::Launch(launch.kernel.uses(launch.args)),
            Self::CatchUp(uses) => Uses::Listed(uses.iter()),
            Self::Copy { from, to } => Uses::Regions([from.used(false), to.used(true)]),
            Self::Map { region, write, .. } | Self::Unmap { region, write, .. } => {
                Uses::Regions([region.used(*write), None])
            }
            _ => {
                let used = self
                    .subject()
                    .and_then(|(region, operation)| region.used(operation != Operation::Read));
                Uses::Regions([used, None])
            }
        }
    }
}

impl<'a> Command<'a> {
    /// Refuses memory that is not of `context`, which is the queue's.
    pub(crate) fn check_context(&self, context: &DeviceContext) -> Result<()> {
        if let Some((region, _)) = self.action.subject() {
            context.check_owns(region.view.allocation.context(), "the queue")?;
        }
        if let Action::Copy { from, .. } = &self.action {
            context.check_owns(from.view.allocation.context(), "the source")?;
        }
        Ok(())
    }

    /// What it counts as in a profile, if it counts.
    pub(crate) fn label(&self) -> Option<Label<'a>> {
        if let Action::Launch(launch) = &self.action {
            return Some(Label::Kernel(launch.kernel));
        }
        let (region, operation) = self.action.subject()?;
        let operation = match self.purpose {
            Purpose::Plain => operation,
            Purpose::BeginMapping => Operation::Map,
            Purpose::Internal | Purpose::EndMapping => return None,
        };
        Some(Label::Memory {
            allocation: &region.view.allocation,
            operation,
            bytes: region.size(),
        })
    }
}
