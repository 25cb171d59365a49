//! The launch path. It allocates nothing, and repeats no work for what hasn't changed since the last launch.

use super::arg::{Args, Kind};
use super::plan::{Limits, Plan};
use super::slots::Slots;
use super::{Kernel, checks, guard, shape};
use crate::driver::{self, Grid};
use crate::order::{Command, Steps};
use crate::profile::Label;
use crate::sync::lock;
use crate::{Event, Queue, Range, Result};

/// What the last launch left.
pub(super) struct State {
    pub(super) slots: Slots,
    /// The work size and device that `grid` and `plan` are for.
    planned: Option<(Range, usize)>,
    grid: Grid,
    plan: Plan,
    /// Whether the arguments in `slots` have passed every check with `grid`.
    checked: bool,
}

impl State {
    pub(super) fn new(raw: driver::Kernel, parameters: usize) -> Self {
        Self {
            slots: Slots::new(raw, parameters),
            planned: None,
            grid: Grid::default(),
            plan: Plan::default(),
            checked: false,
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
    fn try_launch(&self, q: &Queue, after: &[&Event], range: &Range, args: Args<'_>) -> Result<Event> {
        let kernel = &*self.0;
        kernel.ctx.owns(&q.ctx, "the queue")?;
        let state = &mut *lock(&kernel.state);
        let ready = state.checked
            && state.planned == Some((*range, q.core.device_index))
            && args.iter().enumerate().all(|(index, arg)| state.slots.holds(index, arg));
        if !ready {
            self.prepare(state, q, range, args)?;
        }

        let params = kernel.spec.params;
        let uses = params
            .iter()
            .zip(args.iter())
            .filter_map(|(param, arg)| arg.view()?.used(param.written, Some(param.name)));
        let command = Command { uses, after, label: Some(Label::Kernel(self)), map: None };
        let enqueue = |steps: &mut Steps<'_>| {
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

    /// Plans the work size, checks the arguments, and gives the driver those that it doesn't hold.
    fn prepare(&self, state: &mut State, q: &Queue, range: &Range, args: Args<'_>) -> Result<()> {
        let kernel = &*self.0;
        let (params, device, info) = (kernel.spec.params, q.device(), self.info_at(q.core.device_index));
        state.checked = false;
        if state.planned != Some((*range, q.core.device_index)) {
            state.grid = shape::resolve(range, info, device, &kernel.facts)?;
            state.plan.remake(state.grid, kernel.facts.splittable().then(|| Limits::new(info, device)));
            state.planned = Some((*range, q.core.device_index));
        }
        if info.local_memory > 0 || args.iter().any(|arg| matches!(arg, Kind::Local { .. })) {
            checks::local_memory(params, args, info, device)?;
        }
        for (index, arg) in args.iter().enumerate() {
            if !state.slots.holds(index, arg) {
                let set = state.slots.set(&kernel.ctx, index, arg);
                set.map_err(|error| error.during(format_args!("parameter `{}`", params[index].name)))?;
            }
        }
        checks::aliasing(params, args)?;
        checks::bounds(kernel, &state.grid, args)?;
        state.checked = true;
        Ok(())
    }
}
