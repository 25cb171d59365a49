//! Transfers in the background. They own their host memory, so it can't be touched or freed too
//! early.

use std::fmt;
use std::ops::DerefMut;
use std::pin::Pin;
use std::task::{self, Poll, ready};

use super::buffer::Buffer;
use super::event::Event;
use super::event_future::EventFuture;
use super::pinned::Pinned;
use super::queue::Queue;
use crate::base::access::Access;
use crate::base::error::{Error, Result};
use crate::base::sizes::check_len;
use crate::base::types::cl_type::ClType;
use crate::command::Purpose;
use crate::driver::{Direction, Lendable, Lent, Loan};
use crate::engine::reclaim;

/// Host memory that a transfer can own: a `Vec<T>` or a [`Pinned<T>`].
pub trait HostMemory<T>: Lendable + DerefMut<Target = [T]> {}

impl<T: ClType> HostMemory<T> for Vec<T> {}
impl<T: ClType> HostMemory<T> for Pinned<T> {}

/// A transfer under way, which gives its host memory back from [`wait`](Self::wait) or `.await`.
///
/// Dropping it neither blocks nor cancels: the memory is freed once the transfer has ended.
pub struct Transfer<H: Lendable> {
    loan: Loan<H>,
    event: Event,
}

/// A transfer that could not start, with the memory that it was given. `?` turns it into an
/// [`Error`].
pub struct Refused<H> {
    error: Error,
    memory: Option<H>,
}

impl<T: ClType, A: Access> Buffer<T, A> {
    /// Starts copying the elements into `out`, which must be just as long.
    pub fn read_async<H: HostMemory<T>>(
        &self,
        q: &Queue,
        out: H,
    ) -> Result<Transfer<H>, Refused<H>> {
        self.start(q, Direction::ToHost, out, "reading a buffer")
    }

    /// Starts replacing the elements with `data`, which must be just as long.
    ///
    /// ```
    /// use focal_runtime::{Buffer, Context};
    ///
    /// let q = Context::new()?.queue();
    /// let x = Buffer::<i32>::zeroed(&q, 3)?;
    /// let upload = x.write_async(&q, vec![1, 2, 3])?;
    /// assert_eq!(x.to_vec(&q)?, upload.wait()?);
    /// # Ok::<(), focal_runtime::Error>(())
    /// ```
    pub fn write_async<H: HostMemory<T>>(
        &self,
        q: &Queue,
        data: H,
    ) -> Result<Transfer<H>, Refused<H>> {
        self.start(q, Direction::ToDevice, data, "writing a buffer")
    }

    fn start<H: HostMemory<T>>(
        &self,
        q: &Queue,
        direction: Direction,
        memory: H,
        action: &str,
    ) -> Result<Transfer<H>, Refused<H>> {
        let engine = q.context().engine();
        let checked = check_len(self.len(), "the host array", memory.len());
        let mut loan = Loan::new(memory);
        let started = checked.and_then(|()| {
            engine.start_transfer(
                q.route(),
                self.region(),
                direction,
                &mut loan,
                Purpose::Plain,
            )
        });
        match started {
            Ok(ticket) => Ok(Transfer {
                loan,
                event: Event::new(q.context(), ticket),
            }),
            Err(error) => {
                let memory = if loan.has_ended() {
                    loan.reclaim()
                } else {
                    None
                };
                engine.free_later(loan, None);
                Err(Refused {
                    error: error.during(action),
                    memory,
                })
            }
        }
    }
}

impl<H: Lendable> Transfer<H> {
    /// The transfer's event.
    pub fn event(&self) -> &Event {
        &self.event
    }

    /// Waits for the transfer, and returns its memory.
    pub fn wait(mut self) -> Result<H> {
        self.event.wait()?;
        reclaim(&mut self.loan)
    }
}

impl<H: Lendable> Drop for Transfer<H> {
    fn drop(&mut self) {
        let engine = self.event.context().engine();
        engine.free_later(self.loan.take(), Some(self.event.ticket()));
    }
}

impl<H: Lendable> fmt::Debug for Transfer<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Transfer").finish_non_exhaustive()
    }
}

/// What `.await` makes of a [`Transfer`].
#[must_use = "a future does nothing until it is awaited"]
pub struct TransferFuture<H: Lendable> {
    ended: EventFuture,
    transfer: Transfer<H>,
}

impl<H: Lendable> Unpin for TransferFuture<H> {}

impl<H: Lendable> IntoFuture for Transfer<H> {
    type Output = Result<H>;
    type IntoFuture = TransferFuture<H>;

    fn into_future(self) -> TransferFuture<H> {
        TransferFuture {
            ended: self.event().into_future(),
            transfer: self,
        }
    }
}

impl<H: Lendable> Future for TransferFuture<H> {
    type Output = Result<H>;

    fn poll(mut self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Result<H>> {
        ready!(Pin::new(&mut self.ended).poll(task))?;
        Poll::Ready(reclaim(&mut self.transfer.loan))
    }
}

impl<H> Refused<H> {
    /// Why the transfer was refused.
    pub fn error(&self) -> &Error {
        &self.error
    }

    /// The memory. None only if the driver failed after it had begun to use it.
    pub fn into_memory(self) -> Option<H> {
        self.memory
    }
}

impl<H> From<Refused<H>> for Error {
    fn from(refused: Refused<H>) -> Self {
        refused.error
    }
}

impl<H> fmt::Display for Refused<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(f)
    }
}

impl<H> fmt::Debug for Refused<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}

impl<H> std::error::Error for Refused<H> {}
