//! `FOCAL_CHECK`: waiting for each launch, and finding its writes just outside its buffers.
//!
//! The bytes on both sides of each buffer are read before and after the launch. For a whole buffer they are its
//! guard bands, and for a slice its neighbours.

use std::ops::Range;

use super::arg::{Args, Kind};
use crate::driver::{Enqueue, Place};
use crate::error::refuse;
use crate::memory::{Block, GUARD_BYTES, View};
use crate::order::{Command, Steps, Use, Uses};
use crate::spec::ParamSpec;
use crate::{Event, Queue, Result};

/// The bytes on one side of a buffer.
struct Band<'a> {
    param: &'a ParamSpec,
    view: &'a View,
    len: usize,
    block: &'a Block,
    bytes: Range<usize>,
}

impl Band<'_> {
    fn place(&self) -> Place<'_> {
        Place::Bytes {
            mem: &self.block.mem,
            start: self.bytes.start,
            len: self.bytes.len(),
        }
    }

    fn read(&self, q: &Queue) -> Result<Vec<u8>> {
        let mut contents = vec![0; self.bytes.len()];
        Enqueue::plain(&q.core.raw).read(self.place(), &mut contents)?;
        Ok(contents)
    }

    /// The index that byte `at` of the block has in the buffer.
    fn index(&self, at: usize) -> i128 {
        let element = (self.view.bytes.len() / self.len) as i128;
        (at as i128 - self.view.bytes.start as i128).div_euclid(element)
    }

    fn distance(&self, at: usize) -> usize {
        at.abs_diff(self.view.bytes.start)
            .min(at.abs_diff(self.view.bytes.end))
    }
}

/// Runs the launch and examines it. Returns None, having done nothing, while an open user event forbids waiting.
pub(super) fn launch<'a>(
    q: &Queue,
    command: &Command<'a, impl Uses<'a>>,
    params: &[ParamSpec],
    args: Args<'_>,
    enqueue: &dyn Fn(&mut Steps<'_>) -> Result<()>,
) -> Result<Option<Event>> {
    let written: Vec<Use<'_>> = command
        .uses
        .clone()
        .into_iter()
        .filter(|used| used.write)
        .collect();
    q.block_alone(command, |steps| {
        steps.catch_up()?;
        let bands = bands(q, params, args);
        let before = bands.iter().map(|band| band.read(q)).collect::<Result<Vec<_>>>()?;
        enqueue(steps)?;
        steps.wait()?;

        // Each damaged byte is put back, and the blame goes to the written buffer that is nearest to one.
        let mut hits: Vec<(&Band<'_>, usize)> = Vec::new();
        let after = bands.iter().map(|band| band.read(q)).collect::<Result<Vec<_>>>()?;
        for ((band, before), mut after) in
            bands.iter().zip(before).zip(after).filter(|((_, before), after)| before != after)
        {
            let is_argument = |at: usize| {
                written
                    .iter()
                    .any(|used| used.history.id == band.block.history.id && used.bytes.contains(&at))
            };
            let found = hits.len();
            for ((at, now), was) in band.bytes.clone().zip(&mut after).zip(before) {
                if *now != was && !is_argument(at) {
                    *now = was;
                    hits.push((band, at));
                }
            }
            if hits.len() > found {
                Enqueue::plain(&q.core.raw).write(band.place(), &after)?;
                q.core.raw.finish()?;
            }
        }
        match hits.into_iter().min_by_key(|&(band, at)| (!band.param.written, band.distance(at))) {
            Some((band, at)) => refuse!(
                OutOfBounds,
                "it wrote outside `{}`, at index {} of a buffer of {} elements (found by FOCAL_CHECK)",
                band.param.name,
                band.index(at),
                band.len
            ),
            None => Ok(()),
        }
    })
}

fn bands<'a>(q: &Queue, params: &'a [ParamSpec], args: Args<'a>) -> Vec<Band<'a>> {
    let mut bands = Vec::new();
    for (param, arg) in params.iter().zip(args.iter()) {
        let Kind::Buffer { view, len } = arg else {
            continue;
        };
        let Some(block) = view.block() else { continue };
        let Range { start, end } = view.bytes;
        for bytes in [
            start.saturating_sub(GUARD_BYTES)..start,
            end..block.size.min(end + GUARD_BYTES),
        ] {
            // The host may be changing a mapped neighbour at this moment.
            let used = Use {
                history: &block.history,
                bytes: bytes.clone(),
                write: true,
                parameter: None,
            };
            if !bytes.is_empty() && !q.ctx.0.order.is_mapped(&used) {
                bands.push(Band {
                    param,
                    view,
                    len,
                    block,
                    bytes,
                });
            }
        }
    }
    bands
}
