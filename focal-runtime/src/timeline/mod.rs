//! The driver's queues and the commands on them, in the form that ordering tracks.

mod last_resort;
mod queue;
mod ticket;

pub(crate) use last_resort::LastResort;
pub(crate) use queue::{DeviceQueue, QueueKind};
pub(crate) use ticket::{Events, Origin, Outcome, Ticket, Tickets, check_user_events};

/// Bytes of a block that a command reads, or may write.
pub(crate) type Use<'a> = crate::order::Use<'a, std::sync::Arc<Ticket>>;

/// Who uses a block.
pub(crate) type History = crate::order::History<std::sync::Arc<Ticket>>;
