//! Queues taken in turn.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::context::Context;
use super::queue::Queue;
use super::queue_builder::QueueBuilder;
use crate::base::error::{Result, refuse};

/// Queues handed out round robin, so that independent work overlaps. Clones share the queues and
/// the turn.
///
/// ```
/// use focal_runtime::{Buffer, Context, QueuePool};
///
/// let ctx = Context::new()?;
/// let pool = QueuePool::new(&ctx, 4)?;
/// let x = Buffer::<i32>::zeroed(pool.next(), 8)?;
/// for i in 0..8 {
///     x.slice(i..=i)?.fill(pool.next(), i as i32)?;
/// }
/// assert_eq!(x.to_vec(pool.next())?, [0, 1, 2, 3, 4, 5, 6, 7]);
/// # Ok::<(), focal_runtime::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct QueuePool {
    queues: Arc<[Queue]>,
    turn: Arc<AtomicUsize>,
}

impl QueueBuilder {
    /// Creates a pool of `count` such queues.
    pub fn build_pool(&self, count: usize) -> Result<QueuePool> {
        let queues: Result<Vec<Queue>> = (0..count).map(|_| self.build()).collect();
        QueuePool::from_queues(queues?)
    }
}

impl QueuePool {
    /// `count` in-order queues on the context's first device. [`QueueBuilder::build_pool`]
    /// makes other kinds.
    pub fn new(ctx: &Context, count: usize) -> Result<Self> {
        Queue::builder(ctx).build_pool(count)
    }

    /// A pool of existing queues, which may be on different devices.
    pub fn from_queues(queues: impl IntoIterator<Item = Queue>) -> Result<Self> {
        let queues: Arc<[Queue]> = queues.into_iter().collect();
        if queues.is_empty() {
            refuse!(InvalidInput, "a queue pool needs at least one queue");
        }
        Ok(Self {
            queues,
            turn: Arc::default(),
        })
    }

    /// The queue whose turn it is.
    pub fn next(&self) -> &Queue {
        let turn = self.turn.fetch_add(1, Ordering::Relaxed);
        &self.queues[turn % self.queues.len()]
    }

    /// All the queues.
    pub fn queues(&self) -> &[Queue] {
        &self.queues
    }

    /// Flushes every queue.
    pub fn flush(&self) -> Result<()> {
        self.queues.iter().try_for_each(Queue::flush)
    }

    /// Waits for every queue.
    pub fn finish(&self) -> Result<()> {
        self.flush()?;
        self.queues.iter().try_for_each(Queue::finish)
    }
}
