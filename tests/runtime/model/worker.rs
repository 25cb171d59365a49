//! Taking the steps of one thread's plan, and checking what they return.

use std::sync::Arc;

use focal_runtime::{Event, Queue, Result, UserEvent};

use super::commands::{Download, Issuer};
use super::holds::{Hold, HoldEvent, Holds};
use super::memory::Memory;
use super::random::Random;
use super::raw::{self, RawQueue};
use super::shared::{Shared, new_queue};
use super::step::{Action, After, Array, Command, HoldKind, Span, Step};

/// An event, and holds that must be released before it can complete.
#[derive(Clone)]
struct HeldEvent {
    event: Event,
    behind: Vec<Arc<Hold>>,
}

struct WorkerQueue {
    queue: Queue,
    /// Found at the first need, because finding it puts a marker on the queue.
    hidden_handle: Option<RawQueue>,
    /// Holds that all of the queue's later commands wait for.
    behind: Vec<Arc<Hold>>,
}

impl WorkerQueue {
    fn new(queue: Queue) -> Self {
        Self {
            queue,
            hidden_handle: None,
            behind: Vec::new(),
        }
    }

    fn hidden_handle(&mut self) -> Result<&RawQueue> {
        if self.hidden_handle.is_none() {
            self.hidden_handle = Some(RawQueue::hidden(&self.queue)?);
        }
        Ok(self.hidden_handle.as_ref().unwrap())
    }
}

pub struct Worker<'a> {
    shared: &'a Shared,
    holds: &'a Holds,
    random: Random,
    memory: Memory,
    queues: Vec<WorkerQueue>,
    kept_events: Vec<HeldEvent>,
    downloads: Vec<Download>,
    /// How often this worker has added to the shared counter.
    counted: usize,
}

impl<'a> Worker<'a> {
    pub fn new(shared: &'a Shared, index: usize, holds: &'a Holds, random: Random) -> Result<Self> {
        let queues = shared.queues.iter().cloned();
        Ok(Self {
            shared,
            holds,
            random,
            memory: shared.memory_for(index)?,
            queues: queues.map(WorkerQueue::new).collect(),
            kept_events: Vec::new(),
            downloads: Vec::new(),
            counted: 0,
        })
    }

    pub fn take_step(&mut self, step: &Step) -> Result<()> {
        let wait_list = self.wait_list(step)?;
        let events: Vec<&Event> = wait_list.iter().map(|held| &held.event).collect();
        let q = &self.queues[step.queue].queue.after(&events);
        let value = self.random.bits() as u32;

        match step.action {
            Action::Issue(command) => drop(self.issue(step, q, &wait_list, command)?),
            Action::IssueAndKeep(command) => {
                let event = self.issue(step, q, &wait_list, command)?;
                self.kept_events.extend(event);
            }
            Action::Read(span) => self.memory.read(q, span)?,
            Action::Write(span) => self.memory.write(q, span, value)?,
            Action::ReadCounter => assert!(self.shared.read_counter(q)? >= self.counted),
            Action::Map(span) => self.memory.map(q, span)?,
            Action::MapMut(span) => self.memory.map_mut(q, span, value)?,
            Action::Unmap => self.memory.unmap_one(&mut self.random)?,
            Action::Remake => self.memory.remake_temporary(q, value)?,
            Action::Release => self.holds.release_one(&mut self.random),
            Action::WaitForEvent => self.wait_for_event()?,
            Action::AskAboutEvent => self.ask_about_event()?,
            Action::WaitForDownload => self.wait_for_download()?,
            Action::Finish => self.finish(step.queue)?,
            Action::Settle => self.settle()?,
            Action::NewQueue(kind) => {
                let queue = new_queue(&self.shared.ctx, kind)?;
                self.queues.push(WorkerQueue::new(queue));
            }
        }
        Ok(())
    }

    /// Checks all that is left at the end of the plan.
    pub fn check_all(&mut self) -> Result<()> {
        self.settle()?;
        while !self.downloads.is_empty() {
            self.wait_for_download()?;
        }
        while !self.kept_events.is_empty() {
            self.wait_for_event()?;
        }
        Ok(())
    }

    fn wait_list(&mut self, step: &Step) -> Result<Vec<HeldEvent>> {
        let mut list = Vec::new();
        match step.after {
            After::Nothing => {}
            After::KeptEvents => {
                list.extend(self.kept_events.last().cloned());
                list.extend(self.random.take(&mut self.kept_events));
            }
            After::NewHold(kind) => list.extend(self.new_hold(kind, step.queue)?),
        }
        Ok(list)
    }

