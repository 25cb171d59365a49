//! A kernel without the types of its parameters, and how it gets ready for a launch.
//!
//! Getting ready allocates nothing, and repeats no work for what the last launch had too.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard};

use focal_syntax::bounds::{Grid, Rigor, Verdict};

use super::arg::Args;
use super::armed::Armed;
use super::launch::{Described, Launch};
use super::plan::{Limits, Plan};
use super::slots::{Parameters, Slots};
use super::tile::Tile;
use super::validate::CheckedLaunch;
use super::{shape, validate};
use crate::base::error::Result;
use crate::base::range::Range;
use crate::base::sync::lock;
use crate::device::DeviceContext;
use crate::driver::{self, Mem};
use crate::program::Loaded;
use crate::timeline::DeviceQueue;

pub(crate) struct UntypedKernel {
    state: Mutex<State>,
    pub(crate) described: Described,
}

/// What the last launch left.
struct State {
    slots: Slots,
    /// What `plan` is for. None before the first launch.
    planned: Option<Planned>,
    plan: Plan,
    tile: Option<Tile>,
    /// What the last check found. It holds while `slots.is_checked` does.
    verdict: Verdict,
}

struct Planned {
    device_index: usize,
    range: Range,
    /// The group size before it was fitted to the kernel's arrays, if we gave one.
    usual_group: Option<[usize; 3]>,
}

/// A kernel that is ready for one launch. It holds the kernel's lock, so never wait while it lives.
pub(crate) struct Prepared<'a> {
    kernel: &'a Described,
    args: Args<'a>,
    state: MutexGuard<'a, State>,
}

impl Prepared<'_> {
    #[inline]
    pub(crate) fn launch(&self) -> Launch<'_> {
        Launch {
            kernel: self.kernel,
            args: self.args,
            slots: &self.state.slots,
            plan: &self.state.plan,
            armed: None,
        }
    }

    /// Whether the kernel's proved sites stay in bounds in this launch.
    #[inline]
    pub(crate) fn verdict(&self) -> Verdict {
        self.state.verdict
    }

    /// Sets the further arguments of a guarded build, whose launch needs the result. `record` makes
    /// the memory for its fault.
    pub(crate) fn arm(
        &mut self,
        record: impl FnOnce() -> Result<Arc<Mem>>,
    ) -> Result<Option<Armed>> {
        let loaded = &self.kernel.loaded;
        let State { slots, plan, .. } = &mut *self.state;
        let Some(rewriting) = loaded
            .rewriting
            .clone()
            .filter(|_| !plan.pieces().is_empty())
        else {
            return Ok(None);
        };
        let name = loaded.descriptor.name.clone();
        let armed = Armed::new(
            name,
            rewriting,
            record()?,
            self.args,
            plan.whole().dimensions,
        );
        // SAFETY: this is the kernel's own rewriting, and `prepare` has set these arguments.
        unsafe { armed.set_arguments(&mut slots.raw) }?;
        Ok(Some(armed))
    }
}

impl Drop for Prepared<'_> {
    #[inline]
    fn drop(&mut self) {
        self.state.slots.sub_buffers.clear();
    }
}

impl UntypedKernel {
    pub(crate) fn new(raw: driver::Kernel, loaded: Loaded) -> Self {
        let state = State {
            slots: Slots::new(raw, &loaded.descriptor.params),
            planned: None,
            plan: Plan::new(),
            tile: None,
            verdict: Verdict::Undecided,
        };
        Self {
            state: Mutex::new(state),
            described: Described::new(loaded),
        }
    }

    /// The driver's handle, for other code. From now on, each launch sets every argument.
    pub(crate) fn expose(&self) -> *mut c_void {
        self.described
            .loaded
            .program
            .is_exposed
            .store(true, Ordering::Relaxed);
        lock(&self.state).slots.expose()
    }

