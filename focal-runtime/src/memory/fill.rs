//! Filling with an element of any size, at any start.

use super::View;
use crate::driver::{Mem, Place};
use crate::order::{Command, Steps};
use crate::profile::Operation;
use crate::{DeviceKind, Event, Queue, Result};

/// The largest pattern that OpenCL's fill takes. It must be a power of two that divides the start and the length.
const MAX_PATTERN: usize = 128;

impl View {
    /// Repeats `element` all over the view. Our own guard bands are not `profiled`.
    pub(crate) fn fill(&self, q: &Queue, element: &[u8], profiled: bool) -> Result<Event> {
        let target = self.target();
        let command = target.command(q, Operation::Fill)?;
        q.submit(
            Command {
                label: command.label.filter(|_| profiled),
                ..command
            },
            |steps| match target.place {
                Some(Place::Bytes { mem, start, len }) => fill(q, steps, mem, start, len, element),
                _ => Ok(()),
            },
        )
    }
}

pub(crate) fn fill(
    q: &Queue,
    steps: &mut Steps<'_>,
    mem: &Mem,
    start: usize,
    len: usize,
    element: &[u8],
) -> Result<()> {
    let largest = 1 << (start | len | MAX_PATTERN).trailing_zeros();
    let repeats = |period: usize| {
        element.len().is_multiple_of(period)
            && element[period..] == element[..element.len() - period]
    };
    let Some(period) = (0..8)
        .map(|power| 1 << power)
        .find(|&period| period <= largest && repeats(period))
    else {
        return fill_by_copies(q, steps, mem, start, len, element);
    };
    // A GPU has a fast path for words, and a CPU driver loops over the pattern.
    let fastest = if q.device().kind() == DeviceKind::Cpu {
        MAX_PATTERN
    } else {
        4
    };
    let pattern: [u8; MAX_PATTERN] = std::array::from_fn(|i| element[i & (period - 1)]);
    steps.run(|to| to.fill(mem, start, len, &pattern[..fastest.clamp(period, largest)]))
}

/// Copies in a few elements, then doubles what is there until the range is full.
fn fill_by_copies(
    q: &Queue,
    steps: &mut Steps<'_>,
    mem: &Mem,
    start: usize,
    len: usize,
    element: &[u8],
) -> Result<()> {
    let first = element.repeat(len.min(64 << 10).div_ceil(element.len()));
    let seed = q.ctx.0.raw.buffer_holding(&first)?;
    let mut done = first.len();
    steps.run(|to| {
        to.copy(
            Place::Bytes {
                mem: &seed,
                start: 0,
                len: done,
            },
            Place::Bytes {
                mem,
                start,
                len: done,
            },
        )
    })?;
    while done < len {
        let more = done.min(len - done);
        steps.run(|to| {
            to.copy(
                Place::Bytes {
                    mem,
                    start,
                    len: more,
                },
                Place::Bytes {
                    mem,
                    start: start + done,
                    len: more,
                },
            )
        })?;
        done += more;
    }
    Ok(())
}
