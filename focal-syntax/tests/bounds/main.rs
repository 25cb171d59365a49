//! Bounds that are read from source text, and checked against described launches.

mod arrays;
mod calls;
mod contracts;
mod decoding;
mod generated;
mod inferred;
mod oracle;
mod properties;
mod strays;
mod strictness;
mod subject;
mod widths;
mod written;
