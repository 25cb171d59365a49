//! Large transfers of ordinary memory, through pinned chunks on several threads.
//!
//! NVIDIA's driver copies ordinary memory through pinned memory of its own on one thread, at a fraction of the
//! bus's speed. Where the device shares the host's memory, staging only adds a copy.

use std::sync::{Mutex, TryLockError};
use std::thread;

use super::pinned::is_pinned;
use crate::driver::{self, Enqueue, Mem, PinnedBytes, Place};
use crate::order::Steps;
use crate::sync::lock;
use crate::{Queue, Result};

const CHUNK: usize = 4 << 20;
const MAX_THREADS: usize = 12;
/// Below this, starting the threads costs about what they save.
const THRESHOLD: usize = 4 * CHUNK;

pub(super) struct Staged<'a> {
    q: &'a Queue,
    mem: &'a Mem,
    start: usize,
    /// One for each thread.
    chunks: Vec<PinnedBytes>,
}

/// A staged transfer of `host`, if that would be faster.
pub(super) fn plan<'a>(q: &'a Queue, place: Place<'a>, host: &[u8]) -> Option<Staged<'a>> {
    let Place::Bytes {
        mem,
        start,
        len: len @ THRESHOLD..,
    } = place
    else {
        return None;
    };
    let device = q.device();
    if device.shares_host_memory()
        || !device.has_extension("cl_nv_device_attribute_query")
        || is_pinned(host)
    {
        return None;
    }
    let threads = thread::available_parallelism()
        .map_or(1, usize::from)
        .min(MAX_THREADS)
        .min(len / CHUNK);
    (threads > 1)
        .then(|| Staged::new(q, mem, start, threads))
        .filter(|staged| staged.chunks.len() > 1)
}

/// Lets one thread at a time use the bus. A turn is shorter than a sleep and a wake-up, so the others don't sleep.
fn in_turn<T>(bus: &Mutex<()>, transfer: impl FnOnce() -> T) -> T {
    loop {
        match bus.try_lock() {
            Err(TryLockError::WouldBlock) => thread::yield_now(),
            _turn => return transfer(),
        }
    }
}

impl<'a> Staged<'a> {
    /// With fewer threads than `count`, if the driver has no more pinned memory to give.
    fn new(q: &'a Queue, mem: &'a Mem, start: usize, count: usize) -> Self {
        let host = &q.ctx.0.host;
        let chunk = || {
            let idle = lock(&host.chunks).pop();
            idle.or_else(|| host.pin(&q.ctx, CHUNK).ok())
        };
        Self {
            q,
            mem,
            start,
            chunks: std::iter::from_fn(chunk).take(count).collect(),
        }
    }

    pub(super) fn upload(self, steps: &mut Steps<'_>, data: &[u8]) -> Result<()> {
        let (queue, bus) = (Enqueue::plain(&self.q.core.raw), Mutex::new(()));
        self.run(steps, data.chunks(CHUNK), |place, pinned, part| {
            driver::stream(pinned, part);
            in_turn(&bus, || queue.write(place, pinned)).map(drop)
        })
    }

    pub(super) fn download(self, steps: &mut Steps<'_>, out: &mut [u8]) -> Result<()> {
        let (queue, bus) = (Enqueue::plain(&self.q.core.raw), Mutex::new(()));
        self.run(steps, out.chunks_mut(CHUNK), |place, pinned, part| {
            in_turn(&bus, || queue.read(place, pinned)).map(|_| driver::stream(part, pinned))
        })
    }

    fn run<P: AsRef<[u8]>>(
        mut self,
        steps: &mut Steps<'_>,
        parts: impl Iterator<Item = P> + Send,
        transfer: impl Fn(Place<'_>, &mut [u8], P) -> driver::Result<()> + Sync,
    ) -> Result<()> {
        // The markers around the transfer are its start and end in a profile.
        steps.run(|to| to.marker())?;
        steps.wait()?;
        let (parts, mem, start) = (Mutex::new(parts.enumerate()), self.mem, self.start);
        let failure: Mutex<driver::Result<()>> = Mutex::new(Ok(()));
        let work = |chunk: &mut PinnedBytes| {
            let moved = std::iter::from_fn(|| lock(&parts).next()).try_for_each(|(index, part)| {
                let len = part.as_ref().len();
                let place = Place::Bytes {
                    mem,
                    start: start + index * CHUNK,
                    len,
                };
                transfer(place, &mut chunk.bytes_mut()[..len], part)
            });
            if moved.is_err() {
                *lock(&failure) = moved;
            }
        };
        thread::scope(|scope| {
            let mut chunks = self.chunks.iter_mut();
            let own = chunks.next();
            for chunk in chunks {
                // If a thread can't start, the others take its parts.
                let _ = thread::Builder::new().spawn_scoped(scope, || work(chunk));
            }
            own.map(work)
        });
        (*lock(&failure))?;
        // With no wait list it follows every part, on an out-of-order queue too.
        steps.run(|to| Enqueue { waits: None, ..to }.marker())
    }
}

impl Drop for Staged<'_> {
    fn drop(&mut self) {
        let mut idle = lock(&self.q.ctx.0.host.chunks);
        let room = MAX_THREADS.saturating_sub(idle.len());
        idle.extend(self.chunks.drain(..).take(room));
    }
}

#[cfg(test)]
mod tests {
    use super::{CHUNK, Staged};
    use crate::profile::Operation;
    use crate::{Buffer, Context};

    /// `plan` never stages on a CPU, so this drives the threads directly.
    #[test]
    fn threads_move_every_byte_of_an_uneven_slice() {
        let q = Context::new().unwrap().queue();
        let data: Vec<u8> = (0..3 * CHUNK + 5).map(|i| (i % 251) as u8).collect();
        let whole = Buffer::filled(&q, data.len() + 4, 255_u8).unwrap();
        let part = whole.slice(3..3 + data.len()).unwrap();
        let staged = || {
            Staged::new(
                &q,
                &part.view.block().unwrap().mem,
                part.view.bytes.start,
                3,
            )
        };
        let command = |operation| part.view.target().command(&q, operation).unwrap();

        assert!(
            q.block_on(&command(Operation::Write), |steps| staged()
                .upload(steps, &data))
                .unwrap()
        );
        assert!(whole.to_vec(&q).unwrap() == [&[255; 3], &data[..], &[255]].concat());
        let mut back = vec![0; data.len()];
        assert!(
            q.block_on(&command(Operation::Read), |steps| staged()
                .download(steps, &mut back))
                .unwrap()
        );
        assert!(back == data);
        assert_eq!(q.ctx.0.host.chunks.lock().unwrap().len(), 3);
    }
}
