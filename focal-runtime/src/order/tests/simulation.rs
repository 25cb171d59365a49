//! A stand-in for the engine and the driver.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use crate::base::sync::unique_id;
use crate::order::{Fence, History, Holds, Issued, Lane, Schedule, Use};

pub type Block = History<Command>;

#[derive(Clone, Debug)]
pub struct Command(Rc<Details>);

#[derive(Debug)]
struct Details {
    lane: Option<Lane>,
    holds: Holds,
    /// Its wait list.
    waits: Vec<Command>,
    /// What its queue runs before it.
    earlier: Vec<Command>,
    has_ended: Cell<bool>,
}

impl PartialEq for Command {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Issued for Command {
    fn lane(&self) -> Option<Lane> {
        self.0.lane
    }

    fn holds(&self) -> Holds {
        self.0.holds
    }

    fn has_ended(&self) -> bool {
        self.0.has_ended.get()
    }
}

impl Command {
    pub fn waits(&self) -> &[Command] {
        &self.0.waits
    }

    /// Itself and all that must end before it, as far as they have not ended.
    pub fn with_predecessors(&self) -> Vec<Command> {
        let mut found = Vec::new();
        let mut next = vec![self.clone()];
        while let Some(command) = next.pop() {
            if !command.has_ended() && !found.contains(&command) {
                next.extend(command.0.waits.iter().chain(&command.0.earlier).cloned());
                found.push(command);
            }
        }
        found
    }

    /// Ends it, and so all that must end before it.
    pub fn end(&self) {
        for command in self.with_predecessors() {
            command.0.has_ended.set(true);
        }
    }
}

pub fn in_order() -> Lane {
    Lane {
        id: unique_id(),
        in_order: true,
        passes_held: false,
    }
}

pub fn out_of_order() -> Lane {
    Lane {
        id: unique_id(),
        in_order: false,
        passes_held: true,
    }
}

pub fn read(block: &Block, bytes: Range<usize>) -> Use<'_, Command> {
    Use {
        history: block,
        bytes,
        write: false,
        parameter: None,
    }
}

pub fn write(block: &Block, bytes: Range<usize>) -> Use<'_, Command> {
    Use {
        write: true,
        ..read(block, bytes)
    }
}

pub struct Simulation {
    pub schedule: Schedule<Lane, Command>,
    /// The oldest first.
    issued: Vec<Command>,
    /// Whether commands remember their queue's order. Without that, long runs stay cheap.
    links_queues: bool,
    /// What the schedule last asked to wait for, because too many queues were busy.
    pub crowded_by: Option<Command>,
}

impl Simulation {
    pub fn new() -> Self {
        Self {
            schedule: Schedule::new(false),
            issued: Vec::new(),
            links_queues: true,
            crowded_by: None,
        }
    }

    pub fn for_long_runs() -> Self {
        let mut simulation = Self::new();
        simulation.links_queues = false;
        simulation
    }

    fn enqueue(
        &mut self,
        lane: Lane,
        waits: Vec<Command>,
        holds: Holds,
        is_marker: bool,
    ) -> Command {
        let on_lane = self
            .issued
            .iter()
            .rev()
            .filter(|command| command.lane() == Some(lane));
        let predecessors = if !self.links_queues {
            0
        } else if lane.in_order {
            1
        } else if is_marker {
            usize::MAX
        } else {
            0
        };
        let earlier = on_lane.take(predecessors).cloned().collect();
        let command = Command(Rc::new(Details {
            lane: Some(lane),
            holds,
            waits,
            earlier,
            has_ended: Cell::new(false),
        }));
        self.issued.push(command.clone());
        command
    }

    pub fn marker(&mut self, lane: Lane) -> Command {
        let holds = self.schedule.holds_of_lane(lane);
        self.enqueue(lane, Vec::new(), holds, true)
    }

    pub fn barrier(&mut self, lane: Lane) -> Command {
        let barrier = self.marker(lane);
        self.schedule
            .record(lane, Fence::Barrier, std::iter::empty(), &barrier);
        barrier
    }

    pub fn start_tracking(&mut self) {
        if !self.schedule.is_tracking() {
            let only = self.schedule.active().first().map(|only| only.queue);
            let baseline = only.map(|lane| self.marker(lane));
            self.schedule.start_tracking(baseline);
        }
    }

    pub fn gate(&mut self) -> Command {
        self.start_tracking();
        let gate = Command(Rc::new(Details {
            lane: None,
            holds: Holds::gate(unique_id()),
            waits: Vec::new(),
            earlier: Vec::new(),
            has_ended: Cell::new(false),
        }));
        self.schedule.add_gate(gate.clone());
        gate
    }

    pub fn issue(&mut self, lane: Lane, uses: &[Use<'_, Command>]) -> Command {
        self.issue_after(lane, uses, &[])
    }

    pub fn issue_after(
        &mut self,
        lane: Lane,
        uses: &[Use<'_, Command>],
        after: &[Command],
    ) -> Command {
        if self.schedule.must_track(lane) {
            self.start_tracking();
        }
        if self.schedule.enter(lane, || lane) {
            self.retire_idle(lane);
        }
        let mut waits = Vec::new();
        let holds = self.schedule.find_waits(
            lane,
            Fence::None,
            uses.iter().cloned(),
            after.iter(),
            &mut waits,
        );
        let command = self.enqueue(lane, waits, holds, false);
        self.schedule
            .record(lane, Fence::None, uses.iter().cloned(), &command);
        command
    }

    fn retire_idle(&mut self, lane: Lane) {
        let without_tail = self
            .schedule
            .others(lane)
            .filter(|other| other.tail.is_none());
        let others: Vec<Lane> = without_tail.map(|other| other.queue).collect();
        for other in others {
            let marker = self.marker(other);
            self.schedule.find(other).unwrap().tail = Some(marker);
        }
        self.crowded_by = self.schedule.retire_idle(lane, false);
    }

    /// Ends all the commands of `lane`, and tells the schedule.
    pub fn finish(&mut self, lane: Lane) {
        let last_untracked = self.schedule.last_untracked_on(lane);
        for command in self
            .issued
            .iter()
            .filter(|command| command.lane() == Some(lane))
        {
            command.end();
        }
        self.schedule.settle(last_untracked);
    }
}

impl Drop for Simulation {
    /// Drops the newest commands first. Otherwise a long chain of waits would overflow the stack.
    fn drop(&mut self) {
        self.schedule = Schedule::new(false);
        while self.issued.pop().is_some() {}
    }
}
