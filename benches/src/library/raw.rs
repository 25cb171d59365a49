//! The work in direct OpenCL calls, with every trick: no events, arguments set only when they
//! change, a tuned group size, padded grids, pinned memory, a reused temporary, several queues and
//! a saved binary.

use std::ffi::c_void;
use std::path::PathBuf;
use std::ptr::{null, null_mut};

use ocl::ffi::*;
use opencl3::command_queue::CommandQueue;
use opencl3::memory::{Buffer, ClMem};
use opencl3::program::Program;

use super::opencl3::Opencl3;
use super::{CHUNKS, GRID, Library, QUEUES, SAXPY, SOURCE, TEMPORARY, WIDE, X, Y, pitches};
use crate::Outcome;

/// The host array, which is a mapped buffer.
struct PinnedArray {
    buffer: Buffer<f32>,
    start: *mut c_void,
    len: usize,
}

#[derive(Clone, Copy)]
enum Direction {
    Upload,
    Download,
}

pub struct Raw {
    set_up: Opencl3,
    program: Option<Program>,
    pinned: Option<PinnedArray>,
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
    let folder = std::env::var_os("FOCAL_CACHE_DIR")?;
    if folder.is_empty() {
        return None;
    }
    Some(PathBuf::from(folder).join("raw.bin"))
}

impl Raw {
    pub fn new(device: &focal_runtime::Device) -> Outcome<Self> {
        let set_up = Opencl3::new(device)?;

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
            spare: Vec::new(),
            queues: Vec::new(),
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
        let kernel = self.set_up.kernels[kernel].get();
        let local = local.map_or(null(), <[usize]>::as_ptr);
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

    /// Moves part `index` of the host array's `count` parts. It blocks only if there is one part.
    fn transfer(
        &self,
        queue: &CommandQueue,
        buffer: &Buffer<f32>,
        direction: Direction,
        index: usize,
        count: usize,
    ) -> Outcome {
        let PinnedArray { start, len, .. } = self.pinned.as_ref().ok_or("not allocated")?;
        let queue = queue.get();
        let blocking = u32::from(count == 1);
        let bytes = 4 * len / count;
        let host = start.wrapping_byte_add(index * bytes);
        // SAFETY: the part lies within the mapping, and `pipeline` finishes its queues before it
        // returns.
        ok(unsafe {
            if let Direction::Upload = direction {
                clEnqueueWriteBuffer(
                    queue,
                    buffer.get(),
                    blocking,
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
                    blocking,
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
        let Opencl3 { context, queue, .. } = &self.set_up;
        let mut start = null_mut();
        // SAFETY: the old mapping is no longer borrowed, and the new one is `len` elements long.
        unsafe {
            if let Some(PinnedArray { buffer, start, .. }) = self.pinned.take() {
                queue
                    .enqueue_unmap_mem_object(buffer.get(), start, &[])?
                    .wait()?;
            }
            let buffer = Buffer::create(context, CL_MEM_ALLOC_HOST_PTR, len, null_mut())?;
            queue.enqueue_map_buffer(
                &buffer,
                CL_TRUE,
                CL_MAP_READ | CL_MAP_WRITE,
                0,
                4 * len,
                &mut start,
                &[],
            )?;
            start.write_bytes(0, 4 * len);
            self.pinned = Some(PinnedArray { buffer, start, len });
        }
        self.spare = Vec::new();
        self.group = None;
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
        self.program = Some(program);
        self.held = [f32::NAN; 2];
        let x = self.set_up.arrays[X].get();
        let y = self.set_up.arrays[Y].get();
        self.set(SAXPY, 1, x)?;
        self.set(SAXPY, 2, y)?;
        self.set(WIDE, 0, y)?;
        self.set(GRID, 2, x)?;
        self.set(GRID, 3, y)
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
        let Some(pinned) = &self.pinned else {
            return &mut [];
        };
        // SAFETY: the mapping is initialised, and no transfer is under way.
        unsafe { std::slice::from_raw_parts_mut(pinned.start.cast(), pinned.len) }
    }

    fn finish(&mut self) -> Outcome {
        self.set_up.finish()
    }

    fn saxpy(&mut self, n: usize, a: f32) -> Outcome {
        if self.held[SAXPY] != a {
            self.held[SAXPY] = a;
            self.set(SAXPY, 0, a)?;
        }
        self.launch(
            &self.set_up.queue,
            SAXPY,
            &[n],
            self.group.as_ref().map(std::slice::from_ref),
        )
    }

    fn wide(&mut self, n: usize, a: f32) -> Outcome {
        if self.held[WIDE] != a {
            self.held[WIDE] = a;
            for index in 1..16 {
                self.set(WIDE, index, a)?;
            }
        }
        self.launch(&self.set_up.queue, WIDE, &[n], None)
    }

    fn grid(&mut self, _: &[usize], padded: &[usize]) -> Outcome {
        let (width, height) = pitches(padded);
        self.set(GRID, 0, width)?;
        self.set(GRID, 1, height)?;
        self.launch(&self.set_up.queue, GRID, padded, Some(&[256, 1, 1]))
    }

    fn upload(&mut self) -> Outcome {
        self.transfer(
            &self.set_up.queue,
            &self.set_up.arrays[Y],
            Direction::Upload,
            0,
            1,
        )
    }

    fn download(&mut self) -> Outcome {
        self.transfer(
            &self.set_up.queue,
            &self.set_up.arrays[Y],
            Direction::Download,
            0,
            1,
        )
    }

    fn temporary(&mut self) -> Outcome {
        if self.spare.is_empty() {
            self.spare.push(self.set_up.filled(TEMPORARY, 0.0)?);
            self.set(SAXPY, 1, self.spare[0].get())?;
        }
        let queue = self.set_up.queue.get();
        let mem = self.spare[0].get();
        let ones = [1.0_f32; 32];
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
        self.set(SAXPY, 0, 1.0_f32)?;
        for index in 0..CHUNKS {
            let chunk = &self.spare[index % QUEUES];
            let queue = &self.queues[index % QUEUES];
            self.transfer(queue, chunk, Direction::Upload, index, CHUNKS)?;
            self.set(SAXPY, 2, chunk.get())?;
            for _ in 0..launches {
                self.launch(queue, SAXPY, &[len], None)?;
            }
            self.transfer(queue, chunk, Direction::Download, index, CHUNKS)?;
            queue.flush()?;
        }
        for queue in &self.queues {
            queue.finish()?;
        }
        Ok(self.host()[CHUNKS * len - 1])
    }
}
