//! The work in ocl: kernels from a builder, with arguments set again only when they change.

use ocl::{Buffer, Context, Device, Kernel, Platform, Program, Queue, SpatialDims};

use super::{CHUNKS, Library, SOURCE, TEMPORARY, pitches};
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
        // SAFETY: both handles live as long as the process.
        let (platform, device) = unsafe {
            (
                ocl::core::PlatformId::from_raw(device.platform().raw()),
                ocl::core::DeviceId::from_raw(device.raw()),
            )
        };
        let context = Context::builder()
            .platform(Platform::new(platform))
            .devices(Device::from(device))
            .build()?;
        let queue = Queue::new(&context, device.into(), None)?;
        let (x, y) = (filled(&queue, 1, 1.0)?, filled(&queue, 1, 0.0)?);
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
        (self.x, self.y, self.host) = (
            filled(&self.queue, len, 1.0)?,
            filled(&self.queue, len, 0.0)?,
            vec![0.0; len],
        );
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
        self.kernels = vec![
            builder("saxpy")
                .arg(0.0_f32)
                .arg(&self.x)
                .arg(&self.y)
                .build()?,
            (0..15)
                .fold(builder("wide").arg(&self.y), |builder, _| {
                    builder.arg(0.0_f32)
                })
                .build()?,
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
        if std::mem::replace(&mut self.held[0], a) != a {
            self.kernels[0].set_arg(0, a)?;
        }
        enqueue(&self.kernels[0], n)
    }

    fn wide(&mut self, n: usize, a: f32) -> Outcome {
        if std::mem::replace(&mut self.held[1], a) != a {
            (1..16).try_for_each(|index: u32| self.kernels[1].set_arg(index, a))?;
        }
        enqueue(&self.kernels[1], n)
    }

    fn grid(&mut self, size: &[usize], _: &[usize]) -> Outcome {
        self.kernels[2].set_arg(0, pitches(size).0)?;
        self.kernels[2].set_arg(1, pitches(size).1)?;
        let side = |d: usize| size.get(d).copied();
        enqueue(
            &self.kernels[2],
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
        self.kernels[0].set_arg(1, &temporary)?;
        self.saxpy(1, 1.0)
    }

    fn pipeline(&mut self, _: usize, launches: usize) -> Outcome<f32> {
        let len = self.host.len() / CHUNKS;
        for start in (0..self.host.len()).step_by(len) {
            self.y.write(&self.host[start..start + len]).enq()?;
            (0..launches).try_for_each(|_| self.saxpy(len, 1.0))?;
            self.y.read(&mut self.host[start..start + len]).enq()?;
        }
        Ok(self.host[self.host.len() - 1])
    }
}
