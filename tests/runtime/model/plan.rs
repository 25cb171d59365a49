//! Making a random plan for one worker.
//!
//! Uniformly random steps would never put 64 commands in a row on one queue, which is what ends
//! tracking. So a plan has phases: some mix the queues, and some stay on one queue for long.

use std::ops::Range;

use super::random::Random;
use super::step::{Action, After, Array, BLOCKS, Command, HoldKind, QueueKind, Span, Step};

/// What a test's plans may contain.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub threads: usize,
    /// The queues that exist from the start, beside the default one. All workers share them.
    pub first_queues: &'static [QueueKind],
    /// The queues that each worker makes in the middle of its plan.
    pub later_queues: &'static [QueueKind],
    pub holds: &'static [HoldKind],
    /// How often a step maps the shared table. The other steps' weights add up to about 100.
    pub table_maps: usize,
    pub phases: usize,
    pub seeds: Range<u64>,
}

pub fn plan(scenario: &Scenario, random: &mut Random) -> Vec<Step> {
    let mut planner = Planner {
        scenario,
        random,
        queues: 1 + scenario.first_queues.len(),
        steps: Vec::new(),
    };
    let mut later_queues = scenario.later_queues.iter();
    planner.stay_on(0);
    for _ in 0..scenario.phases {
        if let Some(&kind) = later_queues.next() {
            planner.push(0, After::Nothing, Action::NewQueue(kind));
            planner.queues += 1;
        }
        planner.mix_queues();
        if planner.random.one_in(2) {
            planner.long_run();
        }
    }
    planner.steps
}

struct Planner<'a> {
    scenario: &'a Scenario,
    random: &'a mut Random,
    /// How many queues the worker has at this point of the plan.
    queues: usize,
    steps: Vec<Step>,
}

impl Planner<'_> {
    /// Any steps, on any queues.
    fn mix_queues(&mut self) {
        for _ in 0..self.random.within(10..50) {
            let queue = self.any_queue();
            self.any_step(queue, self.scenario.holds);
        }
    }

    /// Well over 64 commands on one queue.
    fn long_run(&mut self) {
        self.push(0, After::Nothing, Action::Settle);
        let queue = self.any_queue();
        let mut arrays = Array::WRITABLE.to_vec();
        let own_array = self.random.take(&mut arrays).unwrap();

        // Sometimes another queue stays busy, so tracking must go on. The run keeps away from that
        // queue's memory, or it would be held back too, and a later missing wait would not show.
        if self.random.one_in(3) {
            let busy_queue = self.any_queue();
            self.held_commands(busy_queue, &arrays, self.scenario.holds);
        }
        for _ in 0..self.random.within(70..200) {
            let command = self.write_within(&[own_array]);
            self.push(queue, After::Nothing, Action::Issue(command));
        }
        self.stay_on(queue);
    }

    /// Any steps on one queue, with no hold that starts tracking. It ends with commands in flight,
    /// which the next phase must wait for.
    fn stay_on(&mut self, queue: usize) {
        let mut holds = self.scenario.holds.to_vec();
        holds.retain(|kind| !kind.is_known_to_runtime());
        for _ in 0..self.random.within(0..30) {
            self.any_step(queue, &holds);
        }
        // After a wait, only the held commands are in flight, and some arrays have only readers.
        if self.random.one_in(2) {
            self.push(queue, After::Nothing, Action::Finish);
        }
        self.held_commands(queue, &Array::WRITABLE, &holds);
    }

    fn held_commands(&mut self, queue: usize, arrays: &[Array], holds: &[HoldKind]) {
        let mut after = self.new_hold(holds);
        // The runtime asks for events for a few commands after one was kept. 12 outlasts that.
        for _ in 0..self.random.weighted(&[(2, 1), (2, 2), (1, 4), (2, 12)]) {
            let command = self.write_within(arrays);
            self.push(queue, after, Action::Issue(command));
            after = After::Nothing;
        }
    }

    fn any_step(&mut self, queue: usize, holds: &[HoldKind]) {
        let action = self.any_action();
        let mut after = After::Nothing;
        if action.takes_wait_list() {
            let hold = self.new_hold(holds);
            let choices = [(6, After::Nothing), (1, After::KeptEvents), (1, hold)];
            after = self.random.weighted(&choices);
        }
        self.push(queue, after, action);
    }

    fn any_action(&mut self) -> Action {
        let command = self.any_command();
        let own = self.span(&Array::WRITABLE);
        let source = self.source_for(own, &Array::WRITABLE);
        let table_maps = self.scenario.table_maps;
        self.random.weighted(&[
            (45, Action::Issue(command)),
            (15, Action::IssueAndKeep(command)),
            (3, Action::Read(source)),
            (2, Action::Write(own)),
            (1, Action::ReadCounter),
            (3, Action::Map(own)),
            (table_maps, Action::Map(Span::whole(Array::Table))),
            (2, Action::MapMut(own)),
            (9 + 2 * table_maps, Action::Unmap),
            (4, Action::Remake),
            (4, Action::Release),
            (2, Action::WaitForEvent),
            (5, Action::AskAboutEvent),
            (1, Action::WaitForDownload),
            (1, Action::Finish),
        ])
    }

    fn any_command(&mut self) -> Command {
        let write = self.write_within(&Array::WRITABLE);
        let span = self.span(&Array::WRITABLE);
        self.random.weighted(&[
            (14, write),
            (1, Command::Upload(span)),
            (3, Command::Download(span)),
            (2, Command::Count),
            (1, Command::Marker),
        ])
    }

    /// A command that writes one of `arrays`, and reads only them or the table.
    fn write_within(&mut self, arrays: &[Array]) -> Command {
        let to = self.span(arrays);
        let from = self.source_for(to, arrays);
        // The work-items of one launch would race if its two slices overlapped.
        let launch = if from.overlaps(to) {
            Command::Add(to)
        } else {
            Command::Mix { from, to }
        };
        // Fills and copies are rare, because they wipe out the traces of a wrong order.
        self.random.weighted(&[
            (8, launch),
            (1, Command::Fill(to)),
            (1, Command::Copy { from, to }),
        ])
    }

    fn span(&mut self, arrays: &[Array]) -> Span {
        let len = self.random.weighted(&[(4, 1), (3, 2), (1, 3), (2, BLOCKS)]);
        let array = self.random.choose(arrays).unwrap();
        self.place(array, len)
    }

    /// A span as long as `to`, in one of `arrays` or in the table.
    fn source_for(&mut self, to: Span, arrays: &[Array]) -> Span {
        let array = if self.random.one_in(3) {
            Array::Table
        } else {
            self.random.choose(arrays).unwrap()
        };
        self.place(array, to.end - to.start)
    }

    fn place(&mut self, array: Array, len: usize) -> Span {
        let start = self.random.within(0..BLOCKS - len + 1);
        Span {
            array,
            start,
            end: start + len,
        }
    }

    fn new_hold(&mut self, holds: &[HoldKind]) -> After {
        match self.random.choose(holds) {
            Some(kind) => After::NewHold(kind),
            None => After::Nothing,
        }
    }

    fn any_queue(&mut self) -> usize {
        self.random.within(0..self.queues)
    }

    fn push(&mut self, queue: usize, after: After, action: Action) {
        self.steps.push(Step {
            queue,
            after,
            action,
        });
    }
}
