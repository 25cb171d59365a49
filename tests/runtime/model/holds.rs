//! User events that hold commands back, and the thread that releases them for a blocked worker.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use focal_runtime::UserEvent;

use super::random::Random;
use super::raw;

/// How long commands that fail to wait get to run before a hold is released. If a busy machine
/// needs longer, the test can miss a fault, but it can't report a false one.
const HEAD_START: Duration = Duration::from_millis(1);

pub enum HoldEvent {
    Ours(UserEvent),
    Theirs(opencl3::event::Event),
}

pub struct Hold {
    event: HoldEvent,
    released: AtomicBool,
}

impl Hold {
    /// If this is false, no command behind the hold can have run.
    pub fn is_released(&self) -> bool {
        self.released.load(SeqCst)
    }

    fn release(&self) {
        self.released.store(true, SeqCst);
        match &self.event {
            HoldEvent::Ours(event) => event.complete().unwrap(),
            HoldEvent::Theirs(event) => raw::complete(event),
        }
    }
}

/// One worker's holds that are not yet released, and how far that worker has got.
#[derive(Default)]
pub struct Holds {
    open: Mutex<Vec<Arc<Hold>>>,
    step: AtomicUsize,
    step_may_block: AtomicBool,
    given_up: AtomicBool,
}

impl Holds {
    pub fn add(&self, event: HoldEvent) -> Arc<Hold> {
        let hold = Arc::new(Hold {
            event,
            released: AtomicBool::new(false),
        });
        self.open.lock().unwrap().push(hold.clone());
        hold
    }

    /// Releases any one hold, so holds end in another order than they began.
    pub fn release_one(&self, random: &mut Random) {
        let hold = random.take(&mut self.open.lock().unwrap());
        if let Some(hold) = hold {
            thread::sleep(HEAD_START);
            hold.release();
        }
    }

    pub fn release_all(&self, random: &mut Random) {
        while !self.open.lock().unwrap().is_empty() {
            self.release_one(random);
        }
    }

    pub fn begin_step(&self, step: usize, may_block: bool) {
        self.step_may_block.store(may_block, SeqCst);
        self.step.store(step, SeqCst);
    }

    pub fn step(&self) -> usize {
        self.step.load(SeqCst)
    }

    /// From now on, holds are released whatever the step. This lets a failed run end.
    pub fn give_up(&self) {
        self.given_up.store(true, SeqCst);
    }

    /// Releases holds one by one whenever the worker stays in a step that may block.
    ///
    /// So a blocking call starts while the holds are open, and if it fails to wait, it returns old
    /// data. A call that must not block gets no help, so if it does block, the run hangs.
    pub fn release_while_blocked(&self, random: &mut Random, is_done: impl Fn() -> bool) {
        while !is_done() {
            let step = self.step();
            thread::sleep(HEAD_START);
            let is_blocked = self.step() == step && self.step_may_block.load(SeqCst);
            if is_blocked || self.given_up.load(SeqCst) {
                self.release_one(random);
            }
        }
        self.release_all(random);
    }
}
