//! Running commands. Each takes one path: it is admitted, enqueued, and then recorded.
//!
//! [`Engine`] is defined in `shared`, and each later file adds the methods of its own job.

mod admit;
mod allocate;
mod backlog;
mod bands;
mod blocking;
mod copy;
mod deferred;
mod events;
mod execute;
mod faults;
mod fill;
mod following;
mod issue;
mod kept;
mod launch;
mod lifecycle;
mod mapping;
mod orphans;
mod queues;
mod recent;
mod records;
mod request;
mod shared;
mod staging;
mod state;
mod steps;
mod transfer;
mod turn;
mod watch;

pub(crate) use allocate::Initial;
pub(crate) use mapping::HostMapping;
pub(crate) use request::Route;
pub(crate) use shared::Engine;
pub(crate) use transfer::reclaim;
