//! From a command's action to its steps.

use super::copy::copy;
use super::fill::fill;
use super::staging::Staging;
use super::steps::Steps;
use crate::base::error::Result;
use crate::command::{Action, HostBytes};
use crate::driver::{Enqueue, Place};

/// Enqueues an action. One on an empty region has no steps.
pub(super) fn execute(
    steps: &mut Steps<'_>,
    action: &mut Action<'_>,
    staging: &Staging,
) -> Result<()> {
    match action {
        Action::Launch(launch) => {
            for piece in launch.pieces() {
                let queue = steps.queue;
                steps
                    .run(|to| launch.enqueue(to, piece))
                    .map_err(|error| launch.explain(error, queue))?;
            }
            Ok(())
        }
        Action::Fill { region, element } => match region.place {
            Some(place) => fill(steps, place, element),
            None => Ok(()),
        },
        Action::Copy { from, to } => copy(steps, from, to),
        Action::Transfer {
            region,
            direction,
            memory,
        } => match region.place {
            Some(place) => steps.run(|to| memory.start(to, *direction, place)),
            None => Ok(()),
        },
        Action::BlockingTransfer { region, host } => match region.place {
            Some(place) => blocking_transfer(steps, place, host, staging),
            None => Ok(()),
        },
        Action::Map {
            region,
            write,
            mapping,
        } => match region.view.block() {
            Some(block) => steps.run(|to| to.map(&block.mem, block.size, *write, mapping)),
            None => Ok(()),
        },
        Action::Unmap {
            region, mapping, ..
        } => match region.view.block().zip(mapping.take()) {
            Some((block, mapping)) => steps.run(|to| to.unmap(&block.mem, mapping)),
            None => Ok(()),
        },
        Action::CatchUp(_) => steps.run(|to| to.marker()),
        Action::Marker => {
            pass_wait_list(steps)?;
            steps.run(|to| Enqueue { waits: None, ..to }.marker())
        }
        Action::Barrier => {
            pass_wait_list(steps)?;
            steps.run(|to| Enqueue { waits: None, ..to }.barrier())
        }
    }
}

/// A marker or barrier with a wait list ignores the queue's earlier commands. So the list gets a
/// marker of its own.
fn pass_wait_list(steps: &mut Steps<'_>) -> Result<()> {
    if steps.has_waits() {
        steps.run(|to| to.marker())?;
    }
    Ok(())
}

#[inline]
pub(super) fn blocking_transfer(
    steps: &mut Steps<'_>,
    place: Place<'_>,
    host: &mut HostBytes<'_>,
    staging: &Staging,
) -> Result<()> {
    if let Some(staged) = staging.plan(steps, place, host.bytes()) {
        return staged.run(steps, host);
    }
    match host {
        HostBytes::Source(data) => steps.run(|to| to.write(place, data)),
        HostBytes::Destination(out) => steps.run(|to| to.read(place, out)),
    }
}
