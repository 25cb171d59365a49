//! How much input is read before it is refused. Each limit is far above real use.

/// The bytes of one file.
pub(crate) const FILE_BYTES: usize = 16 << 20;
/// The bytes of a file and its includes, each counted as often as it is included.
pub(crate) const PROGRAM_BYTES: usize = 32 << 20;
/// Each include counts as at least this many bytes, so that their number is limited too.
pub(crate) const INCLUDE_BYTES: usize = 1 << 10;
/// The bytes embedded for branches that are not taken. Beyond this, such a branch gets an `#error`
/// in place of its includes.
pub(crate) const UNTAKEN_BYTES: usize = 4 << 20;
/// Includes inside includes.
pub(crate) const INCLUDE_DEPTH: usize = 200;
/// Brackets, operators, declarators, types or macro arguments inside one another.
pub(crate) const NESTING: u32 = 128;
/// The tokens that macros take and produce.
pub(crate) const EXPANDED_TOKENS: usize = 1 << 22;
/// The bytes of one type.
pub(crate) const TYPE_BYTES: u64 = 1 << 40;
/// The tokens that are rewritten for the guards of one file. A function counts once for each kernel
/// that calls it.
pub(crate) const GUARDED_TOKENS: usize = 1 << 23;
/// The faults reported for one file.
pub(crate) const DIAGNOSTICS: usize = 50;
/// The questions about its macros that a device is asked at once.
pub(crate) const QUESTIONS: usize = 1 << 12;
