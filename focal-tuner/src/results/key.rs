//! What a search's results depend on.

use serde::{Deserialize, Serialize};

use super::lines::each_on_one_line;
use crate::random::digest;
use crate::settings::Parameter;

/// The manual's page on tuning explains each field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Key {
    pub(crate) name: String,
    pub(crate) kernel: String,
    pub(crate) problem: String,
    pub(crate) device: String,
    pub(crate) compute_units: u32,
    pub(crate) driver: String,
    pub(crate) source: String,
    #[serde(serialize_with = "each_on_one_line")]
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) allowed: String,
    /// As text, which reads back exactly.
    pub(crate) tolerance: Option<String>,
    pub(crate) ignored: Vec<String>,
    pub(crate) guarded: bool,
    pub(crate) verified: bool,
}

impl Key {
    /// A name for the files that belong to this search alone.
    pub(super) fn file_stem(&self) -> String {
        let text = serde_json::to_string(self).unwrap_or_default();
        digest(text.bytes().map(u64::from))
    }
}
