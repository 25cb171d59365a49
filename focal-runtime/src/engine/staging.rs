//! Large transfers of ordinary memory, through pinned chunks on several threads.
//!
//! NVIDIA's driver copies ordinary memory through pinned memory of its own, on one thread, at a
//! fraction of the bus's speed. Where the device shares the host's memory, staging only adds a
//! copy.

use std::sync::{Mutex, TryLockError};
use std::thread;

use super::records::SpareRecords;
use super::steps::Steps;
use crate::base::error::Result;
use crate::base::sync::lock;
use crate::command::HostBytes;
use crate::device::{DeviceContext, Quirk};
use crate::driver::{self, Enqueue, Mem, PinnedBytes, Place};
use crate::storage::{Pinner, is_pinned};

const CHUNK: usize = 4 << 20;
const MAX_THREADS: usize = 12;
/// Below this size, starting the threads costs about what they save.
const THRESHOLD: usize = 4 * CHUNK;

/// A context's pinned memory.
#[derive(Default)]
pub(super) struct Staging {
    /// The chunks that no transfer is using.
    idle: Mutex<Vec<PinnedBytes>>,
    pub(super) records: SpareRecords,
    pub(super) pinner: Pinner,
}

/// One staged transfer.
pub(super) struct Staged<'a> {
    staging: &'a Staging,
    mem: &'a Mem,
    start: usize,
    /// One for each thread.
    chunks: Vec<PinnedBytes>,
}

impl Staging {
    /// A staged transfer of `host`, if that would be faster.
    #[inline]
    pub(super) fn plan<'a>(
        &'a self,
        steps: &Steps<'_>,
        place: Place<'a>,
        host: &[u8],
    ) -> Option<Staged<'a>> {
        let Place::Bytes { mem, start, len } = place else {
            return None;
        };
        if len < THRESHOLD {
            return None;
        }
        self.plan_large(steps, mem, start, host)
    }

    fn plan_large<'a>(
        &'a self,
        steps: &Steps<'_>,
        mem: &'a Mem,
        start: usize,
        host: &[u8],
    ) -> Option<Staged<'a>> {
        let device = &steps.queue.device;
        let is_slow =
            device.has_quirk(Quirk::SlowUnpinnedTransfers) && !device.shares_host_memory();
        if !is_slow || is_pinned(host) {
            return None;
        }
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let threads = cores.min(MAX_THREADS).min(host.len() / CHUNK);
        if threads < 2 {
            return None;
        }
        let staged = self.with_threads(steps.context, mem, start, threads);
        (staged.chunks.len() >= 2).then_some(staged)
    }

    /// The result has fewer threads if the driver has no more pinned memory to give.
    fn with_threads<'a>(
        &'a self,
        context: &DeviceContext,
        mem: &'a Mem,
        start: usize,
        threads: usize,
    ) -> Staged<'a> {
        let next_chunk = || {
            let idle = lock(&self.idle).pop();
            idle.or_else(|| self.pinner.pin(context, CHUNK).ok())
        };
        let chunks = std::iter::from_fn(next_chunk).take(threads).collect();
        Staged {
            staging: self,
            mem,
            start,
            chunks,
        }
    }
}

/// Lets one thread at a time use the bus. A turn is shorter than a sleep, so the others don't
/// sleep.
fn in_turn<T>(bus: &Mutex<()>, transfer: impl FnOnce() -> T) -> T {
    loop {
        match bus.try_lock() {
            Err(TryLockError::WouldBlock) => thread::yield_now(),
            _turn => return transfer(),
        }
    }
}

