//! The work in Focal's plain calls.

use focal_runtime::{Buffer, Context, Device, Pinned, Queue, QueuePool, Transfer, cl_kernels};

use super::{CHUNKS, Library, QUEUES, TEMPORARY, pitches};
use crate::Outcome;

#[cl_kernels("bench.cl")]
mod kernels {}

struct Kernels {
    saxpy: kernels::Saxpy,
    wide: kernels::Wide,
    grid: kernels::Grid,
}

/// The host memory of one chunk of a pipeline.
struct Chunk {
    input: Pinned<f32>,
    output: Pinned<f32>,
}

pub struct Focal {
    q: Queue,
    x: Buffer<f32>,
    y: Buffer<f32>,
    host: Vec<f32>,
    kernels: Option<Kernels>,
    pool: Option<QueuePool>,
    /// Each queue's chunk on the device.
    slots: Vec<Buffer<f32>>,
    chunks: Vec<Chunk>,
}

impl Focal {
    pub fn new(device: &Device) -> Outcome<Self> {
        let q = Context::with_devices(std::slice::from_ref(device))?.queue();
        let x = Buffer::zeroed(&q, 0)?;
        let y = Buffer::zeroed(&q, 0)?;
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

    fn kernels(&self) -> Outcome<&Kernels> {
        self.kernels.as_ref().ok_or_else(|| "not loaded".into())
    }
}

impl Library for Focal {
    fn allocate(&mut self, len: usize) -> Outcome {
        self.x = Buffer::filled(&self.q, len, 1.0)?;
        self.y = Buffer::zeroed(&self.q, len)?;
        self.host = vec![0.0; len];
        self.slots = Vec::new();
        self.chunks = Vec::new();
        Ok(())
    }

    fn load(&mut self) -> Outcome {
        let ctx = self.q.context();
        self.kernels = Some(Kernels {
            saxpy: kernels::Saxpy::new(ctx)?,
            wide: kernels::Wide::new(ctx)?,
            grid: kernels::Grid::new(ctx)?,
        });
        Ok(())
    }

    fn host(&mut self) -> &mut [f32] {
        &mut self.host
    }

    fn finish(&mut self) -> Outcome {
        Ok(self.q.finish()?)
    }

    fn saxpy(&mut self, n: usize, a: f32) -> Outcome {
        self.kernels()?
            .saxpy
            .launch(&self.q, n, a, &self.x, &self.y)?;
        Ok(())
    }

    fn wide(&mut self, n: usize, a: f32) -> Outcome {
        self.kernels()?.wide.launch(
            &self.q, n, &self.y, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a,
        )?;
        Ok(())
    }

    fn grid(&mut self, size: &[usize], _: &[usize]) -> Outcome {
        let grid = &self.kernels()?.grid;
        let (width, height) = pitches(size);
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
        let temporary = Buffer::filled(&self.q, TEMPORARY, 1.0)?;
        self.kernels()?
            .saxpy
            .launch(&self.q, 1, 1.0, &temporary, &self.y)?;
        Ok(())
    }

    fn pipeline(&mut self, queues: usize, launches: usize) -> Outcome<f32> {
        let ctx = self.q.context();
        let len = self.host.len() / CHUNKS;
        while self.chunks.len() < CHUNKS {
            self.chunks.push(Chunk {
                input: Pinned::zeroed(ctx, len)?,
                output: Pinned::zeroed(ctx, len)?,
            });
        }
        while self.slots.len() < queues {
            self.slots.push(Buffer::zeroed(&self.q, len)?);
        }
        let pool = match self.pool.take() {
            Some(pool) => pool,
            None => QueuePool::new(ctx, QUEUES)?,
        };
        let mut running: Vec<[Transfer<Pinned<f32>>; 2]> = Vec::new();
        for Chunk { input, output } in std::mem::take(&mut self.chunks) {
            let q = if queues > 1 { pool.next() } else { &self.q };
            let chunk = &self.slots[running.len() % queues];
            let upload = chunk.write_async(q, input)?;
            for _ in 0..launches {
                self.kernels()?.saxpy.launch(q, len, 1.0, &self.x, chunk)?;
            }
            running.push([upload, chunk.read_async(q, output)?]);
        }
        for [upload, download] in running {
            // This call's output is the next call's input.
            self.chunks.push(Chunk {
                input: download.wait()?,
                output: upload.wait()?,
            });
        }
        self.pool = Some(pool);
        Ok(self.chunks[CHUNKS - 1].input[len - 1])
    }
}
