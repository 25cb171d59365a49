//! The work in direct OpenCL calls, with every trick: no events, arguments set only when they change, a tuned
//! group size, padded grids, pinned memory, a reused temporary, several queues and a saved binary.

use std::ffi::c_void;
use std::path::PathBuf;
use std::ptr::{null, null_mut};

use ocl::ffi::*;
use opencl3::command_queue::CommandQueue;
use opencl3::memory::{Buffer, ClMem};
use opencl3::program::Program;

use super::opencl3::Opencl3;
use super::{CHUNKS, Library, QUEUES, SOURCE, TEMPORARY, pitches};
use crate::Outcome;

pub struct Raw {
    set_up: Opencl3,
    program: Option<Program>,
    /// The buffer behind the host array, where that is mapped, and its length.
    pinned: Option<(Buffer<f32>, *mut c_void, usize)>,
    /// The temporary, or each queue's chunk in a pipeline.
    spare: Vec<Buffer<f32>>,
    queues: Vec<CommandQueue>,
    /// The `a` that `saxpy` and `wide` hold.
    held: [f32; 2],
    group: Option<usize>,
    /// A CPU fills fastest with a long pattern, and a GPU with a word.
    pattern_bytes: usize,
}

fn ok(code: i32) -> Outcome {
    if code == 0 {
        Ok(())
    } else {
        Err(format!("OpenCL error {code}").into())
    }
}

fn saved_binary() -> Option<PathBuf> {
    Some(
        PathBuf::from(std::env::var_os("FOCAL_CACHE_DIR").filter(|folder| !folder.is_empty())?)
            .join("raw.bin"),
    )
}

impl Raw {
    pub fn new(device: &focal_runtime::Device) -> Outcome<Self> {
        let (set_up, spare, queues) = (Opencl3::new(device)?, Vec::new(), Vec::new());
        let pattern_bytes = if device.kind() == focal_runtime::DeviceKind::Cpu {
            128
        } else {
            4
        };
        Ok(Self {
            pattern_bytes,
            set_up,
            program: None,
            pinned: None,
            spare,
            queues,
            held: [0.0; 2],
            group: None,
        })
    }

    fn set<T>(&self, kernel: usize, index: u32, value: T) -> Outcome {
        // SAFETY: each caller gives its parameter's type.
        ok(unsafe {
            clSetKernelArg(
                self.set_up.kernels[kernel].get(),
                index,
                size_of::<T>(),
                (&raw const value).cast(),
            )
        })
    }

    fn launch(
        &self,
        queue: &CommandQueue,
        kernel: usize,
        size: &[usize],
        local: Option<&[usize]>,
    ) -> Outcome {
        let (kernel, local) = (
            self.set_up.kernels[kernel].get(),
            local.map_or(null(), <[usize]>::as_ptr),
        );
        // SAFETY: the benchmark's sizes fit its buffers.
        ok(unsafe {
            clEnqueueNDRangeKernel(
                queue.get(),
                kernel,
                size.len() as u32,
                null(),
                size.as_ptr(),
                local,
                0,
                null(),
                null_mut(),
            )
        })
    }

    /// Moves part `index` of `count` of the host array. Unless that is all of it, the call doesn't block.
    fn transfer(
        &self,
        queue: &CommandQueue,
        buffer: &Buffer<f32>,
        up: bool,
        index: usize,
        count: usize,
    ) -> Outcome {
        let (_, start, len) = self.pinned.as_ref().ok_or("not allocated")?;
        let (queue, block, bytes) = (queue.get(), u32::from(count == 1), 4 * len / count);
        let host = start.wrapping_byte_add(index * bytes);
        // SAFETY: the part lies within the mapping, and `pipeline` finishes its queues before it returns.
        ok(unsafe {
            if up {
                clEnqueueWriteBuffer(
                    queue,
                    buffer.get(),
                    block,
                    0,
                    bytes,
                    host,
                    0,
                    null(),
                    null_mut(),
                )
            } else {
                clEnqueueReadBuffer(
                    queue,
                    buffer.get(),
                    block,
                    0,
                    bytes,
                    host,
                    0,
                    null(),
                    null_mut(),
                )
            }
        })
    }
}

impl Library for Raw {
    fn allocate(&mut self, len: usize) -> Outcome {
        self.set_up.allocate(len)?;
        let (Opencl3 { context, queue, .. }, mut start) = (&self.set_up, null_mut());
        // SAFETY: the old mapping is no longer borrowed, and the new one is `len` elements long.
        unsafe {
            if let Some((buffer, start, _)) = self.pinned.take() {
                queue
                    .enqueue_unmap_mem_object(buffer.get(), start, &[])?
                    .wait()?;
            }
            let buffer = Buffer::create(context, CL_MEM_ALLOC_HOST_PTR, len, null_mut())?;
            queue.enqueue_map_buffer(
                &buffer,
                1,
                CL_MAP_READ | CL_MAP_WRITE,
                0,
                4 * len,
                &mut start,
                &[],
            )?;
            start.write_bytes(0, 4 * len);
            self.pinned = Some((buffer, start, len));
        }
        (self.spare, self.group) = (Vec::new(), None);
        Ok(())
    }

