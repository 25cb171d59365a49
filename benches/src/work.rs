//! The work that runs within one process. Each piece checks what it computed.

use std::time::Instant;

use focal_runtime::{Device, DeviceKind};

use crate::Outcome;
use crate::library::{self, CHUNKS, FOCAL, Library, NAMES, OCL, OPENCL3, QUEUES, RAW};
use crate::times::Times;

/// Some rows have a fifth contender: Focal again, doing something else to compare with.
const OTHER: usize = NAMES.len();

pub struct Bench {
    libraries: Vec<Box<dyn Library>>,
    pub device: Device,
    is_gpu: bool,
    /// The steps that each contender has taken in this row.
    steps: [usize; OTHER + 1],
}

impl Bench {
    pub fn new(device: &Device) -> Outcome<Self> {
        let mut libraries = Vec::new();
        for name in NAMES {
            libraries.push(library::open(name, device)?);
        }
        libraries.push(library::open(NAMES[FOCAL], device)?);
        Ok(Self {
            libraries,
            device: device.clone(),
            is_gpu: device.kind() == DeviceKind::Gpu,
            steps: [0; OTHER + 1],
        })
    }

    fn prepare(&mut self, len: usize) -> Outcome {
        self.steps = [0; OTHER + 1];
        for library in &mut self.libraries {
            library.allocate(len)?;
            library.load()?;
        }
        Ok(())
    }

    /// The mean seconds of a step, including the wait for the queue. An untimed step comes first.
    fn time(
        &mut self,
        who: usize,
        repeats: usize,
        step: impl Fn(&mut dyn Library, usize) -> Outcome,
    ) -> Outcome<f64> {
        let library = &mut *self.libraries[who];
        let first = self.steps[who];
        step(library, first)?;
        library.finish()?;

        let start = Instant::now();
        for index in 1..=repeats {
            step(library, first + index)?;
        }
        library.finish()?;
        self.steps[who] += 1 + repeats;
        Ok(start.elapsed().as_secs_f64() / repeats as f64)
    }

    /// Checks the first `n` elements of each `y` against what its number of steps should give.
    fn check(&mut self, n: usize, expected: impl Fn(usize, usize) -> usize) -> Outcome {
        for (library, &steps) in self.libraries.iter_mut().zip(&self.steps) {
            if steps == 0 {
                continue;
            }
            library.host().fill(-1.0);
            library.download()?;
            for (at, &found) in library.host()[..n].iter().enumerate() {
                let wanted = expected(steps, at);
                if found != wanted as f32 {
                    return Err(format!("element {at} is {found}, not {wanted}").into());
                }
            }
        }
        Ok(())
    }

    pub fn small_launches(&mut self) -> Outcome {
        for (arguments, changes) in [(3, false), (3, true), (16, false), (16, true)] {
            self.prepare(64)?;
            let step = |library: &mut dyn Library, index: usize| {
                let a = if changes && index % 2 == 1 { 2.0 } else { 1.0 };
                if arguments == 3 {
                    library.saxpy(64, a)
                } else {
                    library.wide(64, a)
                }
            };
            let times = Times::take(NAMES.len(), 201, |who| self.time(who, 1000, step))?;
            // With changing values, every second step adds 2.
            self.check(
                64,
                |steps, _| if changes { steps + steps / 2 } else { steps },
            )?;
            let values = if changes { "new" } else { "same" };
            let work = format!("Small launch, {arguments} arguments, {values} values");
            times.print(&work, "");
        }
        Ok(())
    }

