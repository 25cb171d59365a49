//! Running the driver's compiler in other processes.
//!
//! NVIDIA's driver builds one program at a time in a process, however many threads ask. A worker is
//! the user's own program, started again. It gets text, and gives back binaries.

mod message;
mod pool;
mod serve;
mod worker;

pub(super) use pool::Workers;
pub(crate) use serve::{are_workers_enabled, enable_workers};
