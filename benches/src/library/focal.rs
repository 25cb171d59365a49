//! The work in Focal's plain calls.

use focal_runtime::{Buffer, Context, Device, Pinned, Queue, QueuePool, Transfer, cl_kernels};

use super::{CHUNKS, Library, QUEUES, TEMPORARY, pitches};
use crate::Outcome;

#[cl_kernels("bench.cl")]
mod kernels {}

pub struct Focal {
    q: Queue,
    x: Buffer<f32>,
    y: Buffer<f32>,
    host: Vec<f32>,
    kernels: Option<(kernels::Saxpy, kernels::Wide, kernels::Grid)>,
    pool: Option<QueuePool>,
    /// Each queue's chunk on the device.
    slots: Vec<Buffer<f32>>,
    /// Each chunk's input and output.
    chunks: Vec<(Pinned<f32>, Pinned<f32>)>,
}

impl Focal {
    pub fn new(device: &Device) -> Outcome<Self> {
        let q = Context::with_devices(std::slice::from_ref(device))?.queue();
        let (x, y) = (Buffer::zeroed(&q, 0)?, Buffer::zeroed(&q, 0)?);
        Ok(Self {
            q,
            x,
            y,
            host: Vec::new(),
            kernels: None,
            pool: None,
            slots: Vec::new(),
            chunks: Vec::new(),
        })
    }

    fn kernels(&self) -> Outcome<&(kernels::Saxpy, kernels::Wide, kernels::Grid)> {
        self.kernels.as_ref().ok_or_else(|| "not loaded".into())
    }
}

impl Library for Focal {
    fn allocate(&mut self, len: usize) -> Outcome {
        (self.x, self.y) = (
            Buffer::filled(&self.q, len, 1.0)?,
            Buffer::zeroed(&self.q, len)?,
        );
        (self.host, self.slots, self.chunks) = (vec![0.0; len], Vec::new(), Vec::new());
        Ok(())
    }

    fn load(&mut self) -> Outcome {
        let ctx = self.q.context();
        self.kernels = Some((
            kernels::Saxpy::new(ctx)?,
            kernels::Wide::new(ctx)?,
            kernels::Grid::new(ctx)?,
        ));
        Ok(())
    }

    fn host(&mut self) -> &mut [f32] {
        &mut self.host
    }

    fn finish(&mut self) -> Outcome {
        Ok(self.q.finish()?)
    }

    fn saxpy(&mut self, n: usize, a: f32) -> Outcome {
        self.kernels()?.0.launch(&self.q, n, a, &self.x, &self.y)?;
        Ok(())
    }

    fn wide(&mut self, n: usize, a: f32) -> Outcome {
        self.kernels()?.1.launch(
            &self.q, n, &self.y, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a,
        )?;
        Ok(())
    }

    fn grid(&mut self, size: &[usize], _: &[usize]) -> Outcome {
        let (grid, (width, height)) = (&self.kernels()?.2, pitches(size));
        match *size {
            [x, y, z] => grid.launch(&self.q, [x, y, z], width, height, &self.x, &self.y),
            [x, y] => grid.launch(&self.q, [x, y], width, height, &self.x, &self.y),
            _ => grid.launch(&self.q, size[0], width, height, &self.x, &self.y),
        }?;
        Ok(())
    }

    fn upload(&mut self) -> Outcome {
        Ok(self.y.write(&self.q, &self.host)?)
    }

    fn download(&mut self) -> Outcome {
        Ok(self.y.read(&self.q, &mut self.host)?)
    }

    fn temporary(&mut self) -> Outcome {
        self.kernels()?.0.launch(
            &self.q,
            1,
            1.0,
            &Buffer::filled(&self.q, TEMPORARY, 1.0)?,
            &self.y,
        )?;
        Ok(())
    }

    fn pipeline(&mut self, queues: usize, launches: usize) -> Outcome<f32> {
        let (ctx, len) = (self.q.context(), self.host.len() / CHUNKS);
        while self.chunks.len() < CHUNKS {
            self.chunks
                .push((Pinned::zeroed(ctx, len)?, Pinned::zeroed(ctx, len)?));
        }
        while self.slots.len() < queues {
            self.slots.push(Buffer::zeroed(&self.q, len)?);
        }
        let pool = self
            .pool
            .take()
            .map_or_else(|| QueuePool::new(ctx, QUEUES), Ok)?;
        let mut running: Vec<[Transfer<Pinned<f32>>; 2]> = Vec::new();
        for (input, output) in std::mem::take(&mut self.chunks) {
            let q = if queues > 1 { pool.next() } else { &self.q };
            let chunk = &self.slots[running.len() % queues];
            let upload = chunk.write_async(q, input)?;
            for _ in 0..launches {
                self.kernels()?.0.launch(q, len, 1.0, &self.x, chunk)?;
            }
            running.push([upload, chunk.read_async(q, output)?]);
        }
        for [upload, download] in running {
            self.chunks.push((download.wait()?, upload.wait()?));
        }
        self.pool = Some(pool);
        Ok(self.chunks[CHUNKS - 1].0[len - 1])
    }
}
