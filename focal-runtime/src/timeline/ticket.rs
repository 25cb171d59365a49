//! Tickets: what the runtime knows of one command, user event or adopted event.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::last_resort::LastResort;
use super::queue::DeviceQueue;
use crate::base::error::{Result, refuse};
use crate::base::sync::unique_id;
use crate::driver;
use crate::order::{Holds, Horizon, Issued, Lane};

/// How a user event has ended. Everything that waits for the event shares this.
#[derive(Debug, Default)]
pub(crate) struct Outcome {
    pub(crate) completed: AtomicBool,
    pub(crate) abandoned: AtomicBool,
}

/// Refuses to go on if any of these user events was dropped uncompleted.
pub(crate) fn check_user_events(outcomes: &[Arc<Outcome>]) -> Result<()> {
    if outcomes
        .iter()
        .any(|outcome| outcome.abandoned.load(Ordering::Acquire))
    {
        refuse!(
            Abandoned,
            "it waited for a `UserEvent` that was dropped without `complete()`"
        );
    }
    Ok(())
}

/// What a ticket stands for.
#[derive(Debug)]
pub(crate) enum Origin {
    /// One of our commands.
    Queue(Arc<DeviceQueue>),
    /// One of our user events.
    User,
    /// A command that other code enqueued.
    ForeignCommand,
    /// A user event that other code made.
    ForeignUser,
}

impl Origin {
    pub(crate) fn is_user_event(&self) -> bool {
        matches!(self, Self::User | Self::ForeignUser)
    }
}

/// The driver's events of a command.
#[derive(Debug, Default)]
pub(crate) struct Events {
    /// The event of the first step, if there were several.
    pub(crate) first: Option<driver::Event>,
    pub(crate) last: Option<driver::Event>,
}

#[derive(Debug)]
pub(crate) struct Ticket {
    /// Only the latest command of one-queue mode may lack this. It gets a marker when it needs one.
    pub(crate) event: OnceLock<driver::Event>,
    first_step: Option<driver::Event>,
    pub(crate) origin: Origin,
    /// The id of its context.
    pub(crate) context: u64,
    holds: Holds,
    /// The user events that it waits for through wait lists, and that were open at the time.
    pub(crate) user_events: Vec<Arc<Outcome>>,
    /// The guarded launches that it follows, and that were still watched when it was issued.
    pub(crate) horizon: Horizon,
    /// Only a guarded launch has one.
    pub(crate) last_resort: Option<LastResort>,
    /// Whether the user has asked anything of it.
    pub(crate) is_used: AtomicBool,
    /// Whether the runtime has given up waiting for it.
    pub(crate) is_stalled: AtomicBool,
    has_ended: AtomicBool,
}

impl Ticket {
    pub(crate) fn command(
        queue: Arc<DeviceQueue>,
        events: Events,
        holds: Holds,
        user_events: Vec<Arc<Outcome>>,
    ) -> Self {
        Self {
            event: events.last.map_or_else(OnceLock::new, OnceLock::from),
            first_step: events.first,
            context: queue.context,
            origin: Origin::Queue(queue),
            holds,
            user_events,
            horizon: Horizon::default(),
            last_resort: None,
            is_used: AtomicBool::new(false),
            is_stalled: AtomicBool::new(false),
            has_ended: AtomicBool::new(false),
        }
    }

    /// A user event or an adopted event.
    pub(crate) fn gate(context: u64, origin: Origin, event: driver::Event) -> Self {
        Self {
            event: OnceLock::from(event),
            first_step: None,
            origin,
            context,
            holds: Holds::gate(unique_id()),
            user_events: Vec::new(),
            horizon: Horizon::default(),
            last_resort: None,
            is_used: AtomicBool::new(false),
            is_stalled: AtomicBool::new(false),
            has_ended: AtomicBool::new(false),
        }
    }