    /// Returns the event to wait for, unless the hold is a barrier on the queue.
    fn new_hold(&mut self, kind: HoldKind, queue: usize) -> Result<Option<HeldEvent>> {
        let ctx = &self.shared.ctx;
        let own = &mut self.queues[queue];
        let (event, hold_event) = match kind {
            HoldKind::UserEvent => {
                let ours = UserEvent::new(ctx)?;
                (Some(ours.event()), HoldEvent::Ours(ours))
            }
            HoldKind::AdoptedEvent => {
                let theirs = raw::user_event(ctx);
                // SAFETY: the event is live.
                let adopted = unsafe { Event::from_raw(ctx, theirs.get()) }?;
                (Some(adopted), HoldEvent::Theirs(theirs))
            }
            HoldKind::SharedQueueBarrier => {
                let theirs = raw::user_event(ctx);
                RawQueue::shared(&own.queue).hold_until(&theirs);
                (None, HoldEvent::Theirs(theirs))
            }
            HoldKind::HiddenBarrier => {
                let theirs = raw::user_event(ctx);
                own.hidden_handle()?.hold_until(&theirs);
                (None, HoldEvent::Theirs(theirs))
            }
        };
        let hold = self.holds.add(hold_event);
        let Some(event) = event else {
            // On PoCL's out-of-order queues, a barrier lifts any earlier barrier.
            if !own.queue.is_out_of_order() {
                own.behind.push(hold);
            }
            return Ok(None);
        };
        Ok(Some(HeldEvent {
            event,
            behind: vec![hold],
        }))
    }

    /// Returns None if an open map forbids the command.
    fn issue(
        &mut self,
        step: &Step,
        q: &Queue,
        wait_list: &[HeldEvent],
        command: Command,
    ) -> Result<Option<HeldEvent>> {
        let issuer = Issuer {
            shared: self.shared,
            memory: &mut self.memory,
            downloads: &mut self.downloads,
            q,
            value: self.random.bits() as u32,
        };
        let Some(event) = issuer.issue(command)? else {
            return Ok(None);
        };
        if let Command::Count = command {
            self.counted += 1;
        }

        let own = &mut self.queues[step.queue];
        let mut behind = own.behind.clone();
        for held in wait_list {
            behind.extend_from_slice(&held.behind);
        }
        behind.retain(|hold| !hold.is_released());
        if !q.is_out_of_order() {
            own.behind.clone_from(&behind);
        }
        Ok(Some(HeldEvent { event, behind }))
    }

    fn wait_for_event(&mut self) -> Result<()> {
        if let Some(kept) = self.random.take(&mut self.kept_events) {
            kept.event.wait()?;
            assert_released(&kept.behind);
            assert!(kept.event.is_complete()?);
        }
        Ok(())
    }

    fn ask_about_event(&self) -> Result<()> {
        if let Some(kept) = self.kept_events.last()
            && kept.event.is_complete()?
        {
            assert_released(&kept.behind);
        }
        Ok(())
    }

    fn wait_for_download(&mut self) -> Result<()> {
        match self.random.take(&mut self.downloads) {
            Some(download) => download.check(),
            None => Ok(()),
        }
    }

    fn finish(&self, queue: usize) -> Result<()> {
        self.queues[queue].queue.finish()?;
        assert_released(&self.queues[queue].behind);
        Ok(())
    }

    /// Compares every array first, because the steps that follow may overwrite a wrong result.
    fn settle(&mut self) -> Result<()> {
        self.memory.unmap_all(&mut self.random)?;
        for array in Array::WRITABLE {
            let queue = self.random.within(0..self.queues.len());
            let q = &self.queues[queue].queue;
            self.memory.read(q, Span::whole(array))?;
        }
        self.holds.release_all(&mut self.random);
        for queue in 0..self.queues.len() {
            self.finish(queue)?;
        }
        Ok(())
    }
}

impl Drop for Worker<'_> {
    /// After a failed check, dropping a map or a transfer must not wait for a hold.
    fn drop(&mut self) {
        self.holds.release_all(&mut self.random);
    }
}

#[track_caller]
fn assert_released(holds: &[Arc<Hold>]) {
    assert!(
        holds.iter().all(|hold| hold.is_released()),
        "a command ended before a user event that it had to wait for"
    );
}
