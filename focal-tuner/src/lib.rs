#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod bench;
mod builds;
mod candidate;
mod closures;
mod compare;
mod config;
mod judge;
mod key;
mod number;
mod pipeline;
mod progress;
mod random;
mod report;
mod results;
mod search;
mod session;
mod settings;
mod space;
mod timing;
mod tune;
mod tuned;
mod tuner;
mod variants;

pub use candidate::{Candidate, Verdict};
pub use config::Config;
pub use focal_runtime::enable_build_workers;
pub use tuned::Tuned;
pub use tuner::Tuner;
