//! Which commands a new command must wait for. Uses of memory go in, and waits come out.
//!
//! This is a state machine with no driver in it. It knows a command only through [`Issued`]. When
//! it needs a marker, its caller enqueues one and hands it in.

mod active;
mod backlog;
mod block_horizons;
mod claims;
mod gates;
mod history;
mod holds;
mod horizon;
mod intervals;
mod queue_horizons;
mod schedule;
mod terms;
#[cfg(test)]
mod tests;

pub(crate) use claims::Span;
pub(crate) use gates::Gates;
pub(crate) use history::{History, Lease, LeaseConflict, Use};
pub(crate) use holds::Holds;
pub(crate) use horizon::{Horizon, Link};
pub(crate) use queue_horizons::QueueHorizons;
pub(crate) use schedule::Schedule;
pub(crate) use terms::{Fence, Issued, Lane, Sweeper, WHOLE};
