//! The package that owns `tests/` and `examples/`. The library is `focal-runtime`.
