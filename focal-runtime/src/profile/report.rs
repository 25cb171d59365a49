//! A profile, as users get it.

use std::sync::Arc;
use std::time::Duration;

use crate::command::Operation;
use crate::device::Device;
use crate::program::KernelInfo;

pub(crate) const HOW_TO_PROFILE: &str =
    "use `Queue::builder(&ctx).profiling(true)`, or set FOCAL_TRACE=file.json";

/// The commands of a context's profiling queues so far, from
/// [`Context::profile`](crate::Context::profile). `{}` prints it as a table.
///
/// ```
/// use focal_runtime::{Buffer, Context, Queue};
///
/// let ctx = Context::new()?;
/// let q = Queue::builder(&ctx).profiling(true).build()?;
/// Buffer::<f32>::zeroed(&q, 1 << 20)?.named("field").to_vec(&q)?;
/// if ctx.device().supports_profiling() {
///     let profile = ctx.profile()?;
///     assert!(profile.rows().iter().all(|row| row.name() == "field" && row.count() == 1));
///     println!("{profile}");
/// } else {
///     assert!(ctx.profile().is_err());
/// }
/// # Ok::<(), focal_runtime::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Profile {
    pub(super) rows: Vec<ProfileRow>,
    /// The first commands, up to the trace's limit.
    pub(super) slices: Vec<Slice>,
}

/// The launches of one build of a kernel, or the transfers of one buffer or image in one direction.
#[derive(Clone, Debug)]
pub struct ProfileRow {
    pub(super) name: String,
    pub(super) operation: Operation,
    pub(super) info: Option<KernelInfo>,
    pub(super) count: u64,
    pub(super) bytes: u64,
    pub(super) total: Duration,
    pub(super) shortest: Duration,
    pub(super) longest: Duration,
}

/// One command in a trace. Times are nanoseconds on its device's clock.
#[derive(Clone, Debug)]
pub(super) struct Slice {
    pub(super) name: Arc<str>,
    pub(super) operation: Operation,
    pub(super) queue: u64,
    pub(super) device: Device,
    pub(super) bytes: usize,
    pub(super) start: u64,
    pub(super) end: u64,
}

impl Profile {
    /// The rows, the largest total time first.
    pub fn rows(&self) -> &[ProfileRow] {
        &self.rows
    }
}

impl ProfileRow {
    pub(super) fn empty(name: String, operation: Operation) -> Self {
        Self {
            name,
            operation,
            info: None,
            count: 0,
            bytes: 0,
            total: Duration::ZERO,
            shortest: Duration::MAX,
            longest: Duration::ZERO,
        }
    }

    pub(super) fn add_command(&mut self, bytes: usize, duration: Duration) {
        self.count += 1;
        self.bytes += bytes as u64;
        self.total += duration;
        self.shortest = self.shortest.min(duration);
        self.longest = self.longest.max(duration);
    }

    pub(super) fn add_row(&mut self, other: &Self) {
        self.count += other.count;
        self.bytes += other.bytes;
        self.total += other.total;
        self.shortest = self.shortest.min(other.shortest);
        self.longest = self.longest.max(other.longest);
    }

    /// The kernel's name, or the memory's: see [`Buffer::named`](crate::Buffer::named).
    ///
    /// If several builds of a kernel ran, their differences follow: `gemm [real=float, TILE=32]`.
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
