//! The same work in each library. A peer makes the calls that its own documentation teaches.

mod focal;
mod ocl;
mod opencl3;
mod raw;

use focal_runtime::Device;

use crate::Outcome;

pub const NAMES: [&str; 4] = ["Focal", "ocl", "opencl3", "raw"];
/// The libraries' places in `NAMES`.
pub const FOCAL: usize = 0;
pub const OCL: usize = 1;
pub const OPENCL3: usize = 2;
pub const RAW: usize = 3;

/// The kernels' places in a library's list of them.
const SAXPY: usize = 0;
const WIDE: usize = 1;
const GRID: usize = 2;

/// The device arrays' places in a library's list of them.
const X: usize = 0;
const Y: usize = 1;

const SOURCE: &str = include_str!("../../bench.cl");

/// The elements of a temporary buffer: 4 MiB.
pub const TEMPORARY: usize = 1 << 20;
/// The chunks of a pipeline, and the most queues that it may use.
pub const CHUNKS: usize = 16;
pub const QUEUES: usize = 4;

/// A context, a queue, two device arrays `x` and `y`, and a host array, all of one length.
pub trait Library {
    /// Makes the arrays anew: `x` all 1, and the others all 0.
    fn allocate(&mut self, len: usize) -> Outcome;
    /// Builds the program and makes its kernels.
    fn load(&mut self) -> Outcome;
    fn host(&mut self) -> &mut [f32];
    fn finish(&mut self) -> Outcome;

    /// Adds `a` to the first `n` of `y`, through 3 arguments.
    fn saxpy(&mut self, n: usize, a: f32) -> Outcome;
    /// The same, through 16 arguments.
    fn wide(&mut self, n: usize, a: f32) -> Outcome;
    /// Adds 1 to each point of a grid in `y`. `padded` is a round size that holds the grid. Only
    /// the raw calls may use it.
    fn grid(&mut self, size: &[usize], padded: &[usize]) -> Outcome;
    /// Copies the host array to `y`.
    fn upload(&mut self) -> Outcome;
    /// Copies `y` to the host array.
    fn download(&mut self) -> Outcome;
    /// Makes a buffer of ones, adds its first element to `y`'s, and drops it.
    fn temporary(&mut self) -> Outcome;
    /// Adds `launches` to each element of a host array, and returns the last element. For each
    /// chunk, it uploads, launches that many times, and downloads.
    fn pipeline(&mut self, queues: usize, launches: usize) -> Outcome<f32>;

    /// Sets the work-group size of `saxpy`. Only the raw calls are tuned.
    fn tune(&mut self, _group: Option<usize>) {}
    /// Saves whatever makes the next process start faster, unless the library does that itself.
    fn save(&mut self) -> Outcome {
        Ok(())
    }
}

pub fn open(name: &str, device: &Device) -> Outcome<Box<dyn Library>> {
    Ok(match name {
        "Focal" => Box::new(focal::Focal::new(device)?),
        "ocl" => Box::new(ocl::Ocl::new(device)?),
        "opencl3" => Box::new(opencl3::Opencl3::new(device)?),
        _ => Box::new(raw::Raw::new(device)?),
    })
}

/// The width and height that `grid` is given.
fn pitches(size: &[usize]) -> (u64, u64) {
    let width = size[0];
    let height = size.get(1).copied().unwrap_or(1);
    (width as u64, height as u64)
}
