//! Lists of byte strings under a checksum, as the cache and the workers exchange them.
//!
//! A list is a checksum of the rest, and then parts that each begin with their length.

use std::hash::{DefaultHasher, Hasher};

pub(super) fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

pub(super) fn encode(parts: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let mut body: Vec<u8> = Vec::new();
    for part in parts.iter().map(AsRef::as_ref) {
        body.extend((part.len() as u64).to_le_bytes());
        body.extend(part);
    }
    [&hash(&body).to_le_bytes(), &body[..]].concat()
}

/// None unless `contents` are whole.
pub(super) fn decode(contents: &[u8]) -> Option<Vec<&[u8]>> {
    let (checksum, mut rest) = contents.split_first_chunk()?;
    if u64::from_le_bytes(*checksum) != hash(rest) {
        return None;
    }
    let mut parts: Vec<&[u8]> = Vec::new();
    while let Some((len, after_len)) = rest.split_first_chunk() {
        let len = usize::try_from(u64::from_le_bytes(*len)).ok()?;
        let (part, after_part) = after_len.split_at_checked(len)?;
        parts.push(part);
        rest = after_part;
    }
    Some(parts)
}
