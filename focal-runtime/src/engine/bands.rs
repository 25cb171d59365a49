//! `FOCAL_CHECK`: waiting for each launch, and finding its faults.
//!
//! Guards find most. For a kernel that isn't wholly guarded, we also look for writes just outside
//! its buffers. The bytes on both sides of each buffer are read before and after the launch. For a
//! whole buffer they are bands that were allocated with it. For a slice they are its neighbours.

use std::ops::Range;
use std::sync::Arc;

use focal_syntax::guards::RECORD_BYTES;

use super::blocking::Blocked;
use super::execute::execute;
use super::request::{Manner, Request, Route};
use super::shared::Engine;
use crate::base::descriptor::ParamDescriptor;
use crate::base::error::{Result, refuse};
use crate::base::range;
use crate::command::{Action, Args, Armed, Label, UntypedKernel, Uses};
use crate::driver::{Enqueue, Place};
use crate::order::Fence;
use crate::storage::{Block, View};
use crate::timeline::{DeviceQueue, Ticket, Use};

/// How far before and after a buffer a stray write is found.
pub(super) const BAND_BYTES: usize = 4096;

impl Engine {
    /// Runs a launch and examines it. If a gate may hold it, waiting could hang, so this does
    /// nothing and returns None.
    ///
    /// # Safety
    /// As for `launch`, and the queue is of this context.
    #[cold]
    #[allow(unsafe_code)]
    pub(super) unsafe fn launch_and_examine(
        &self,
        route: Route<'_>,
        kernel: &UntypedKernel,
        range: &range::Range,
        args: Args<'_>,
    ) -> Result<Option<Arc<Ticket>>> {
        let queue = route.queue;
        // SAFETY: the caller's promise.
        let prepare = || unsafe { kernel.prepare(&self.context, queue, range, args) };
        let described = &kernel.described;
        let request = Request {
            uses: Uses::Launch(described.uses(args)),
            manner: Manner::Exclusive,
            fence: Fence::Marker,
            has_lease: false,
        };
        let blocked =
            self.run_blocking(route, &request, Some(Label::Kernel(described)), |steps| {
                steps.catch_up()?;
                let bands = read_bands(queue, &described.loaded.descriptor.params, args)?;
                let mut prepared = prepare()?;
                // Another thread's launch may use the queue's record before we have read it.
                let armed =
                    prepared.arm(|| Ok(Arc::new(steps.scratch_holding(&[0; RECORD_BYTES])?)))?;
                execute(steps, &mut Action::Launch(prepared.launch()), &self.staging)?;
                drop(prepared);
                steps.wait()?;
                let written: Vec<Use<'_>> =
                    described.uses(args).filter(|used| used.write).collect();
                let damage = examine(queue, &bands, &written);
                armed
                    .map_or(Ok(()), |armed| read_fault(queue, &armed))
                    .and(damage)
            })?;
        Ok(match blocked {
            Blocked::DoneWithEvent(ticket) => Some(ticket),
            Blocked::Held => None,
            Blocked::Done => refuse!(Driver, "the driver returned no event"),
        })
    }
}

/// Reports the fault of a guarded launch that has ended.
fn read_fault(queue: &DeviceQueue, armed: &Armed) -> Result<()> {
    let mut record = [0; RECORD_BYTES];
    Enqueue::plain(&queue.raw).read(armed.place(), &mut record)?;
    match armed.fault(&record) {
        Some(fault) => refuse!(OutOfBounds, "it {fault}"),
        None => Ok(()),
    }
}

/// The bytes on one side of a buffer.
struct Band<'a> {
    param: &'a ParamDescriptor,
    view: &'a View,
    block: &'a Block,
    bytes: Range<usize>,
    before_launch: Vec<u8>,
}

/// A byte of a band that the launch changed.
struct Damage<'a> {
    band: &'a Band<'a>,
    /// Counted from the start of the block.
    at: usize,
}

impl Band<'_> {
    fn place(&self) -> Place<'_> {
        Place::Bytes {
            mem: &self.block.mem,
            start: self.bytes.start,
            len: self.bytes.len(),
        }
    }

    fn read(&self, queue: &DeviceQueue) -> Result<Vec<u8>> {
        let mut contents = vec![0; self.bytes.len()];
        Enqueue::plain(&queue.raw).read(self.place(), &mut contents)?;
        Ok(contents)
    }
}

impl Damage<'_> {
    /// The index that the byte would have in the buffer.
    fn index(&self) -> i128 {
        let view = self.band.view;
        (self.at as i128 - view.bytes.start as i128).div_euclid(view.element as i128)
    }

    /// The blame goes to the lowest rank: a written buffer, and of those the nearest.
    fn rank(&self) -> (bool, usize) {
        let Range { start, end } = self.band.view.bytes;
        let distance = self.at.abs_diff(start).min(self.at.abs_diff(end));
        (!self.band.param.written, distance)
    }
}

fn read_bands<'a>(
    queue: &DeviceQueue,
    params: &'a [ParamDescriptor],
    args: Args<'a>,
) -> Result<Vec<Band<'a>>> {
    let mut bands: Vec<Band<'a>> = Vec::new();
    for (param, arg) in params.iter().zip(args.iter()) {
        let Some(view) = arg.as_buffer() else {
            continue;
        };
        let Some(block) = view.block() else { continue };
        let Range { start, end } = view.bytes;
        let below = start.saturating_sub(BAND_BYTES)..start;
        let above = end..block.size.min(end + BAND_BYTES);
        for bytes in [below, above].into_iter().filter(|bytes| !bytes.is_empty()) {
            let mut band = Band {
                param,
                view,
                block,
                bytes,
                before_launch: Vec::new(),
            };
            band.before_launch = band.read(queue)?;
            bands.push(band);
        }
    }
    Ok(bands)
}

/// Puts back each byte that the launch changed outside what it may have `written`, and reports one.
fn examine(queue: &DeviceQueue, bands: &[Band<'_>], written: &[Use<'_>]) -> Result<()> {
    // Bands may overlap, so all are read before any is repaired.
    let mut contents: Vec<Vec<u8>> = Vec::new();
    for band in bands {
        contents.push(band.read(queue)?);
    }

    let mut damages: Vec<Damage<'_>> = Vec::new();
    for (band, mut now) in bands.iter().zip(contents) {
        let is_argument = |at: usize| {
            let holds_byte = |used: &Use<'_>| {
                used.history.id == band.block.history.id && used.bytes.contains(&at)
            };
            written.iter().any(holds_byte)
        };
        let mut is_damaged = false;
        for (offset, &was) in band.before_launch.iter().enumerate() {
            let at = band.bytes.start + offset;
            if now[offset] != was && !is_argument(at) {
                now[offset] = was;
                damages.push(Damage { band, at });
                is_damaged = true;
            }
        }
        if is_damaged {
            Enqueue::plain(&queue.raw).write(band.place(), &now)?;
            queue.raw.finish()?;
        }
    }

    let Some(damage) = damages.into_iter().min_by_key(Damage::rank) else {
        return Ok(());
    };
    refuse!(
        OutOfBounds,
        "it wrote outside `{}`, at index {} of a buffer of {} elements (found by FOCAL_CHECK)",
        damage.band.param.name,
        damage.index(),
        damage.band.view.len()
    )
}
