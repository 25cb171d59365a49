//! Samplers.

use std::ffi::c_void;
use std::sync::Arc;

use opencl3::memory::*;

use super::context::Context;
use crate::base::error::{Error, Result, refuse};
use crate::base::sync::unique_id;
use crate::device::Device;
use crate::storage::DeviceSampler;

/// The argument for a `sampler_t` parameter: how a kernel reads between and beyond an image's
/// pixels.
#[derive(Clone, Debug)]
pub struct Sampler {
    pub(crate) device_sampler: Arc<DeviceSampler>,
    /// Only kept alive.
    _ctx: Context,
}

/// What a read outside the image gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Addressing {
    /// Anything: the kernel promises to stay inside.
    None,
    /// The nearest pixel of the edge.
    ClampToEdge,
    /// The border colour, which is black.
    Clamp,
    /// The image, tiled. Needs normalised coordinates.
    Repeat,
    /// The image, tiled and mirrored at each edge. Needs normalised coordinates.
    MirroredRepeat,
}

/// What a read between pixels gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// The nearest pixel.
    Nearest,
    /// A linear blend of the neighbours. Only for `read_imagef` with float coordinates.
    Linear,
}

impl Sampler {
    /// A sampler whose coordinates count pixels.
    pub fn new(ctx: &Context, addressing: Addressing, filter: Filter) -> Result<Self> {
        if matches!(addressing, Addressing::Repeat | Addressing::MirroredRepeat) {
            refuse!(
                InvalidInput,
                "`Addressing::{addressing:?}` needs normalised coordinates; use \
                 `Sampler::normalized`"
            );
        }
        Self::create(ctx, false, addressing, filter)
    }

    /// A sampler whose coordinates run from 0 to 1 across the image.
    pub fn normalized(ctx: &Context, addressing: Addressing, filter: Filter) -> Result<Self> {
        Self::create(ctx, true, addressing, filter)
    }

    fn create(
        ctx: &Context,
        normalized: bool,
        addressing: Addressing,
        filter: Filter,
    ) -> Result<Self> {
        if !ctx.devices().iter().any(Device::supports_images) {
            refuse!(Unsupported, "{} has no images or samplers", ctx.device());
        }
        let addressing = match addressing {
            Addressing::None => CL_ADDRESS_NONE,
            Addressing::ClampToEdge => CL_ADDRESS_CLAMP_TO_EDGE,
            Addressing::Clamp => CL_ADDRESS_CLAMP,
            Addressing::Repeat => CL_ADDRESS_REPEAT,
            Addressing::MirroredRepeat => CL_ADDRESS_MIRRORED_REPEAT,
        };
        let filter = if filter == Filter::Linear {
            CL_FILTER_LINEAR
        } else {
            CL_FILTER_NEAREST
        };
        let raw = ctx
            .device_context()
            .raw
            .sampler(normalized, addressing, filter)
            .map_err(|failure| Error::from(failure).during("creating a sampler"))?;
        let device_sampler = DeviceSampler {
            raw,
            key: unique_id(),
            context: ctx.device_context().id,
        };
        Ok(Self {
            device_sampler: Arc::new(device_sampler),
            _ctx: ctx.clone(),
        })
    }

    /// The `cl_sampler`, valid while this sampler lives.
    pub fn raw(&self) -> *mut c_void {
        self.device_sampler.raw.raw()
    }
}
