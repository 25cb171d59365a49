//! Building variants ahead of their evaluation, each on a thread that waits for a worker.

use std::collections::{HashSet, VecDeque};
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use focal_runtime::{BuildOptions, BuildWorkers, Device, DeviceKind, Result};

use crate::variants::{Variant, Variants};

/// How many builds are kept, for the finals and for candidates that differ only in their launch.
const MOST_KEPT: usize = 256;
const MOST_WORKERS: usize = 64;
/// A worker's context takes up to half a GiB of a GPU's memory. All together get a quarter of it.
const MEMORY_PER_WORKER: u64 = 2 << 30;
/// A GPU's driver makes one context at a time. Workers that start together all wait for the last.
const START_INTERVAL: Duration = Duration::from_millis(75);
/// As much as a main thread has, because a thread may have to run the compiler itself.
const STACK_BYTES: usize = 8 << 20;

type Built<K> = Result<Variant<K>>;
type Finished<K> = (BuildOptions, thread::Result<Built<K>>);

pub(crate) struct Builds<'scope, 'env, K> {
    variants: &'env Variants<'env, K>,
    scope: &'scope Scope<'scope, 'env>,
    workers: Option<BuildWorkers>,
    /// How many builds may run at once. With no workers it is 0.
    width: usize,
    start: Instant,
    /// Whether builds would disturb a timing, because the device shares the host's cores or memory.
    pub(crate) slow_the_device: bool,
    running: HashSet<BuildOptions>,
    sender: Sender<Finished<K>>,
    finished: Receiver<Finished<K>>,
    /// The latest is last.
    kept: VecDeque<(BuildOptions, Built<K>)>,
}

impl<'scope, 'env, K: Clone + Send> Builds<'scope, 'env, K> {
    pub(crate) fn new(
        variants: &'env Variants<'env, K>,
        device: &Device,
        scope: &'scope Scope<'scope, 'env>,
    ) -> Self {
        let given = variants.settings.max_workers;
        let width = given.unwrap_or_else(|| default_width(device));
        let workers = BuildWorkers::new(variants.ctx).filter(|_| width > 0);
        if workers.is_none() && given.is_some_and(|count| count > 0) {
            tracing::warn!("`max_workers` has no effect without `enable_build_workers`");
        }
        let (sender, finished) = channel();
        Self {
            variants,
            scope,
            width: workers.as_ref().map_or(0, |_| width.min(MOST_WORKERS)),
            workers,
            start: Instant::now(),
            slow_the_device: device.kind() == DeviceKind::Cpu || device.shares_host_memory(),
            running: HashSet::new(),
            sender,
            finished,
            kept: VecDeque::new(),
        }
    }

    /// How many builds may run at once by now.
    pub(crate) fn width(&self) -> usize {
        if self.slow_the_device {
            return self.width;
        }
        let intervals = self.start.elapsed().div_duration_f64(START_INTERVAL) as usize;
        self.width.min(intervals.saturating_add(1))
    }

    pub(crate) fn has_idle_worker(&mut self) -> bool {
        while let Ok(finished) = self.finished.try_recv() {
            self.receive(finished);
        }
        self.running.len() < self.width()
    }

    /// Starts a build, if it is needed and a worker is idle. Otherwise `get` makes it.
    pub(crate) fn start(&mut self, options: &BuildOptions) {
        if !self.has_idle_worker() || self.is_running(options) || self.find(options).is_some() {
            return;
        }
        let variants = self.variants;
        let sender = self.sender.clone();
        let job = options.clone();
        let build = move || {
            let built = catch_unwind(AssertUnwindSafe(|| variants.build(&job)));
            // The search may have ended with an error meanwhile.
            let _ = sender.send((job, built));
        };
        let thread = thread::Builder::new().stack_size(STACK_BYTES);
        if thread.spawn_scoped(self.scope, build).is_ok() {
            self.running.insert(options.clone());
        }
    }

    pub(crate) fn is_running(&self, options: &BuildOptions) -> bool {
        self.running.contains(options)
    }

    /// Waits until a build has ended, or another worker may start. Returns whether any was running.
    pub(crate) fn wait_briefly(&mut self) -> bool {
        let is_any_running = !self.running.is_empty();
        if is_any_running && let Ok(finished) = self.finished.recv_timeout(START_INTERVAL) {
            self.receive(finished);
        }
        is_any_running
    }

    pub(crate) fn wait_for_all(&mut self) {
        while self.wait_briefly() {}
    }

    /// Later builds are made in this process.
    pub(crate) fn end_workers(&mut self) {
        self.wait_for_all();
        self.workers = None;
        self.width = 0;
    }

    pub(crate) fn get(&mut self, options: &BuildOptions) -> Built<K> {
        while self.is_running(options) {
            self.wait_briefly();
        }
        if let Some(built) = self.find(options) {
            return built.clone();
        }
        let built = self.variants.build(options);
        self.keep(options.clone(), built.clone());
        built
    }

    fn find(&self, options: &BuildOptions) -> Option<&Built<K>> {
        let (_, built) = self.kept.iter().find(|(own, _)| own == options)?;
        Some(built)
    }

    fn receive(&mut self, (options, built): Finished<K>) {
        self.running.remove(&options);
        self.keep(options, built.unwrap_or_else(|panic| resume_unwind(panic)));
    }

    fn keep(&mut self, options: BuildOptions, built: Built<K>) {
        if self.kept.len() == MOST_KEPT {
            self.kept.pop_front();
        }
        self.kept.push_back((options, built));
    }
}

fn default_width(device: &Device) -> usize {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let room = (device.memory() / MEMORY_PER_WORKER) as usize;
    cores.min(room).max(1)
}
