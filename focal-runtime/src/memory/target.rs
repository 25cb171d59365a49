//! Transfers and copies, for any shape of buffer or image.

use std::ops::Range;

use super::{View, host_vec, staging};
use crate::driver::{Direction, Lendable, Loan, Place};
use crate::error::refuse;
use crate::order::{Command, Steps, Use, overlap};
use crate::profile::{Label, Operation};
use crate::{Event, Queue, Result};

/// The device's end of a transfer.
pub(crate) struct Target<'a> {
    pub(crate) view: &'a View,
    /// None if there is nothing to transfer.
    pub(crate) place: Option<Place<'a>>,
    /// The bytes of the block that `place` lies within.
    pub(crate) span: Range<usize>,
}

impl<'a> Target<'a> {
    fn bytes(&self) -> usize {
        self.place.as_ref().map_or(0, Place::bytes)
    }

    fn used(&self, write: bool) -> Option<Use<'a>> {
        self.place.and(self.view.used(write, None)).map(|used| Use {
            bytes: self.span.clone(),
            ..used
        })
    }

    pub(crate) fn label(&self, operation: Operation) -> Label<'a> {
        Label::Memory {
            allocation: &self.view.allocation,
            operation,
            bytes: self.bytes(),
        }
    }

    pub(crate) fn command(
        &self,
        q: &Queue,
        operation: Operation,
    ) -> Result<Command<'a, Option<Use<'a>>>> {
        q.ctx.owns(self.view.ctx(), "the queue")?;
        Ok(Command::labelled(
            self.used(operation != Operation::Read),
            self.label(operation),
        ))
    }

    /// Blocks until `out`, which is as long as the target, holds its bytes.
    pub(crate) fn download(&self, q: &Queue, out: &mut [u8]) -> Result<()> {
        let command = self.command(q, Operation::Read)?;
        let Some(place) = self.place else {
            return Ok(());
        };
        let direct = q.block_on(&command, |steps| match staging::plan(q, place, out) {
            Some(staged) => staged.download(steps, out),
            None => steps.run(|to| to.read(place, out)),
        })?;
        if !direct {
            out.copy_from_slice(&self.through_copy(q, Direction::ToHost, host_vec(out.len())?)?);
        }
        Ok(())
    }

    /// Blocks until the driver is done with `data`, which is as long as the target.
    pub(crate) fn upload(&self, q: &Queue, data: &[u8]) -> Result<()> {
        let command = self.command(q, Operation::Write)?;
        let Some(place) = self.place else {
            return Ok(());
        };
        let direct = q.block_on(&command, |steps| match staging::plan(q, place, data) {
            Some(staged) => staged.upload(steps, data),
            None => steps.run(|to| to.write(place, data)),
        })?;
        if !direct {
            self.through_copy(q, Direction::ToDevice, data.to_vec())?;
        }
        Ok(())
    }

    /// A blocking transfer while a user event is open: an ordinary command on memory of its own.
    fn through_copy(&self, q: &Queue, direction: Direction, memory: Vec<u8>) -> Result<Vec<u8>> {
        let mut loan = Loan::new(memory);
        self.start(q, direction, &mut loan)?.wait()?;
        super::transfer::reclaim(&mut loan)
    }

    /// Starts a transfer to or from lent memory, which is as long as the target.
    pub(super) fn start(
        &self,
        q: &Queue,
        direction: Direction,
        loan: &mut Loan<impl Lendable>,
    ) -> Result<Event> {
        let operation = if direction == Direction::ToHost {
            Operation::Read
        } else {
            Operation::Write
        };
        let event = q.submit(self.command(q, operation)?, |steps| {
            self.place.map_or(Ok(()), |place| {
                steps.run(|to| loan.start(to, direction, place))
            })
        })?;
        // The caller means to do something else meanwhile.
        q.flush().map(|()| event)
    }

    /// Copies `source`, which has the same size.
    pub(crate) fn copy_from(&self, q: &Queue, source: &Target<'_>) -> Result<Event> {
        q.ctx.owns(self.view.ctx(), "the queue")?;
        q.ctx.owns(source.view.ctx(), "the source")?;
        let (read, written) = (source.used(false), self.used(true));
        // Within one block, drivers also refuse rectangles that merely have different pitches, or interleave.
        let is_rect = matches!(self.place, Some(Place::Rect { .. }));
        let aliased = read.as_ref().zip(written.as_ref()).is_some_and(|(a, b)| {
            a.history.id == b.history.id && (is_rect || overlap(&a.bytes, &b.bytes))
        });
        let uses = read.into_iter().chain(written);
        let copy = |steps: &mut Steps<'_>| match (source.place, self.place) {
            (Some(from), Some(to)) if aliased => copy_through_scratch(q, steps, from, to),
            (Some(from), Some(to)) => steps.run(|queue| queue.copy(from, to)),
            _ => Ok(()),
        };
        q.ctx.0.pool.retrying(|| {
            q.submit(
                Command::labelled(uses.clone(), self.label(Operation::Copy)),
                copy,
            )
        })
    }

    /// Refuses host memory or a source of another length.
    pub(crate) fn check_len(own: usize, what: &str, len: usize) -> Result<()> {
        if own != len {
            refuse!(
                OutOfBounds,
                "{what} has {len} elements, but {own} are needed; make them equal, or take a slice"
            );
        }
        Ok(())
    }
}

/// OpenCL refuses a copy whose ends overlap. Ours behaves as `memmove` does.
fn copy_through_scratch(
    q: &Queue,
    steps: &mut Steps<'_>,
    from: Place<'_>,
    to: Place<'_>,
) -> Result<()> {
    let len = from.bytes();
    let mem = &q.ctx.0.raw.buffer(len)?;
    let scratch = match from {
        Place::Rect { area, .. } => {
            let (row_pitch, slice_pitch) = (area.size[0], area.size[0] * area.size[1]);
            Place::Rect {
                mem,
                area: crate::driver::Area {
                    origin: [0; 3],
                    row_pitch,
                    slice_pitch,
                    ..area
                },
            }
        }
        _ => Place::Bytes { mem, start: 0, len },
    };
    steps.run(|queue| queue.copy(from, scratch))?;
    steps.run(|queue| queue.copy(scratch, to))
}
