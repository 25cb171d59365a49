//! Devices: finding them, ranking them, and knowing their drivers' quirks.

mod context;
mod description;
mod discover;
mod fitness;
mod identity;
mod platform;
mod quirks;
mod search;
#[cfg(test)]
mod tests;

pub(crate) use context::DeviceContext;
pub use description::{Device, DeviceKind};
pub use platform::Platform;
pub(crate) use quirks::Quirk;
pub use search::{DeviceSearch, SortBy};
