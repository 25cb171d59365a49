//! Every OpenCL call. A function with a precondition is an `unsafe fn`.
//!
//! The calls go through the function table that opencl3 loads, because its wrappers create an event
//! for each command, allocate, and panic when a release fails. Only OpenCL 1.2 is used.
#![allow(unsafe_code)]

#[macro_use]
mod table;

pub(crate) mod adopt;
mod enqueue;
mod event;
pub(crate) mod exit;
mod gone;
mod handles;
mod library;
mod loan;
mod mapping;
mod objects;
mod piece;
mod platform;
mod program;
mod queue;
mod shared;
mod stack;
mod stream;

pub(crate) use enqueue::{Area, Direction, Enqueue, Place, WaitList};
pub(crate) use gone::{is_forked_child, is_gone};
pub(crate) use handles::{Context, Event, Kernel, Mem, Program, Queue, Sampler};
pub(crate) use library::library_error;
pub use loan::Lendable;
pub(crate) use loan::{Lent, Loan};
pub(crate) use mapping::{Mapping, PinnedBytes};
pub(crate) use objects::{ImageFormat, ImageSize};
pub(crate) use piece::PinnedPiece;
pub(crate) use platform::{DeviceId, PlatformId};
pub(crate) use program::KeptKernel;
pub(crate) use shared::Workarounds;
pub(crate) use stack::default_stack_size;
pub(crate) use stream::stream;
pub(crate) use table::{
    FORKED_CHILD, Failure, PROCESS_ENDING, Result, WINDOWS_ON_X86, check_not_gone,
};
