//! Device memory without its types: blocks, the views and regions within them, and the pool.

mod allocation;
mod block;
mod image;
mod pinned;
mod pool;
mod region;
mod sampler;
mod sub_buffers;
mod view;

pub(crate) use allocation::{Allocation, Contents, GivenName};
pub(crate) use block::Block;
pub(crate) use image::{ImageKind, UntypedImage};
pub(crate) use pinned::{PinnedArray, Pinner, is_pinned};
pub(crate) use pool::Pool;
pub(crate) use region::Region;
pub(crate) use sampler::DeviceSampler;
pub(crate) use sub_buffers::SubBuffers;
pub(crate) use view::View;
