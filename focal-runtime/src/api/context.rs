//! Contexts.

use std::ffi::c_void;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex};

use crate::base::error::Result;
use crate::base::sync::lock;
use crate::device::{Device, DeviceContext, DeviceSearch};
use crate::engine::Engine;
use crate::profile::Profile;

/// One or more devices that share buffers, programs and events.
///
/// Clones are the same context. Everything made from a context keeps it alive. Dropping the last of
/// these handles waits for the commands in flight.
///
/// ```
/// let ctx = focal_runtime::Context::new()?;
/// println!("running on {}", ctx.device());
/// let q = ctx.queue();
/// # Ok::<(), focal_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Context(Arc<Engine>);

impl Context {
    /// A context on the best device of the machine (see [`Device::all`]).
    ///
    /// The environment variable `FOCAL_DEVICE` narrows the choice: `gpu`, `cpu`, or part of a
    /// device's name.
    pub fn new() -> Result<Self> {
        Self::with_devices(&[choose_device()?])
    }

    /// A context on several devices of one platform. The default queue is on the first.
    pub fn with_devices(devices: &[Device]) -> Result<Self> {
        Self::start(DeviceContext::create(devices)?)
    }

    pub(super) fn start(device_context: DeviceContext) -> Result<Self> {
        Engine::start(device_context).map(Self)
    }

    /// The process's shared context. It is made as by [`Context::new`] on first use, and the
    /// process waits for its commands at exit.
    pub fn global() -> Result<Self> {
        static GLOBAL: Mutex<Option<Context>> = Mutex::new(None);
        if let Some(ctx) = &*lock(&GLOBAL) {
            return Ok(ctx.clone());
        }
        // Choosing tells `tracing`, so it happens outside the lock.
        let device = choose_device()?;
        let mut global = lock(&GLOBAL);
        match &*global {
            Some(ctx) => Ok(ctx.clone()),
            None => Ok(global.insert(Self::with_devices(&[device])?).clone()),
        }
    }

    /// The first device.
    pub fn device(&self) -> &Device {
        self.device_context().first_device()
    }

    /// All the devices.
    pub fn devices(&self) -> &[Device] {
        &self.device_context().devices
    }

    /// Starts a search among this context's devices.
    pub fn find_devices(&self) -> DeviceSearch {
        DeviceSearch::among(Some(self.devices().to_vec()))
    }

    /// Waits for the commands of the queues that profile, and sums up all that those have run.
    ///
    /// While a [`UserEvent`](crate::UserEvent) is uncompleted, it doesn't wait, and counts what has
    /// ended. It is an error if no queue profiles: see
    /// [`QueueBuilder::profiling`](crate::QueueBuilder::profiling).
    pub fn profile(&self) -> Result<Profile> {
        self.0.profile()
    }

    /// Sets how many commands a profile's trace keeps, from the first on. The default is 100,000.
    /// The table counts all commands.
    pub fn set_trace_limit(&self, commands: usize) {
        lock(&self.0.recorder).set_trace_limit(commands);
    }

    /// The bytes of dropped buffers that wait to be reused.
    pub fn pooled_bytes(&self) -> usize {
        self.0.pool.bytes()
    }

    /// Limits [`pooled_bytes`](Self::pooled_bytes); 0 turns reuse off. The default is 1/16 of the
    /// smallest device's memory, and at most 1 GiB.
    pub fn set_pool_limit(&self, bytes: usize) {
        self.0.pool.set_limit(bytes);
    }

    /// Gives the memory of dropped buffers back to the driver. This also happens by itself when the
    /// driver runs out of memory.
    pub fn trim_pool(&self) {
        self.0.pool.trim();
    }

    /// Gives up on this context, so that the program can end although a kernel doesn't.
    ///
    /// OpenCL can't stop a kernel. After this call, neither dropping the context's handles nor the
    /// process's exit waits for the device. Later commands and waits fail with
    /// [`ErrorKind::Abandoned`](crate::ErrorKind::Abandoned). The kernel runs on, and the context's
    /// memory stays taken, until the process ends. A thread that is in `wait`, `finish` or a
    /// blocking transfer stays there.
    ///
    /// PoCL compiles a kernel at its first launch, and can crash if the process exits meanwhile. So
    /// give a command some seconds before you give up. Intel's CPU runtime would wait in its own
    /// destructor. If the kernel still runs by then, Focal ends the process early, where glibc
    /// allows it. Libraries' destructors, and exit hooks that are older than the first context, are
    /// skipped.
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// use focal_runtime::{Buffer, Context};
    ///
    /// let ctx = Context::new()?;
    /// let q = ctx.queue();
    /// let event = Buffer::<f32>::zeroed(&q, 1000)?.fill(&q, 1.0)?;
    /// if !event.wait_timeout(Duration::from_secs(60))? {
    ///     ctx.abandon();
    ///     return Err("the device is stuck".into());
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn abandon(&self) {
        self.0.abandon();
    }

    /// The folder of the cache: `FOCAL_CACHE_DIR`, or the user's own. None if the cache is off.
    pub fn cache_folder(&self) -> Option<&Path> {
        self.device_context().settings.cache.as_deref()
    }

    /// The `cl_context`, valid while this context lives.
    pub fn raw(&self) -> *mut c_void {
        self.device_context().raw.raw()
    }

    #[inline]
    pub(crate) fn engine(&self) -> &Arc<Engine> {
        &self.0
    }

    pub(super) fn device_context(&self) -> &DeviceContext {
        &self.0.context
    }
}

fn choose_device() -> Result<Device> {
    let device = Device::preferred()?;
    tracing::info!(%device, "chose a device");
    Ok(device)
}

impl PartialEq for Context {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Context {}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Context").field(&self.devices()).finish()
    }
}