    #[inline]
    pub(crate) fn queue(&self) -> Option<&Arc<DeviceQueue>> {
        match &self.origin {
            Origin::Queue(queue) => Some(queue),
            _ => None,
        }
    }

    /// Flushes its queue. Only then is a command sure to run, and may another queue wait for it.
    pub(crate) fn flush(&self) -> driver::Result<()> {
        self.queue().map_or(Ok(()), |queue| queue.raw.flush())
    }

    /// Waits for its event, if it has one.
    pub(crate) fn wait(&self) -> driver::Result<()> {
        self.event.get().map_or(Ok(()), driver::Event::wait)
    }

    /// Waits for its event for at most `timeout`, and returns whether it has ended.
    ///
    /// OpenCL has no such wait, so this asks at growing intervals.
    pub(crate) fn wait_timeout(&self, timeout: Duration) -> driver::Result<bool> {
        const LONGEST_PAUSE: Duration = Duration::from_millis(1);
        let Some(event) = self.event.get() else {
            return Ok(true);
        };
        let start = Instant::now();
        self.flush()?;
        let mut pause = Duration::from_micros(10);
        while !event.is_complete()? {
            let left = timeout.saturating_sub(start.elapsed());
            if left.is_zero() {
                return Ok(false);
            }
            std::thread::sleep(pause.min(left));
            pause = LONGEST_PAUSE.min(2 * pause);
        }
        Ok(true)
    }

    pub(crate) fn is_running(&self) -> bool {
        let mut steps = self.first_step.iter().chain(self.event.get());
        steps.any(driver::Event::is_running)
    }

    /// When the command ran, in nanoseconds on its device's clock.
    pub(crate) fn times(&self) -> driver::Result<Range<u64>> {
        let Some((last_step, queue)) = self.event.get().zip(self.queue()) else {
            return Ok(0..0);
        };
        let start = self.first_step.as_ref().unwrap_or(last_step).started()?;
        let end = last_step.ended()?;
        Ok(queue.nanoseconds(start)..queue.nanoseconds(end.max(start)))
    }
}

impl Issued for Arc<Ticket> {
    #[inline]
    fn lane(&self) -> Option<Lane> {
        self.queue().map(|queue| queue.lane)
    }

    fn holds(&self) -> Holds {
        self.holds
    }

    /// A failed command has ended too. The driver must never be asked to wait for one.
    fn has_ended(&self) -> bool {
        if self.has_ended.load(Ordering::Acquire) {
            return true;
        }
        let has_ended = self.event.get().is_some_and(driver::Event::has_ended);
        if has_ended {
            self.has_ended.store(true, Ordering::Release);
        }
        has_ended
    }
}

/// The latest tickets. Those that nobody holds are used again, so a command allocates nothing.
#[derive(Debug, Default)]
pub(crate) struct Tickets {
    latest: Option<Arc<Ticket>>,
    earlier: [Option<Arc<Ticket>>; 7],
    /// The slot of `earlier` to give up if all are held.
    oldest: usize,
}

impl Tickets {
    #[inline]
    pub(crate) fn latest(&self) -> Option<&Arc<Ticket>> {
        self.latest.as_ref()
    }

    /// Makes `ticket` the latest.
    pub(crate) fn issue(&mut self, ticket: Ticket) -> Arc<Ticket> {
        if !is_free(&self.latest) {
            let slot = self.earlier.iter().position(is_free).unwrap_or_else(|| {
                self.oldest = (self.oldest + 1) % self.earlier.len();
                self.oldest
            });
            std::mem::swap(&mut self.latest, &mut self.earlier[slot]);
        }
        if let Some(latest) = &mut self.latest
            && let Some(unused) = Arc::get_mut(latest)
        {
            *unused = ticket;
            return latest.clone();
        }
        self.latest.insert(Arc::new(ticket)).clone()
    }
}

fn is_free(slot: &Option<Arc<Ticket>>) -> bool {
    slot.as_ref()
        .is_none_or(|ticket| Arc::strong_count(ticket) == 1)
}
