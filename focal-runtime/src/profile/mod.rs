//! What the device spent its time on.

mod names;
mod recorder;
mod report;
mod table;
mod trace;

pub(crate) use recorder::Recorder;
pub(crate) use report::HOW_TO_PROFILE;
pub use report::{Profile, ProfileRow};
pub(crate) use trace::{add_to_process_trace, check_trace_path};
