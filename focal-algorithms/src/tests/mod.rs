//! Seeded property tests against the standard library. They are inside the crate, so that they can
//! take each path on any device.

mod commands;
mod floats;
mod functions;
mod histogram;
mod moves;
mod random;
mod random_header;
mod random_model;
mod reduce;
mod sample;
mod scan;
mod search;
mod sort;
mod support;
