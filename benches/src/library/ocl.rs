//! The work in ocl: kernels from a builder, with arguments set again only when they change.

use ocl::{Buffer, Context, Device, Kernel, Platform, Program, Queue, SpatialDims};

use super::{CHUNKS, GRID, Library, SAXPY, SOURCE, TEMPORARY, WIDE, pitches};
use crate::Outcome;

pub struct Ocl {
    context: Context,
    queue: Queue,
    x: Buffer<f32>,
    y: Buffer<f32>,
    host: Vec<f32>,
    /// `saxpy`, `wide` and `grid`.
    kernels: Vec<Kernel>,
    /// The `a` that `saxpy` and `wide` hold.
    held: [f32; 2],
}

fn filled(queue: &Queue, len: usize, value: f32) -> ocl::Result<Buffer<f32>> {
    Buffer::builder()
        .queue(queue.clone())
        .len(len)
        .fill_val(value)
        .build()
}

fn enqueue(kernel: &Kernel, size: impl Into<SpatialDims>) -> Outcome {
    // SAFETY: the benchmark's sizes fit its buffers.
    Ok(unsafe { kernel.cmd().global_work_size(size).enq() }?)
}

impl Ocl {
    pub fn new(device: &focal_runtime::Device) -> Outcome<Self> {
        // SAFETY: the handle lives as long as the process.
        let platform = unsafe { ocl::core::PlatformId::from_raw(device.platform().raw()) };
        // SAFETY: as above.
        let device = unsafe { ocl::core::DeviceId::from_raw(device.raw()) };
        let context = Context::builder()
            .platform(Platform::new(platform))
            .devices(Device::from(device))
            .build()?;
        let queue = Queue::new(&context, device.into(), None)?;
        let x = filled(&queue, 1, 1.0)?;
        let y = filled(&queue, 1, 0.0)?;
        Ok(Self {
            context,
            queue,
            x,
            y,
            host: Vec::new(),
            kernels: Vec::new(),
            held: [0.0; 2],
        })
    }
}

impl Library for Ocl {
    fn allocate(&mut self, len: usize) -> Outcome {
        self.x = filled(&self.queue, len, 1.0)?;
        self.y = filled(&self.queue, len, 0.0)?;
        self.host = vec![0.0; len];
        Ok(())
    }

    fn load(&mut self) -> Outcome {
        let program = Program::builder().src(SOURCE).build(&self.context)?;
        let builder = |name: &str| {
            let mut builder = Kernel::builder();
            builder
                .program(&program)
                .queue(self.queue.clone())
                .name(name);
            builder
        };
        let mut wide = builder("wide");
        wide.arg(&self.y);
        for _ in 0..15 {
            wide.arg(0.0_f32);
        }
        self.kernels = vec![
            builder("saxpy")
                .arg(0.0_f32)
                .arg(&self.x)
                .arg(&self.y)
                .build()?,
            wide.build()?,
            builder("grid")
                .arg(0_u64)
                .arg(0_u64)
                .arg(&self.x)
                .arg(&self.y)
                .build()?,
        ];
        self.held = [0.0; 2];
        Ok(())
    }

    fn host(&mut self) -> &mut [f32] {
        &mut self.host
    }

    fn finish(&mut self) -> Outcome {
        Ok(self.queue.finish()?)
    }

    fn saxpy(&mut self, n: usize, a: f32) -> Outcome {
        if self.held[SAXPY] != a {
            self.held[SAXPY] = a;
            self.kernels[SAXPY].set_arg(0, a)?;
        }
        enqueue(&self.kernels[SAXPY], n)
    }

    fn wide(&mut self, n: usize, a: f32) -> Outcome {
        if self.held[WIDE] != a {
            self.held[WIDE] = a;
            for index in 1..16_u32 {
                self.kernels[WIDE].set_arg(index, a)?;
            }
        }
        enqueue(&self.kernels[WIDE], n)
    }

    fn grid(&mut self, size: &[usize], _: &[usize]) -> Outcome {
        let (width, height) = pitches(size);
        self.kernels[GRID].set_arg(0, width)?;
        self.kernels[GRID].set_arg(1, height)?;
        let side = |d: usize| size.get(d).copied();
        enqueue(
            &self.kernels[GRID],
            SpatialDims::new(side(0), side(1), side(2))?,
        )
    }

    fn upload(&mut self) -> Outcome {
        Ok(self.y.write(&self.host).enq()?)
    }

    fn download(&mut self) -> Outcome {
        Ok(self.y.read(&mut self.host).enq()?)
    }

    fn temporary(&mut self) -> Outcome {
        let temporary = filled(&self.queue, TEMPORARY, 1.0)?;
        self.kernels[SAXPY].set_arg(1, &temporary)?;
        self.saxpy(1, 1.0)
    }

    fn pipeline(&mut self, _: usize, launches: usize) -> Outcome<f32> {
        let len = self.host.len() / CHUNKS;
        for start in (0..self.host.len()).step_by(len) {
            self.y.write(&self.host[start..start + len]).enq()?;
            for _ in 0..launches {
                self.saxpy(len, 1.0)?;
            }
            self.y.read(&mut self.host[start..start + len]).enq()?;
        }
        Ok(self.host[self.host.len() - 1])
    }
}
