//! Deciding when to ask the driver for a program's binary, for the cache.
//!
//! A first run's safety and time come before the second run's start. Most drivers already have the
//! binary, so it is stored right after the build. PoCL compiles every kernel again to make one.
//! That stalls launches, and it can abort the process if one of the kernels is running. There, a
//! small program is exported when the process's only context ends, and any other is not exported.

use std::io;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use super::build::Program;
use super::cache::Entry;
use crate::base::sync::lock;
use crate::device::{DeviceContext, Quirk};
use crate::driver;

/// What a context may have compiled again at its end. Later runs export what didn't fit.
const BUDGET: Cost = Cost {
    kernels: 4,
    source_bytes: 64 << 10,
};

/// A kernel that the user ran has been compiled once, so a second time costs about as much again.
/// An unused one may cost anything, so a program may have only this many.
const MAX_UNUSED_KERNELS: usize = 1;

/// The number of contexts that may be running kernels. No new one can start while this is locked.
static CONTEXTS: Mutex<usize> = Mutex::new(0);

#[derive(Clone, Copy, Default)]
struct Cost {
    kernels: usize,
    source_bytes: usize,
}

struct Export {
    program: Arc<Program>,
    kernels: usize,
    entry: Entry,
}

#[derive(Default)]
struct Waiting {
    programs: Vec<Export>,
    cost: Cost,
}

/// One context's exports that wait for its end.
pub(super) struct Exports(Mutex<Waiting>);

impl Exports {
    pub(super) fn new() -> Self {
        *lock(&CONTEXTS) += 1;
        Self(Mutex::default())
    }

    /// Exports a program that was just compiled: now, later or never.
    pub(super) fn add(
        &self,
        context: &DeviceContext,
        program: &Arc<Program>,
        entry: Entry,
    ) -> io::Result<()> {
        if !context.first_device().has_quirk(Quirk::ExportCompiles) {
            return export(program, &entry);
        }
        let Ok(kernels) = program.raw.kernel_count() else {
            return Err(io::Error::other("the driver doesn't count the kernels"));
        };
        let mut waiting = lock(&self.0);
        let cost = Cost {
            kernels: waiting.cost.kernels + kernels * context.devices.len(),
            source_bytes: waiting.cost.source_bytes + entry.key_len(),
        };
        if cost.kernels <= BUDGET.kernels && cost.source_bytes <= BUDGET.source_bytes {
            waiting.cost = cost;
            waiting.programs.push(Export {
                program: program.clone(),
                kernels,
                entry,
            });
        }
        Ok(())
    }

    pub(super) fn is_empty(&self) -> bool {
        lock(&self.0).programs.is_empty()
    }

    /// The context's kernels may run until the process ends, so it counts for good.
    pub(super) fn abandon(&self) {
        *lock(&CONTEXTS) += 1;
    }

    /// Runs the exports that wait, unless another context could be running kernels. The caller
    /// keeps its own context idle meanwhile.
    pub(super) fn finish(&self) {
        let programs = std::mem::take(&mut lock(&self.0).programs);
        let contexts = lock(&CONTEXTS);
        if *contexts > 1 {
            return;
        }
        for Export {
            program,
            kernels,
            entry,
        } in programs
        {
            let unused = kernels.saturating_sub(lock(&program.loaded).len());
            if unused <= MAX_UNUSED_KERNELS && !program.is_exposed.load(Ordering::Relaxed) {
                // A failure is not logged. The thread may be ending, and a subscriber would then
                // find its thread-locals gone.
                let _ = export(&program, &entry);
            }
        }
    }
}

impl Drop for Exports {
    fn drop(&mut self) {
        if !driver::is_gone() {
            *lock(&CONTEXTS) -= 1;
        }
    }
}

fn export(program: &Program, entry: &Entry) -> io::Result<()> {
    // First, because a binary that can't be stored is not worth making.
    std::fs::create_dir_all(entry.folder())?;
    match program.raw.binaries() {
        Ok(binaries) if !binaries.iter().any(Vec::is_empty) => entry.store(program, &binaries),
        _ => Err(io::Error::other("the driver gives no binary")),
    }
}
