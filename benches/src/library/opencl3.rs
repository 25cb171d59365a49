//! The work in opencl3: `ExecuteKernel` for each launch.

use std::ptr::null_mut;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;

use super::{CHUNKS, GRID, Library, SAXPY, SOURCE, TEMPORARY, WIDE, X, Y, pitches};
use crate::Outcome;

/// The raw calls borrow this set-up.
pub struct Opencl3 {
    pub(super) context: Context,
    pub(super) queue: CommandQueue,
    pub(super) arrays: Vec<Buffer<f32>>,
    /// `saxpy`, `wide` and `grid`.
    pub(super) kernels: Vec<Kernel>,
    host: Vec<f32>,
}

impl Opencl3 {
    pub fn new(device: &focal_runtime::Device) -> Outcome<Self> {
        let context = Context::from_device(&device.raw().into())?;
        let queue = CommandQueue::create_default(&context, 0)?;
        Ok(Self {
            context,
            queue,
            arrays: Vec::new(),
            kernels: Vec::new(),
            host: Vec::new(),
        })
    }

    pub(super) fn filled(&self, len: usize, value: f32) -> Outcome<Buffer<f32>> {
        // SAFETY: no host memory is given, and the fill covers just the buffer.
        unsafe {
            let mut buffer = Buffer::create(&self.context, CL_MEM_READ_WRITE, len, null_mut())?;
            self.queue
                .enqueue_fill_buffer(&mut buffer, &[value], 0, 4 * len, &[])?;
            Ok(buffer)
        }
    }

    pub(super) fn make_kernels(&mut self, program: &Program) -> Outcome {
        let kernels = ["saxpy", "wide", "grid"]
            .into_iter()
            .map(|name| Kernel::create(program, name));
        self.kernels = kernels.collect::<Result<_, _>>()?;
        Ok(())
    }

    fn saxpy_of(&self, n: usize, a: f32, x: &Buffer<f32>) -> Outcome {
        // SAFETY: the arguments are the kernel's, and the benchmark's sizes fit its buffers.
        unsafe {
            ExecuteKernel::new(&self.kernels[SAXPY])
                .set_arg(&a)
                .set_arg(x)
                .set_arg(&self.arrays[Y])
                .set_global_work_size(n)
                .enqueue_nd_range(&self.queue)
        }?;
        Ok(())
    }

    fn write(&mut self, part: std::ops::Range<usize>) -> Outcome {
        // SAFETY: the call blocks.
        unsafe {
            self.queue.enqueue_write_buffer(
                &mut self.arrays[Y],
                CL_BLOCKING,
                0,
                &self.host[part],
                &[],
            )
        }?;
        Ok(())
    }

    fn read(&mut self, part: std::ops::Range<usize>) -> Outcome {
        // SAFETY: the call blocks.
        unsafe {
            self.queue.enqueue_read_buffer(
                &self.arrays[Y],
                CL_BLOCKING,
                0,
                &mut self.host[part],
                &[],
            )
        }?;
        Ok(())
    }
}

impl Library for Opencl3 {
    fn allocate(&mut self, len: usize) -> Outcome {
        self.arrays = vec![self.filled(len, 1.0)?, self.filled(len, 0.0)?];
        self.host = vec![0.0; len];
        Ok(())
    }

    fn load(&mut self) -> Outcome {
        let program = Program::create_and_build_from_source(&self.context, SOURCE, "")?;
        self.make_kernels(&program)
    }

    fn host(&mut self) -> &mut [f32] {
        &mut self.host
    }

    fn finish(&mut self) -> Outcome {
        Ok(self.queue.finish()?)
    }

    fn saxpy(&mut self, n: usize, a: f32) -> Outcome {
        self.saxpy_of(n, a, &self.arrays[X])
    }

    fn wide(&mut self, n: usize, a: f32) -> Outcome {
        let mut call = ExecuteKernel::new(&self.kernels[WIDE]);
        // SAFETY: as in `saxpy_of`.
        unsafe {
            call.set_arg(&self.arrays[Y]);
            for _ in 0..15 {
                call.set_arg(&a);
            }
            call.set_global_work_size(n).enqueue_nd_range(&self.queue)
        }?;
        Ok(())
    }

    fn grid(&mut self, size: &[usize], _: &[usize]) -> Outcome {
        let (width, height) = pitches(size);
        // SAFETY: as in `saxpy_of`.
        unsafe {
            ExecuteKernel::new(&self.kernels[GRID])
                .set_arg(&width)
                .set_arg(&height)
                .set_arg(&self.arrays[X])
                .set_arg(&self.arrays[Y])
                .set_global_work_sizes(size)
                .enqueue_nd_range(&self.queue)
        }?;
        Ok(())
    }

    fn upload(&mut self) -> Outcome {
        self.write(0..self.host.len())
    }

    fn download(&mut self) -> Outcome {
        self.read(0..self.host.len())
    }

    fn temporary(&mut self) -> Outcome {
        self.saxpy_of(1, 1.0, &self.filled(TEMPORARY, 1.0)?)
    }

    fn pipeline(&mut self, _: usize, launches: usize) -> Outcome<f32> {
        let len = self.host.len() / CHUNKS;
        for start in (0..self.host.len()).step_by(len) {
            self.write(start..start + len)?;
            for _ in 0..launches {
                self.saxpy(len, 1.0)?;
            }
            self.read(start..start + len)?;
        }
        Ok(self.host[self.host.len() - 1])
    }
}
