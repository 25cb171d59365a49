//! What all the workers of one run share.

use focal_runtime::{Buffer, Context, Queue, Result};

use super::memory::Memory;
use super::plan::Scenario;
use super::step::{Array, BLOCKS, QueueKind};
use crate::kernels::{Add, MixIn};
use crate::support::lacking::out_of_order_if_offered;

pub struct Shared {
    pub ctx: Context,
    pub queues: Vec<Queue>,
    pub add: Add,
    pub mix: MixIn,
    /// Every worker adds 1 to all its elements. Additions commute, so any order gives one result.
    pub counter: Buffer<u32>,
    block_len: usize,
    left: Buffer<u32>,
    right: Buffer<u32>,
    table: Buffer<u32>,
    table_contents: Vec<u32>,
}

impl Shared {
    pub fn new(scenario: &Scenario) -> Result<Self> {
        let ctx = Context::new()?;
        let q = ctx.queue();
        let mut queues = vec![q.clone()];
        for &kind in scenario.first_queues {
            queues.push(new_queue(&ctx, kind)?);
        }
        let block_len = ctx.device().slice_alignment() / size_of::<u32>();
        let array_len = BLOCKS * block_len;
        let table_contents: Vec<u32> = (0..array_len as u32).collect();
        Ok(Self {
            add: Add::new(&ctx)?,
            mix: MixIn::new(&ctx)?,
            counter: Buffer::zeroed(&q, block_len)?,
            left: Buffer::zeroed(&q, scenario.threads * array_len)?,
            right: Buffer::zeroed(&q, scenario.threads * array_len)?,
            table: Buffer::from_slice(&q, &table_contents)?,
            table_contents,
            block_len,
            queues,
            ctx,
        })
    }

    /// The arrays of the worker with this index.
    pub fn memory_for(&self, worker: usize) -> Result<Memory> {
        let len = BLOCKS * self.block_len;
        let part = worker * len..(worker + 1) * len;
        let mut memory = Memory::new(self.block_len);
        memory.insert(Array::Left, self.left.slice(part.clone())?, vec![0; len]);
        memory.insert(Array::Right, self.right.slice(part)?, vec![0; len]);
        memory.insert(
            Array::Table,
            self.table.clone(),
            self.table_contents.clone(),
        );
        memory.remake_temporary(&self.queues[0], 0)?;
        Ok(memory)
    }

    /// The counter's value. Its elements differ only if the read ran during an addition.
    pub fn read_counter(&self, q: &Queue) -> Result<usize> {
        let elements = self.counter.to_vec(q)?;
        assert_eq!(elements, vec![elements[0]; elements.len()]);
        Ok(elements[0] as usize)
    }
}

pub fn new_queue(ctx: &Context, kind: QueueKind) -> Result<Queue> {
    if kind == QueueKind::OutOfOrder {
        out_of_order_if_offered(ctx)
    } else {
        Queue::new(ctx)
    }
}
