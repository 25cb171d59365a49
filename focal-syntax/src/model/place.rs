//! Places in files.

use std::fmt;
use std::path::{Path, PathBuf};

use super::readable::readable;

readable! {
    /// A place in a file. It prints as `file:line:column`.
    #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    Place {
        /// The path as messages show it.
        file: String => str,
        /// The absolute path, with links resolved: the same for a header however it is reached.
        path: PathBuf => Path,
        /// The line, from 1.
        line: u32,
        /// The column in characters, from 1.
        column: u32,
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}