    /// Plans the work size, sets the arguments, and checks them.
    ///
    /// # Safety
    /// The kernel's descriptor is true, and `args` has an argument of each parameter's type.
    /// `context` is the kernel's and the queue's.
    #[inline]
    pub(crate) unsafe fn prepare<'a>(
        &'a self,
        context: &DeviceContext,
        queue: &DeviceQueue,
        range: &Range,
        args: Args<'a>,
    ) -> Result<Prepared<'a>> {
        let mut prepared = Prepared {
            kernel: &self.described,
            args,
            state: lock(&self.state),
        };
        let state = &mut *prepared.state;
        let is_planned = state.planned.as_ref().is_some_and(|planned| {
            planned.device_index == queue.device_index && planned.range == *range
        });
        if !is_planned {
            self.plan(state, queue, range)?;
        }

        let parameters = Parameters {
            context,
            params: &self.described.loaded.descriptor.params,
        };
        // SAFETY: the caller's promise.
        let updated = unsafe { state.slots.update(parameters, args) };
        if updated.is_err() || !state.slots.is_checked {
            self.check(state, queue, range, args, updated)?;
        }
        Ok(prepared)
    }

    #[inline(never)]
    fn plan(&self, state: &mut State, queue: &DeviceQueue, range: &Range) -> Result<()> {
        if state.planned.is_none() {
            // PoCL's compiler runs again at a kernel's first launch.
            driver::exit::renew_hook();
        }
        let Loaded { bounds, infos, .. } = &self.described.loaded;
        let info = &infos[queue.device_index];
        let grid = shape::resolve(range, info, &queue.device, bounds)?;
        let limits = bounds
            .is_splittable()
            .then(|| Limits::new(info, &queue.device, bounds));
        state.plan.remake(grid, limits);
        state.planned = Some(Planned {
            device_index: queue.device_index,
            range: *range,
            usual_group: grid.local,
        });
        state.slots.is_checked = false;
        Ok(())
    }

    /// Plans again with a group that fits the kernel's arrays, if the caller left it to us. That
    /// may depend on the arguments, so they must be set.
    fn fit_group(
        &self,
        state: &mut State,
        queue: &DeviceQueue,
        range: &Range,
        args: Args<'_>,
    ) -> Result<()> {
        let Loaded {
            bounds,
            infos,
            descriptor,
            ..
        } = &self.described.loaded;
        let info = &infos[queue.device_index];
        let usual = state.planned.as_ref().and_then(|plan| plan.usual_group);
        let room = usual.and_then(|usual| shape::room(range, usual, info, &queue.device, bounds));
        let Some(room) = room else {
            return Ok(());
        };
        let planned = *state.plan.whole();
        let local = room.choose(&mut state.tile, |local, uses| {
            let round_up = |d: usize| range.global[d].checked_next_multiple_of(local[d]);
            let grid = Grid {
                global: std::array::from_fn(|d| round_up(d).unwrap_or(range.global[d])),
                local: Some(local),
                ..planned
            };
            let launch = CheckedLaunch::new(&descriptor.params, &grid, args, &state.slots);
            bounds.group_fits(&launch, uses)
        });
        if planned.local != Some(local) {
            let fitted = Range {
                local: Some(local),
                ..*range
            };
            let grid = shape::resolve(&fitted, info, &queue.device, bounds)?;
            // A kernel that asks for the size of its group is never split.
            state.plan.remake(grid, None);
        }
        Ok(())
    }

    /// `updated` is the outcome of setting the arguments.
    #[inline(never)]
    fn check(
        &self,
        state: &mut State,
        queue: &DeviceQueue,
        range: &Range,
        args: Args<'_>,
        updated: Result<()>,
    ) -> Result<()> {
        let loaded = &self.described.loaded;
        let params = &loaded.descriptor.params;
        // These two come first, because they explain a size that the driver refuses to set.
        validate::local_memory(
            params,
            args,
            &loaded.infos[queue.device_index],
            &queue.device,
        )?;
        validate::packed_values(params, args, &queue.device)?;
        updated.map_err(|error| validate::explain_refused_value(error, &queue.device))?;
        self.fit_group(state, queue, range, args)?;

        let grid = state.plan.whole();
        let launch = CheckedLaunch::new(params, grid, args, &state.slots);
        if loaded.descriptor.rigor != Rigor::Unchecked {
            validate::aliasing(&launch, &loaded.bounds)?;
        }
        state.verdict = validate::bounds(&launch, loaded).map_err(|mut error| {
            if queue.device.has_narrow_addresses() {
                error = error.note(
                    "This is a 32-bit device, but bounds are computed for a `size_t` of 64 bits.",
                );
            }
            let chosen_local = grid.local.filter(|_| range.local.is_none());
            match chosen_local {
                Some(local) => error.note(format_args!(
                    "No local size was given, so it is {:?}. `NdRange::local` sets another.",
                    &local[..grid.dimensions]
                )),
                None => error,
            }
        })?;
        state.slots.is_checked = true;
        Ok(())
    }
}
