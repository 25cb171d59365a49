//! The steps of a plan, as plain data.

use std::fmt;

/// The length of each array, in blocks. A kernel's slice may start at any block.
pub const BLOCKS: usize = 4;

/// The memory that a worker uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Array {
    /// This worker's part of a buffer that all workers share.
    Left,
    /// This worker's part of a second such buffer.
    Right,
    /// A buffer of this worker's own, which it often drops and makes again.
    Temporary,
    /// A buffer that all workers read and none writes.
    Table,
}

impl Array {
    pub const WRITABLE: [Self; 3] = [Self::Left, Self::Right, Self::Temporary];
}

/// Some blocks of an array.
#[derive(Clone, Copy)]
pub struct Span {
    pub array: Array,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn whole(array: Array) -> Self {
        Self {
            array,
            start: 0,
            end: BLOCKS,
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.array == other.array && self.start < other.end && other.start < self.end
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}[{}..{}]", self.array, self.start, self.end)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueueKind {
    InOrder,
    OutOfOrder,
}

/// The ways to hold a command back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HoldKind {
    /// The command waits for a `UserEvent`.
    UserEvent,
    /// The command waits for a user event of opencl3's, which `Event::from_raw` has adopted.
    AdoptedEvent,
    /// Other code puts a barrier on the queue, and the barrier waits for a user event. The queue's
    /// handle comes from `Queue::raw`, so the runtime asks for an event with each later command.
    SharedQueueBarrier,
    /// The same barrier, but the runtime isn't told that other code has the queue. It sees only a
    /// slow device, and keeps to its path that asks for no events.
    HiddenBarrier,
}

impl HoldKind {
    pub fn is_known_to_runtime(self) -> bool {
        matches!(self, Self::UserEvent | Self::AdoptedEvent)
    }
}

/// What a step waits for, apart from the commands that it conflicts with.
#[derive(Clone, Copy, Debug)]
pub enum After {
    Nothing,
    /// Up to two of the events that the worker has kept.
    KeptEvents,
    NewHold(HoldKind),
}

/// A command that runs in the background and has an event.
#[derive(Clone, Copy, Debug)]
pub enum Command {
    /// Launches a kernel whose result shows the order of all earlier writes.
    Mix {
        from: Span,
        to: Span,
    },
    Add(Span),
    /// Fills all but the first element, so the fill starts within a block.
    Fill(Span),
    /// The two ends may overlap.
    Copy {
        from: Span,
        to: Span,
    },
    Upload(Span),
    Download(Span),
    /// Adds 1 to the counter that all workers share.
    Count,
    Marker,
}

#[derive(Clone, Copy, Debug)]
pub enum Action {
    /// Issues a command and drops its event.
    Issue(Command),
    IssueAndKeep(Command),
    Read(Span),
    Write(Span),
    ReadCounter,
    /// The map stays open until a later `Unmap`.
    Map(Span),
    MapMut(Span),
    Unmap,
    /// Drops the temporary array and makes a new one, which may get the same memory from the pool.
    Remake,
    /// Releases any one hold.
    Release,
    WaitForEvent,
    AskAboutEvent,
    WaitForDownload,
    Finish,
    /// Closes all maps, releases all holds and waits for all queues.
    Settle,
    NewQueue(QueueKind),
}

impl Action {
    /// Whether the call may wait for the device. Any other call must return while holds are open.
    pub fn may_block(self) -> bool {
        !matches!(
            self,
            Self::Issue(_)
                | Self::IssueAndKeep(_)
                | Self::Release
                | Self::AskAboutEvent
                | Self::NewQueue(_)
        )
    }

    /// Whether the action puts a command on its queue, and so can have a wait list.
    pub fn takes_wait_list(self) -> bool {
        matches!(
            self,
            Self::Issue(_)
                | Self::IssueAndKeep(_)
                | Self::Read(_)
                | Self::Write(_)
                | Self::ReadCounter
                | Self::Map(_)
                | Self::MapMut(_)
        )
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// An index into the worker's queues. The default queue is 0.
    pub queue: usize,
    pub after: After,
    pub action: Action,
}
