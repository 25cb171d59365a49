//! The schedule, driven as the engine drives it, with commands that end when the test says so.

mod claims;
mod growth;
mod modes;
mod random;
mod simulation;
