//! What the device spent its time on.

mod recorder;
mod table;
mod trace;

use std::sync::Arc;
use std::time::Duration;

use crate::memory::Allocation;
use crate::{Kernel, KernelInfo};

pub(crate) use recorder::{Name, Recorder};
pub(crate) use trace::{add_to_process_trace, check_trace_path};

pub(crate) const HOW_TO_PROFILE: &str =
    "use `Queue::builder(&ctx).profiling(true)`, or set FOCAL_TRACE=file.json";

/// What a command counts as in a profile.
#[derive(Clone, Copy)]
pub(crate) enum Label<'a> {
    Kernel(&'a Kernel),
    Memory {
        allocation: &'a Allocation,
        operation: Operation,
        bytes: usize,
    },
}

/// What the commands of a [`ProfileRow`] do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operation {
    /// Run a kernel.
    Launch,
    /// Copy from the host to the device.
    Write,
    /// Copy from the device to the host.
    Read,
    /// Copy within the device.
    Copy,
    /// Fill, which includes zeroing a new buffer.
    Fill,
    /// Map.
    Map,
}

/// The commands of a context's profiling queues so far, from [`Context::profile`](crate::Context::profile).
/// `{}` prints it as a table.
///
/// ```
/// use focal_runtime::{Buffer, Context, Queue};
///
/// let ctx = Context::new()?;
/// let q = Queue::builder(&ctx).profiling(true).build()?;
/// Buffer::<f32>::zeroed(&q, 1 << 20)?.named("field").to_vec(&q)?;
/// let profile = ctx.profile()?;
/// assert!(profile.rows().iter().all(|row| row.name() == "field" && row.count() == 1));
/// println!("{profile}");
/// # Ok::<(), focal_runtime::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Profile {
    rows: Vec<ProfileRow>,
    spans: Vec<Span>,
    /// The commands that are in the rows, but not in the spans.
    untraced: u64,
}

/// The launches of one kernel, or the transfers of one buffer or image in one direction.
#[derive(Clone, Debug)]
pub struct ProfileRow {
    name: String,
    operation: Operation,
    info: Option<KernelInfo>,
    count: u64,
    bytes: u64,
    total: Duration,
    shortest: Duration,
    longest: Duration,
}

/// One command in a trace. Times are nanoseconds on its device's clock.
#[derive(Clone, Debug)]
struct Span {
    name: Arc<str>,
    operation: Operation,
    queue: u64,
    device: crate::Device,
    bytes: usize,
    start: u64,
    end: u64,
}

impl Profile {
    /// The rows, the largest total time first.
    pub fn rows(&self) -> &[ProfileRow] {
        &self.rows
    }
}

impl ProfileRow {
    /// The kernel's name, or the memory's: see [`Buffer::named`](crate::Buffer::named).
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the commands do.
    pub fn operation(&self) -> Operation {
        self.operation
    }

    /// For a kernel, its needs on the device where it first ran.
    pub fn kernel_info(&self) -> Option<&KernelInfo> {
        self.info.as_ref()
    }

    /// The number of commands. A launch that was split counts once.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The bytes that they moved in all; 0 for a kernel.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Their time on the device in all.
    pub fn total(&self) -> Duration {
        self.total
    }

    /// Their mean time.
    pub fn mean(&self) -> Duration {
        self.total.div_f64(self.count.max(1) as f64)
    }

    /// The shortest time.
    pub fn shortest(&self) -> Duration {
        self.shortest
    }

    /// The longest time.
    pub fn longest(&self) -> Duration {
        self.longest
    }
}

impl Operation {
    fn word(self) -> &'static str {
        match self {
            Self::Launch => "launch",
            Self::Write => "write",
            Self::Read => "read",
            Self::Copy => "copy",
            Self::Fill => "fill",
            Self::Map => "map",
        }
    }
}
