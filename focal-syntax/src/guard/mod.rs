//! Rewrites a kernel so that the device tests each access before it makes it.
//!
//! A pointer variable gets a second variable with the bounds of the memory that it was derived from,
//! and calls pass those along (`pointer`, `call`). A pointer that comes out of memory or out of a
//! number is tested against every object that it could point into. Each access becomes a block in
//! parentheses, which evaluates the operands once, tests them, and skips the access if the test fails
//! (`access`, `built_in`). No control flow changes, so no work-item misses a barrier.
//!
//! The result is the preprocessed text, in which each function that the kernel reaches is followed
//! by its guarded copy (`function`, `entry`, `kernel`). `support.cl` has the tests themselves.

mod access;
mod built_in;
mod call;
mod entry;
mod expression;
mod file;
mod function;
mod kernel;
mod place;
mod pointer;
mod rewriter;
mod statement;
mod text;

pub(crate) use kernel::guard_all;
