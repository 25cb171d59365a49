"""Finds import cycles in a Rust crate: `tokens`, then `modules`, then `resolve`, then `rules`."""