impl Staged<'_> {
    pub(super) fn run(mut self, steps: &mut Steps<'_>, host: &mut HostBytes<'_>) -> Result<()> {
        // The markers round the transfer are its start and its end in a profile.
        steps.run(|to| to.marker())?;
        steps.wait()?;

        let queue = Enqueue::plain(&steps.queue.raw);
        let bus = Mutex::new(());
        match host {
            HostBytes::Source(data) => {
                self.share_out(data.chunks(CHUNK), |place, pinned, part| {
                    driver::stream(pinned, part);
                    in_turn(&bus, || queue.write(place, pinned))?;
                    Ok(())
                })?
            }
            HostBytes::Destination(out) => {
                self.share_out(out.chunks_mut(CHUNK), |place, pinned, part| {
                    in_turn(&bus, || queue.read(place, pinned))?;
                    driver::stream(part, pinned);
                    Ok(())
                })?
            }
        }
        // With no wait list, this marker follows every part, even on an out-of-order queue.
        steps.run(|to| Enqueue { waits: None, ..to }.marker())
    }

    /// Has each thread take parts of the host's memory, and `transfer` them through its own chunk.
    fn share_out<Part: AsRef<[u8]>>(
        &mut self,
        parts: impl Iterator<Item = Part> + Send,
        transfer: impl Fn(Place<'_>, &mut [u8], Part) -> driver::Result<()> + Sync,
    ) -> driver::Result<()> {
        let Self { mem, start, .. } = *self;
        let parts = Mutex::new(parts.enumerate());
        let next_part = || lock(&parts).next();
        let outcome: Mutex<driver::Result<()>> = Mutex::new(Ok(()));
        let work = |chunk: &mut PinnedBytes| {
            while let Some((index, part)) = next_part() {
                let len = part.as_ref().len();
                let place = Place::Bytes {
                    mem,
                    start: start + index * CHUNK,
                    len,
                };
                if let Err(failure) = transfer(place, &mut chunk.bytes_mut()[..len], part) {
                    *lock(&outcome) = Err(failure);
                    return;
                }
            }
        };
        thread::scope(|scope| {
            let Some((own, others)) = self.chunks.split_first_mut() else {
                return;
            };
            for chunk in others {
                // If a thread can't start, the others take its parts.
                let _ = thread::Builder::new().spawn_scoped(scope, || work(chunk));
            }
            work(own);
        });
        *lock(&outcome)
    }
}

impl Drop for Staged<'_> {
    fn drop(&mut self) {
        let mut idle = lock(&self.staging.idle);
        let room = MAX_THREADS.saturating_sub(idle.len());
        idle.extend(self.chunks.drain(..).take(room));
    }
}

#[cfg(test)]
mod tests {
    use super::{CHUNK, HostBytes, Staging, Steps};
    use crate::device::{Device, DeviceContext};
    use crate::driver::{Enqueue, Place};
    use crate::timeline::{DeviceQueue, QueueKind};

    /// `plan` never stages on a CPU, so this starts the threads directly.
    #[test]
    fn threads_move_every_byte_of_an_uneven_slice() {
        let context = DeviceContext::create(&[Device::preferred().unwrap()]).unwrap();
        let queue = DeviceQueue::create(&context, 0, QueueKind::default()).unwrap();
        let data: Vec<u8> = (0..3 * CHUNK + 5)
            .map(|index| (index % 251) as u8)
            .collect();
        let mut whole = vec![255; data.len() + 4];
        let mem = &context.raw.buffer_holding(&whole).unwrap();
        let staging = Staging::default();
        let transfer = |mut host: HostBytes<'_>| {
            let mut steps = Steps::new(&context, &queue, &[], false);
            staging
                .with_threads(&context, mem, 3, 3)
                .run(&mut steps, &mut host)
                .unwrap();
        };

        transfer(HostBytes::Source(&data));
        let place = Place::Bytes {
            mem,
            start: 0,
            len: whole.len(),
        };
        Enqueue::plain(&queue.raw).read(place, &mut whole).unwrap();
        assert!(whole == [&[255; 3], &data[..], &[255]].concat());

        let mut back = vec![0; data.len()];
        transfer(HostBytes::Destination(&mut back));
        assert!(back == data);
        assert_eq!(staging.idle.lock().unwrap().len(), 3);
    }
}