    fn load(&mut self) -> Outcome {
        let program = match saved_binary().and_then(|path| std::fs::read(path).ok()) {
            Some(binary) => {
                Program::create_and_build_from_binary(&self.set_up.context, &[&binary], "")?
            }
            None => Program::create_and_build_from_source(&self.set_up.context, SOURCE, "")?,
        };
        self.set_up.make_kernels(&program)?;
        (self.program, self.held) = (Some(program), [f32::NAN; 2]);
        for (kernel, index, array) in [(0, 1, 0), (0, 2, 1), (1, 0, 1), (2, 2, 0), (2, 3, 1)] {
            self.set(kernel, index, self.set_up.arrays[array].get())?;
        }
        Ok(())
    }

    fn save(&mut self) -> Outcome {
        let binaries = self.program.as_ref().ok_or("not loaded")?.get_binaries()?;
        Ok(std::fs::write(
            saved_binary().ok_or("no cache folder")?,
            &binaries[0],
        )?)
    }

    fn tune(&mut self, group: Option<usize>) {
        self.group = group;
    }

    fn host(&mut self) -> &mut [f32] {
        // SAFETY: the mapping is initialised, and no transfer is under way.
        self.pinned
            .as_ref()
            .map_or(&mut [], |(_, start, len)| unsafe {
                std::slice::from_raw_parts_mut(start.cast(), *len)
            })
    }

    fn finish(&mut self) -> Outcome {
        self.set_up.finish()
    }

    fn saxpy(&mut self, n: usize, a: f32) -> Outcome {
        if std::mem::replace(&mut self.held[0], a) != a {
            self.set(0, 0, a)?;
        }
        self.launch(
            &self.set_up.queue,
            0,
            &[n],
            self.group.as_ref().map(std::slice::from_ref),
        )
    }

    fn wide(&mut self, n: usize, a: f32) -> Outcome {
        if std::mem::replace(&mut self.held[1], a) != a {
            (1..16).try_for_each(|index| self.set(1, index, a))?;
        }
        self.launch(&self.set_up.queue, 1, &[n], None)
    }

    fn grid(&mut self, _: &[usize], padded: &[usize]) -> Outcome {
        self.set(2, 0, pitches(padded).0)?;
        self.set(2, 1, pitches(padded).1)?;
        self.launch(&self.set_up.queue, 2, padded, Some(&[256, 1, 1]))
    }

    fn upload(&mut self) -> Outcome {
        self.transfer(&self.set_up.queue, &self.set_up.arrays[1], true, 0, 1)
    }

    fn download(&mut self) -> Outcome {
        self.transfer(&self.set_up.queue, &self.set_up.arrays[1], false, 0, 1)
    }

    fn temporary(&mut self) -> Outcome {
        if self.spare.is_empty() {
            self.spare.push(self.set_up.filled(TEMPORARY, 0.0)?);
            self.set(0, 1, self.spare[0].get())?;
        }
        let (queue, mem, ones) = (self.set_up.queue.get(), self.spare[0].get(), [1.0_f32; 32]);
        // SAFETY: the fill covers just the buffer.
        ok(unsafe {
            clEnqueueFillBuffer(
                queue,
                mem,
                ones.as_ptr().cast(),
                self.pattern_bytes,
                0,
                4 * TEMPORARY,
                0,
                null(),
                null_mut(),
            )
        })?;
        self.saxpy(1, 1.0)
    }

    fn pipeline(&mut self, _: usize, launches: usize) -> Outcome<f32> {
        let len = self.host().len() / CHUNKS;
        while self.queues.len() < QUEUES {
            self.queues
                .push(CommandQueue::create_default(&self.set_up.context, 0)?);
        }
        while self.spare.len() < QUEUES {
            self.spare.push(self.set_up.filled(len, 0.0)?);
            self.finish()?;
        }
        self.set(0, 0, 1.0_f32)?;
        for (index, (chunk, queue)) in self
            .spare
            .iter()
            .zip(&self.queues)
            .cycle()
            .take(CHUNKS)
            .enumerate()
        {
            self.transfer(queue, chunk, true, index, CHUNKS)?;
            self.set(0, 2, chunk.get())?;
            (0..launches).try_for_each(|_| self.launch(queue, 0, &[len], None))?;
            self.transfer(queue, chunk, false, index, CHUNKS)?;
            queue.flush()?;
        }
        self.queues.iter().try_for_each(CommandQueue::finish)?;
        Ok(self.host()[CHUNKS * len - 1])
    }
}
