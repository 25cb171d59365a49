//! Contexts.

use std::ffi::c_void;
use std::fmt;
use std::sync::{Arc, Mutex, Once};

use crate::driver::{self, DeviceId};
use crate::error::refuse;
use crate::memory::{HostResources, Pool};
use crate::order::Order;
use crate::profile::{self, Recorder};
use crate::program::Programs;
use crate::queue::QueueCore;
use crate::settings::Settings;
use crate::sync::lock;
use crate::{Device, DeviceSearch, Error, Profile, Queue, Result, shutdown};

/// One or more devices that share buffers, programs and events.
///
/// Clones are the same context. Everything made from a context keeps it alive, and dropping the last such
/// handle waits for the commands in flight.
///
/// ```
/// let ctx = focal_runtime::Context::new()?;
/// println!("running on {}", ctx.device());
/// let q = ctx.queue();
/// # Ok::<(), focal_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Context(pub(crate) Arc<Shared>);

/// The fields drop in this order, so the driver's context goes last.
pub(crate) struct Shared {
    pub(crate) order: Order,
    pub(crate) recorder: Mutex<Recorder>,
    pub(crate) programs: Programs,
    pub(crate) pool: Pool,
    pub(crate) host: HostResources,
    default_queue: Arc<QueueCore>,
    default_queue_given: Once,
    pub(crate) devices: Vec<Device>,
    pub(crate) settings: Settings,
    pub(crate) raw: driver::Context,
}

impl Context {
    /// A context on the best device of the machine (see [`Device::all`]).
    ///
    /// The environment variable `FOCAL_DEVICE` narrows the choice: `gpu`, `cpu`, or part of a device's name.
    pub fn new() -> Result<Self> {
        let device = Device::preferred()?;
        tracing::info!(%device, "chose a device");
        Self::with_devices(&[device])
    }

    /// A context on several devices of one platform. The default queue is on the first.
    pub fn with_devices(devices: &[Device]) -> Result<Self> {
        let Some(first) = devices.first() else {
            refuse!(InvalidInput, "a context needs at least one device")
        };
        for (index, device) in devices.iter().enumerate() {
            if device.platform() != first.platform() {
                refuse!(
                    InvalidInput,
                    "{first} and {device} are of different platforms; give each its own context"
                );
            }
            if devices[..index].contains(device) {
                refuse!(InvalidInput, "{device} is listed twice");
            }
        }
        let ids: Vec<DeviceId> = devices.iter().map(Device::id).collect();
        let raw = driver::Context::new(first.platform().id(), &ids).map_err(|failure| {
            Error::from(failure).during(format_args!("creating a context on {first}"))
        })?;
        Self::assemble(raw, devices.to_vec())
    }

    pub(crate) fn assemble(raw: driver::Context, devices: Vec<Device>) -> Result<Self> {
        let settings = Settings::from_environment()?;
        if let Some(path) = &settings.trace {
            profile::check_trace_path(path)?;
        }
        let shared = Arc::new(Shared {
            order: Order::new(devices.len() > 1),
            recorder: Mutex::default(),
            programs: Programs::default(),
            pool: Pool::new(&devices, &settings),
            host: HostResources::default(),
            default_queue: QueueCore::create(&raw, &devices, 0, settings.trace.is_some(), false)?,
            default_queue_given: Once::new(),
            devices,
            settings,
            raw,
        });
        shutdown::register(&shared);
        Ok(Self(shared))
    }

    /// The process's shared context, made by [`Context::new`] on first use and drained at exit.
    pub fn global() -> Result<Self> {
        static GLOBAL: Mutex<Option<Context>> = Mutex::new(None);
        let mut global = lock(&GLOBAL);
        match &*global {
            Some(ctx) => Ok(ctx.clone()),
            None => Ok(global.insert(Self::new()?).clone()),
        }
    }

    /// The default queue: in order, on the first device, and the same at every call.
    pub fn queue(&self) -> Queue {
        // On failure, tracking starts with the first command that needs it.
        self.0
            .default_queue_given
            .call_once(|| drop(self.0.order.add_queue()));
        Queue::from_core(self, self.0.default_queue.clone())
    }

    /// The first device.
    pub fn device(&self) -> &Device {
        &self.0.devices[0]
    }

    /// All the devices.
    pub fn devices(&self) -> &[Device] {
        &self.0.devices
    }

    /// Starts a search among this context's devices.
    pub fn find_devices(&self) -> DeviceSearch {
        DeviceSearch::among(Some(self.0.devices.clone()))
    }

    /// Waits for the commands of the queues that profile, and sums up all that those have run.
    ///
    /// While a [`UserEvent`](crate::UserEvent) is uncompleted it doesn't wait, and counts what has ended.
    /// It is an error if no queue profiles: see [`QueueBuilder::profiling`](crate::QueueBuilder::profiling).
    pub fn profile(&self) -> Result<Profile> {
        if !self.0.order.has_open_gates() {
            let pending = lock(&self.0.recorder).pending();
            pending
                .iter()
                .try_for_each(|ticket| ticket.wait_for_driver())?;
        }
        let mut recorder = lock(&self.0.recorder);
        if !recorder.is_enabled() && self.0.settings.trace.is_none() {
            refuse!(
                Unsupported,
                "no queue of this context profiles; {}",
                profile::HOW_TO_PROFILE
            );
        }
        recorder.snapshot()
    }

    /// Sets how many commands a profile's trace keeps, from the first on; 100,000 by default. The table counts all.
    pub fn set_trace_limit(&self, commands: usize) {
        lock(&self.0.recorder).set_limit(commands);
    }

    /// The bytes of dropped buffers that wait to be reused.
    pub fn pooled_bytes(&self) -> usize {
        self.0.pool.bytes()
    }

    /// Caps [`pooled_bytes`](Self::pooled_bytes); 0 turns reuse off. The default is 1/16 of the smallest
    /// device's memory, and at most 1 GiB.
    pub fn set_pool_limit(&self, bytes: usize) {
        self.0.pool.set_limit(bytes);
    }

    /// Gives the memory of dropped buffers back to the driver. Running out of memory does this by itself.
    pub fn trim_pool(&self) {
        self.0.pool.trim();
    }

    /// The `cl_context`, valid while this context lives.
    pub fn raw(&self) -> *mut c_void {
        self.0.raw.raw()
    }

    /// The place of a device among this context's.
    pub(crate) fn index_of(&self, device: DeviceId) -> Option<usize> {
        self.0.devices.iter().position(|own| own.id() == device)
    }

    /// Refuses an object of another context.
    #[inline]
    pub(crate) fn owns(&self, other: &Self, what: &str) -> Result<()> {
        if self == other {
            Ok(())
        } else {
            Err(Error::wrong_context(what))
        }
    }
}

impl Shared {
    /// Ends all that runs in the background. Called when the last handle goes, or else at exit.
    pub(crate) fn drain(&self) {
        self.order.drain();
        self.programs.finish_exports();
        if let Some(path) = &self.settings.trace {
            profile::add_to_process_trace(path, &mut lock(&self.recorder));
        }
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.drain();
    }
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
        f.debug_tuple("Context").field(&self.0.devices).finish()
    }
}
