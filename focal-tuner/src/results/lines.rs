//! Writing a JSON list with one line for each item, so that a person or a diff can read it.

use serde::ser::{Error, Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

pub(super) fn each_on_one_line<S: Serializer>(
    items: &[impl Serialize],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let lines: serde_json::Result<Vec<Box<RawValue>>> = items.iter().map(to_raw_value).collect();
    lines.map_err(S::Error::custom)?.serialize(serializer)
}
