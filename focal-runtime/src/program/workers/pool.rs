//! A context's workers. Each thread that builds takes an idle one, or starts another.

use std::ffi::CStr;
use std::io;
use std::sync::Mutex;

use super::worker::Worker;
use crate::base::error::{Result, refuse};
use crate::base::sync::lock;
use crate::device::DeviceContext;
use crate::program::compiled::Compiled;

#[derive(Default)]
pub(in crate::program) struct Workers(Mutex<State>);

#[derive(Default)]
struct State {
    /// How many handles ask for workers.
    holders: usize,
    idle: Vec<Worker>,
    /// Why a worker didn't start. No other is started until the last handle goes.
    failure: Option<io::Error>,
}

impl Workers {
    pub(in crate::program) fn hold(&self) {
        lock(&self.0).holders += 1;
    }

    /// After the last holder, this ends the workers and returns why one didn't start.
    pub(in crate::program) fn release(&self) -> Option<io::Error> {
        let mut state = lock(&self.0);
        state.holders -= 1;
        if state.holders > 0 {
            return None;
        }
        let mut last = std::mem::take(&mut *state);
        drop(state);
        // All first, so that they end side by side.
        last.idle.iter_mut().for_each(Worker::kill);
        last.failure
    }

    /// Runs the compiler in a worker if there is one, and else here.
    pub(in crate::program) fn compile(
        &self,
        context: &DeviceContext,
        source: &str,
        flags: &CStr,
    ) -> Result<Compiled> {
        let mut has_lost_one = false;
        let mut next = self.take(context);
        while let Some(mut worker) = next {
            match worker.compile(context, source, flags) {
                Ok(compiled) => {
                    self.give_back(worker);
                    match compiled {
                        Some(compiled) => return Ok(compiled),
                        None => break,
                    }
                }
                Err(error) if error.kind() == io::ErrorKind::TimedOut => {
                    refuse!(Build, "the compiler's worker was ended: {error}")
                }
                Err(error) if has_lost_one => {
                    refuse!(Build, "the compiler crashed in two workers: {error}")
                }
                // Something else may have killed it.
                Err(_) => has_lost_one = true,
            }
            next = self.start(context);
        }
        Ok(Compiled::here(context, source, flags)?)
    }

    fn take(&self, context: &DeviceContext) -> Option<Worker> {
        let idle = lock(&self.0).idle.pop();
        idle.or_else(|| self.start(context))
    }

    fn start(&self, context: &DeviceContext) -> Option<Worker> {
        let state = lock(&self.0);
        if state.holders == 0 || state.failure.is_some() {
            return None;
        }
        drop(state);
        Worker::start(context)
            .map_err(|error| lock(&self.0).failure = Some(error))
            .ok()
    }

    fn give_back(&self, worker: Worker) {
        let mut state = lock(&self.0);
        if state.holders > 0 {
            state.idle.push(worker);
        }
    }
}