    pub fn large_saxpy(&mut self) -> Outcome {
        let n = if self.is_gpu { 1 << 28 } else { 1 << 25 };
        let groups = [64, 128, 256, 512, 1024];
        self.prepare(n)?;
        let step = |library: &mut dyn Library, _| library.saxpy(n, 1.0);
        let trials = Times::take(groups.len(), 5, |group| {
            self.libraries[RAW].tune(Some(groups[group]));
            self.time(RAW, 3, step)
        })?;
        let best = (0..groups.len())
            .min_by(|&a, &b| trials.median(a).total_cmp(&trials.median(b)))
            .unwrap_or(0);
        self.libraries[RAW].tune(Some(groups[best]));
        let times = Times::take(NAMES.len(), 21, |who| self.time(who, 3, step))?;
        self.check(n, |steps, _| steps)?;
        let note = format!(
            "{:.0} GB/s; raw in groups of {}",
            12e-9 * n as f64 / times.median(FOCAL),
            groups[best]
        );
        times.print(&format!("saxpy, {} MiB arrays", n >> 18), &note);
        Ok(())
    }

    pub fn prime_sizes(&mut self) -> Outcome {
        for (prime, round) in [
            (&[16_777_213][..], &[1 << 24][..]),
            (&[4093; 2], &[4096; 2]),
            (&[251; 3], &[256; 3]),
        ] {
            let items: usize = prime.iter().product();
            self.prepare(1 << 24)?;
            let fast_repeats = if self.is_gpu { 50 } else { 3 };
            let times = Times::take(OTHER + 1, 15, |who| {
                let size = if who == OTHER { round } else { prime };
                // These two launch the prime size as it is, which is very slow.
                let repeats = if who == OCL || who == OPENCL3 {
                    1
                } else {
                    fast_repeats
                };
                self.time(who, repeats, |library, _| library.grid(size, round))
            })?;
            self.check(items, |steps, _| steps)?;
            let per_item = times.ratio(OTHER) * f64::from(1 << 24) / items as f64;
            times.print(
                &format!("Prime size {prime:?}"),
                &format!("{per_item:.2} × Focal at {round:?}, per item"),
            );
        }
        Ok(())
    }

    pub fn transfers(&mut self) -> Outcome {
        for (size, n, repeats, rounds) in [("256 MiB", 1 << 26, 1, 15), ("4 KiB", 1 << 10, 200, 41)]
        {
            self.prepare(n)?;
            for library in &mut self.libraries {
                for (at, value) in library.host().iter_mut().enumerate() {
                    *value = (at % 9973) as f32;
                }
            }
            let up = Times::take(NAMES.len(), rounds, |who| {
                self.time(who, repeats, |library, _| library.upload())
            })?;
            let down = Times::take(NAMES.len(), rounds, |who| {
                self.time(who, repeats, |library, _| library.download())
            })?;
            self.check(n, |_, at| at % 9973)?;
            for (direction, times) in [("Upload", up), ("Download", down)] {
                times.print(
                    &format!("{direction} {size}"),
                    &format!("{:.1} GB/s", 4e-9 * n as f64 / times.median(FOCAL)),
                );
            }
        }
        Ok(())
    }

    pub fn temporaries(&mut self) -> Outcome {
        self.prepare(1)?;
        let times = Times::take(NAMES.len(), 101, |who| {
            self.time(who, 50, |library, _| library.temporary())
        })?;
        self.check(1, |steps, _| steps)?;
        times.print("4 MiB temporary: create, fill, launch, drop", "");
        Ok(())
    }

    pub fn pipelines(&mut self) -> Outcome {
        // On a GPU, one launch takes far less time than a transfer, and 20 take about as long.
        for launches in [1, 20] {
            self.prepare(if self.is_gpu { 1 << 26 } else { 1 << 24 })?;
            let times = Times::take(OTHER + 1, 11, |who| {
                self.time(who, 1, |library, index| {
                    let last = library.pipeline(if who == OTHER { 1 } else { QUEUES }, launches)?;
                    let expected = (launches * (index + 1)) as f32;
                    if last == expected {
                        Ok(())
                    } else {
                        Err(format!("the pipeline gave {last}, not {expected}").into())
                    }
                })
            })?;
            let note = format!(
                "{:.2} × as fast as Focal on one queue",
                1.0 / times.ratio(OTHER)
            );
            times.print(
                &format!("{CHUNKS} chunks: upload, {launches} × saxpy, download"),
                &note,
            );
        }
        Ok(())
    }
}
