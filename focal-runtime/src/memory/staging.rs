//! Large transfers of ordinary memory, through pinned chunks on several threads.
//!
//! NVIDIA's driver copies ordinary memory through pinned memory of its own on one thread, at a fraction of the
//! bus's speed. Where the device shares the host's memory, staging only adds a copy.

use std::sync::Mutex;
use std::thread;

use super::pinned::is_pinned;
use crate::driver::{self, Enqueue, Mem, PinnedBytes, Place};
use crate::order::Steps;
use crate::sync::lock;
use crate::{Queue, Result};

const CHUNK: usize = 4 << 20;
const MAX_LANES: usize = 8;
/// Below this, starting the threads costs about what they save.
const THRESHOLD: usize = 4 * CHUNK;

/// One thread's queue and chunk.
pub(super) struct Lane {
    device_index: usize,
    chunk: PinnedBytes,
    queue: driver::Queue,
}

pub(super) struct Staged<'a> {
    q: &'a Queue,
    mem: &'a Mem,
    start: usize,
    lanes: Vec<Lane>,
}

/// A staged transfer of `host`, if that would be faster.
pub(super) fn plan<'a>(q: &'a Queue, place: Place<'a>, host: &[u8]) -> Option<Staged<'a>> {
    let Place::Bytes { mem, start, len: len @ THRESHOLD.. } = place else { return None };
    let device = q.device();
    if device.shares_host_memory() || !device.has_extension("cl_nv_device_attribute_query") || is_pinned(host)
    {
        return None;
    }
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MAX_LANES).min(len / CHUNK);
    Some(Staged::new(q, mem, start, threads)).filter(|staged| staged.lanes.len() > 1)
}

impl<'a> Staged<'a> {
    /// With fewer lanes than `count`, if the driver has no more to give.
    fn new(q: &'a Queue, mem: &'a Mem, start: usize, count: usize) -> Self {
        let (shared, device_index) = (&q.ctx.0, q.core.device_index);
        let mut lanes: Vec<Lane> = lock(&shared.host.lanes)
            .extract_if(.., |lane| lane.device_index == device_index)
            .take(count)
            .collect();
        let new_lane = || {
            Some(Lane {
                device_index,
                chunk: shared.host.pin(&q.ctx, CHUNK).ok()?,
                queue: shared.raw.queue(q.device().id(), 0).ok()?,
            })
        };
        lanes.extend(std::iter::from_fn(new_lane).take(count - lanes.len()));
        Self { q, mem, start, lanes }
    }

    pub(super) fn upload(self, steps: &mut Steps<'_>, data: &[u8]) -> Result<()> {
        self.run(steps, data.chunks(CHUNK), |queue, place, pinned, chunk| {
            pinned.copy_from_slice(chunk);
            queue.write(place, pinned).map(drop)
        })
    }

    pub(super) fn download(self, steps: &mut Steps<'_>, out: &mut [u8]) -> Result<()> {
        self.run(steps, out.chunks_mut(CHUNK), |queue, place, pinned, chunk| {
            queue.read(place, pinned).map(|_| chunk.copy_from_slice(pinned))
        })
    }

    fn run<C: AsRef<[u8]>>(
        mut self,
        steps: &mut Steps<'_>,
        chunks: impl Iterator<Item = C> + Send,
        transfer: impl Fn(Enqueue<'_>, Place<'_>, &mut [u8], C) -> driver::Result<()> + Sync,
    ) -> Result<()> {
        // The markers around the transfer are its start and end in a profile.
        steps.run(|to| to.marker())?;
        steps.wait()?;
        let (chunks, mem, start) = (Mutex::new(chunks.enumerate()), self.mem, self.start);
        let failure: Mutex<driver::Result<()>> = Mutex::new(Ok(()));
        let work = |lane: &mut Lane| {
            let moved = std::iter::from_fn(|| lock(&chunks).next()).try_for_each(|(index, chunk)| {
                let len = chunk.as_ref().len();
                let place = Place::Bytes { mem, start: start + index * CHUNK, len };
                transfer(Enqueue::plain(&lane.queue), place, &mut lane.chunk.bytes_mut()[..len], chunk)
            });
            if let Err(error) = moved.and(lane.queue.finish()) {
                *lock(&failure) = Err(error);
            }
        };
        thread::scope(|scope| {
            let mut lanes = self.lanes.iter_mut();
            let own = lanes.next();
            for lane in lanes {
                // If a thread can't start, the others take its chunks.
                let _ = thread::Builder::new().spawn_scoped(scope, || work(lane));
            }
            own.map(work)
        });
        (*lock(&failure))?;
        steps.run(|to| to.marker())
    }
}

impl Drop for Staged<'_> {
    fn drop(&mut self) {
        let mut idle = lock(&self.q.ctx.0.host.lanes);
        let room = (MAX_LANES * self.q.ctx.devices().len()).saturating_sub(idle.len());
        idle.extend(self.lanes.drain(..).take(room));
    }
}

#[cfg(test)]
mod tests {
    use super::{CHUNK, Staged};
    use crate::profile::Operation;
    use crate::{Buffer, Context};

    /// `plan` never stages on a CPU, so this drives the lanes directly.
    #[test]
    fn lanes_move_every_byte_of_an_uneven_slice() {
        let q = Context::new().unwrap().queue();
        let data: Vec<u8> = (0..3 * CHUNK + 5).map(|i| (i % 251) as u8).collect();
        let whole = Buffer::filled(&q, data.len() + 4, 255_u8).unwrap();
        let part = whole.slice(3..3 + data.len()).unwrap();
        let staged = || Staged::new(&q, &part.view.block().unwrap().mem, part.view.bytes.start, 3);
        let command = |operation| part.view.target().command(&q, operation).unwrap();

        assert!(q.block_on(&command(Operation::Write), |steps| staged().upload(steps, &data)).unwrap());
        assert!(whole.to_vec(&q).unwrap() == [&[255; 3], &data[..], &[255]].concat());
        let mut back = vec![0; data.len()];
        assert!(q.block_on(&command(Operation::Read), |steps| staged().download(steps, &mut back)).unwrap());
        assert!(back == data);
        assert_eq!(q.ctx.0.host.lanes.lock().unwrap().len(), 3);
    }
}
