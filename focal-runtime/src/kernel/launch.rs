//! The launch path. It allocates nothing, and repeats no work for what hasn't changed since the last launch.

use super::arg::Args;
use super::plan::{Limits, Plan};
use super::slots::Slots;
use super::{Kernel, Loaded, checks, guard, shape};
use crate::driver::{self, Grid};
use crate::order::{Command, Steps};
use crate::profile::Label;
use crate::sync::lock;
use crate::{Event, Queue, Range, Result, shutdown};

/// What the last launch left.
pub(super) struct State {
    pub(super) slots: Slots,
    /// The work size and device that `grid` and `plan` are for.
    range: Range,
    planned_for: Option<usize>,
    grid: Grid,
    plan: Plan,
    /// The parameters that are buffers or images.
    memory: Vec<usize>,
}

impl State {
    pub(super) fn new(raw: driver::Kernel, parameters: usize) -> Self {
        Self {
            slots: Slots::new(raw, parameters),
            range: Range::of(0),
            planned_for: None,
            grid: Grid::default(),
            plan: Plan::default(),
            memory: Vec::with_capacity(parameters),
        }
    }
}

impl Kernel {
    pub(crate) fn launch_with(
        &self,
        q: &Queue,
        after: &[&Event],
        range: &Range,
        args: Args<'_>,
    ) -> Result<Event> {
        self.try_launch(q, after, range, args)
            .map_err(|error| error.during(format_args!("launching kernel `{}`", self.name())))
    }

    #[inline]
    fn try_launch(
        &self,
        q: &Queue,
        after: &[&Event],
        range: &Range,
        args: Args<'_>,
    ) -> Result<Event> {
        let kernel = &*self.0;
        kernel.ctx.owns(&q.ctx, "the queue")?;
        let state = &mut *lock(&kernel.state);
        let params = kernel.spec.params;
        if state.planned_for != Some(q.core.device_index) || state.range != *range {
            self.plan(state, q, range)?;
        }
        let set = state.slots.update(&kernel.ctx, params, args);
        if !state.slots.checked {
            // First, because it explains a size that the driver refuses to set.
            checks::local_memory(params, args, self.info_at(q.core.device_index), q.device())?;
        }
        set?;
        if !state.slots.checked {
            check(kernel, state, args)?;
        }

        let uses = state.memory.iter().filter_map(|&index| {
            args.get(index)
                .view()?
                .used(params[index].written, Some(params[index].name))
        });
        let command = Command {
            uses,
            after,
            label: Some(Label::Kernel(self)),
            map: None,
        };
        let enqueue = |steps: &mut Steps<'_>| {
            if let Some(kept) = &mut steps.kept {
                args.keep(kept);
                kept.push(Box::new(state.slots.raw.try_clone()?));
            }
            state
                .plan
                .pieces()
                .iter()
                .try_for_each(|piece| steps.run(|to| to.kernel(&state.slots.raw, piece)))
                .map_err(|error| {
                    checks::explain(
                        error,
                        kernel,
                        &state.grid,
                        args,
                        self.info_at(q.core.device_index),
                        q.device(),
                    )
                })
        };
        if kernel.ctx.0.settings.check
            && let Some(event) = guard::launch(q, &command, params, args, &enqueue)?
        {
            return Ok(event);
        }
        q.submit(command, enqueue)
    }

    #[inline(never)]
    fn plan(&self, state: &mut State, q: &Queue, range: &Range) -> Result<()> {
        let (facts, device, info) = (&self.0.facts, q.device(), self.info_at(q.core.device_index));
        if state.planned_for.is_none() {
            shutdown::renew_exit_hook();
        }
        state.grid = shape::resolve(range, info, device, facts)?;
        state.plan.remake(
            state.grid,
            facts.splittable().then(|| Limits::new(info, device)),
        );
        (state.range, state.planned_for, state.slots.checked) =
            (*range, Some(q.core.device_index), false);
        Ok(())
    }
}

#[inline(never)]
fn check(kernel: &Loaded, state: &mut State, args: Args<'_>) -> Result<()> {
    state.memory.clear();
    state
        .memory
        .extend((0..kernel.spec.params.len()).filter(|&index| args.get(index).view().is_some()));
    checks::aliasing(kernel.spec.params, &state.memory, args)?;
    checks::bounds(kernel, &state.grid, args, &state.slots).map_err(|error| {
        match (state.range.local, &state.grid.local) {
            (None, Some(local)) => error.note(format_args!(
                "No local size was given, so it is {:?}. `NdRange::local` sets another.",
                &local[..state.grid.dimensions]
            )),
            _ => error,
        }
    })?;
    state.slots.checked = true;
    Ok(())
}
