//! The macros of `focal-runtime`.
