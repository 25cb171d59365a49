//! The claims of blocking commands, and the line of commands that wait for them.
//!
//! A blocking command runs outside the context's lock, so it has no event for others to wait for.
//! It claims its memory instead, and a thread whose command conflicts with a claim sleeps. A
//! command behind a gate must never take a claim: the sleeping thread might be the one to open the
//! gate.

use std::ops::Range;

use super::history::Use;
use super::terms::{Lane, WHOLE};
use crate::base::sizes::overlap;

/// Something that a command needs. Two spans conflict if they overlap and either one writes.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    /// The id of a block or of a queue.
    object: u64,
    bytes: Range<usize>,
    write: bool,
}

impl Span {
    pub(crate) fn of<T>(used: &Use<'_, T>, whole_block: bool) -> Self {
        let bytes = if whole_block {
            WHOLE
        } else {
            used.bytes.clone()
        };
        Self {
            object: used.history.id,
            bytes,
            write: used.write,
        }
    }

    /// What a blocking command needs of its queue: that nothing behind a gate gets in ahead of it.
    pub(crate) fn blocking_on(lane: Lane) -> Self {
        Self {
            object: lane.id,
            bytes: WHOLE,
            write: false,
        }
    }

    /// What a command behind a gate needs of its queue. It conflicts with `blocking_on`.
    pub(crate) fn holding(lane: Lane) -> Self {
        Self {
            write: true,
            ..Self::blocking_on(lane)
        }
    }

    fn conflicts_with(&self, other: &Self) -> bool {
        self.object == other.object
            && (self.write || other.write)
            && overlap(&self.bytes, &other.bytes)
    }
}

#[derive(Debug)]
struct Claim {
    /// Identifies the command. One that arrived later has a higher turn.
    turn: u64,
    /// If not, the command waits in line. Later ones stay behind it, so readers can't starve it.
    is_running: bool,
    span: Span,
}

/// A thread has one command here at a time, so the list is short.
#[derive(Debug, Default)]
pub(crate) struct Claims(Vec<Claim>);

impl Claims {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the command with this turn must wait before it uses `span`.
    pub(crate) fn delays(&self, turn: u64, span: &Span) -> bool {
        self.0.iter().any(|claim| {
            let goes_first = claim.is_running || claim.turn < turn;
            goes_first && claim.span.conflicts_with(span)
        })
    }

    /// Whether a command that waits in line must go on waiting.
    pub(crate) fn still_delays(&self, turn: u64) -> bool {
        let mut own = self.0.iter().filter(|claim| claim.turn == turn);
        own.any(|claim| self.delays(turn, &claim.span))
    }

    /// Puts a command in line, or changes what it waits for.
    pub(crate) fn line_up(&mut self, turn: u64, spans: impl Iterator<Item = Span>) {
        self.set(turn, false, spans);
    }

    /// Gives a blocking command its claim.
    pub(crate) fn start(&mut self, turn: u64, spans: impl Iterator<Item = Span>) {
        self.set(turn, true, spans);
    }

    /// Ends a command's claim, or takes it out of the line.
    #[inline]
    pub(crate) fn remove(&mut self, turn: u64) {
        self.0.retain(|claim| claim.turn != turn);
    }

    fn set(&mut self, turn: u64, is_running: bool, spans: impl Iterator<Item = Span>) {
        self.remove(turn);
        spans.for_each(|span| {
            self.0.push(Claim {
                turn,
                is_running,
                span,
            })
        });
    }
}
