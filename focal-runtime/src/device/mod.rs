//! Devices: finding them, ranking them, and knowing their drivers' quirks.

mod context;
mod description;
mod discover;
mod platform;
mod quirks;
mod search;

pub(crate) use context::DeviceContext;
pub use description::{Device, DeviceKind};
pub use platform::Platform;
pub use search::{DeviceSearch, SortBy};
