//! The headers that come with Focal. They are part of this crate, and no file on disk holds them.

pub(crate) struct Header {
    /// The name that an `#include` gives, which messages also show.
    pub(crate) name: &'static str,
    pub(super) text: &'static str,
}

static HEADERS: [Header; 1] = [Header {
    name: "focal/random.h",
    text: include_str!("focal/random.h"),
}];

impl Header {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        HEADERS.iter().find(|header| header.name == name)
    }
}
