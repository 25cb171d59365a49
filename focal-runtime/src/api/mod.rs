//! The handles that users hold, one to a file. Each passes its work on to the engine.

mod any_launch;
mod argument;
mod buffer;
mod build_workers;
mod context;
mod dyn_kernel;
mod event;
mod event_future;
mod image;
mod interop;
mod kernel;
mod kernel_output;
mod kernel_source;
mod launcher;
mod map;
mod parameter;
mod pinned;
mod placement;
mod program;
mod queue;
mod queue_builder;
mod queue_pool;
mod rect;
mod sampler;
mod transfer;
mod user_event;
mod waking;

pub use any_launch::{AnyLaunch, IntoAnyLaunch};
pub use argument::Argument;
pub use buffer::Buffer;
pub use build_workers::{BuildWorkers, enable_build_workers};
pub use context::Context;
pub use dyn_kernel::DynKernel;
pub use event::Event;
pub use event_future::EventFuture;
pub use image::{
    Image, Image1D, Image1DArray, Image1DBuffer, Image2D, Image2DArray, Image2DArrayDepth,
    Image2DDepth, Image3D,
};
pub use kernel::Kernel;
pub use kernel_output::KernelOutput;
pub use kernel_source::{BoundKernel, KernelSource};
pub use map::{Mapped, MappedMut};
pub use parameter::{Parameter, ParameterKind};
pub use pinned::Pinned;
pub use program::Program;
pub use queue::Queue;
pub use queue_builder::QueueBuilder;
pub use queue_pool::QueuePool;
pub use rect::Rect;
pub use sampler::{Addressing, Filter, Sampler};
pub use transfer::{HostMemory, Refused, Transfer, TransferFuture};
pub use user_event::UserEvent;
