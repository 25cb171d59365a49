//! Bounds that are read from source text, and checked against described launches.

mod contracts;
mod decoding;
mod generated;
mod inferred;
mod oracle;
mod properties;
mod second_walk;
mod subject;
mod widths;
