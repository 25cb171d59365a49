//! The start and the end of a context. It ends with its last handle, or else with the process.
//!
//! The end waits for all commands, because PoCL crashes at exit with a launch in flight.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak};

use super::kept::KeptKernels;
use super::shared::Engine;
use super::staging::Staging;
use super::state::State;
use crate::base::error::Result;
use crate::base::sync::{lock, lock_at_exit};
use crate::device::{DeviceContext, Quirk};
use crate::driver::{self, exit::Moment};
use crate::order::Holds;
use crate::profile;
use crate::program::Programs;
use crate::storage::Pool;
use crate::timeline::{DeviceQueue, Origin, QueueKind, Ticket};

/// The contexts to end at exit.
static ENGINES: Mutex<Vec<Weak<Engine>>> = Mutex::new(Vec::new());

/// Once this is set, parts of the driver's compiler may be gone, so nothing is exported.
static IS_AMONG_EXIT_HOOKS: AtomicBool = AtomicBool::new(false);

impl Engine {
    pub(crate) fn start(context: DeviceContext) -> Result<Arc<Self>> {
        if let Some(path) = &context.settings.trace {
            profile::check_trace_path(path)?;
        }
        let engine = Arc::new(Self {
            default_queue: DeviceQueue::create(&context, 0, QueueKind::default())?,
            is_abandoned: AtomicBool::new(false),
            has_guards: AtomicBool::new(false),
            state: Mutex::new(State::new(context.orders_whole_blocks())),
            claims_changed: Condvar::new(),
            recorder: Mutex::default(),
            kept: KeptKernels::default(),
            programs: Programs::new(),
            pool: Arc::new(Pool::new(&context)),
            orphans: Mutex::default(),
            staging: Staging::default(),
            context,
        });

        let mut engines = lock(&ENGINES);
        engines.retain(|other| other.strong_count() > 0);
        engines.push(Arc::downgrade(&engine));
        drop(engines);
        driver::exit::set_handler(end_all);
        Ok(engine)
    }

    /// From now on nothing waits for this context's commands, and none of its objects is released.
    pub(crate) fn abandon(&self) {
        self.is_abandoned.store(true, Ordering::Relaxed);
        self.context.raw.abandon();
        self.programs.abandon();
        if self.context.first_device().has_quirk(Quirk::WaitsAtExit) && !driver::is_gone() {
            for active in self.state().schedule.active() {
                driver::exit::never_wait_for(&active.queue.raw);
            }
        }
    }

    /// Lets the commands behind our open user events run, as dropping those would.
    fn abandon_user_events(&self) {
        let gates: Vec<Arc<Ticket>> = self.state().schedule.gates.iter().cloned().collect();
        for gate in gates
            .iter()
            .filter(|gate| matches!(gate.origin, Origin::User))
        {
            for outcome in &gate.user_events {
                outcome.abandoned.store(true, Ordering::Release);
            }
            let _ = self.complete_user_event(gate);
        }
    }

    /// Waits for the active queues whose gates `may_wait` accepts.
    fn drain(&self, may_wait: impl Fn(Holds) -> bool) {
        let mut state = self.state();
        let active = state.schedule.active().iter();
        let mut queues: Vec<Arc<DeviceQueue>> = active.map(|active| active.queue.clone()).collect();
        queues.retain(|queue| may_wait(state.schedule.holds_of_lane(queue.lane)));
        drop(state);
        for queue in queues {
            // Nobody is left to hear of a failure, so we try once more.
            if queue.raw.finish().is_err() {
                let _ = queue.raw.finish();
            }
        }
    }

    /// Takes the context's lock with no command in flight, unless that could hang. At exit, other
    /// threads may still be issuing commands.
    fn keep_idle(&self) -> Option<MutexGuard<'_, State>> {
        let mut state = self.state();
        if !state.schedule.claims.is_empty() || state.schedule.gates.any_open() {
            return None;
        }
        for active in state.schedule.active() {
            active.queue.raw.finish().ok()?;
        }
        Some(state)
    }

    fn finish_exports(&self) {
        if !IS_AMONG_EXIT_HOOKS.load(Ordering::Relaxed) {
            self.programs.finish_exports(|| self.keep_idle());
        }
    }

    /// Call it after a wait. On Windows, the driver may be gone by the time we hear of the exit. So
    /// the times for `FOCAL_TRACE` are taken as the program goes.
    #[inline]
    pub(super) fn keep_trace_current(&self) {
        if cfg!(windows) && self.context.settings.trace.is_some() && !driver::is_gone() {
            lock(&self.recorder).collect();
        }
    }

    fn write_trace(&self) {
        let Some(path) = &self.context.settings.trace else {
            return;
        };
        // The recorder is emptied, because a context that ended at exit may still be dropped.
        let recorder = lock_at_exit(&self.recorder).map(|mut locked| std::mem::take(&mut *locked));
        if let Some(recorder) = recorder {
            profile::add_to_process_trace(path, recorder);
        }
    }

    fn end_at_exit(&self, moment: Moment) {
        if !self.is_abandoned() && moment != Moment::Unloading {
            self.abandon_user_events();
            // Other code will hardly complete a user event of its own now.
            let may_hang = self.has_open_gate(|origin| matches!(origin, Origin::ForeignUser));
            self.drain(|holds| !(may_hang && holds.any()));
            self.finish_exports();
        }
        self.write_trace();
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        if driver::is_forked_child() {
            return;
        }
        if self.is_abandoned() || driver::is_gone() {
            self.orphans
                .get_mut()
                .unwrap_or_else(PoisonError::into_inner)
                .leak();
            let state = self.state.get_mut().unwrap_or_else(PoisonError::into_inner);
            std::mem::forget(state.watch.take_all());
        } else {
            self.abandon_user_events();
            self.drain(|_| true);
            self.warn_of_unheard_faults();
            self.finish_exports();
        }
        self.write_trace();
    }
}

fn end_all(moment: Moment) {
    if moment == Moment::AmongHooks {
        IS_AMONG_EXIT_HOOKS.store(true, Ordering::Relaxed);
    }
    let engines = lock_at_exit(&ENGINES).map(|mut locked| std::mem::take(&mut *locked));
    for engine in engines.iter().flatten().filter_map(Weak::upgrade) {
        engine.end_at_exit(moment);
    }
}
