//! Checks the algorithms on more than 2^32 elements, against the host. It needs about 40 GB on the
//! device, and 30 GB on the host.

use std::process::ExitCode;

use focal_algorithms::prelude::*;
use focal_runtime::{Buffer, Context, Queue, Result, cl_kernels};

#[cl_kernels(
    source = "bool is_nonzero(ushort x) { return x != 0; }
              uint widen(ushort x) { return x; }",
    functions = ["is_nonzero", "widen"]
)]
mod functions {}

const LEN: usize = (1 << 32) + (1 << 20) + 3;
const VALUES: usize = 1 << 16;

/// The same elements on both sides.
struct Data {
    q: Queue,
    device: Buffer<u16>,
    host: Vec<u16>,
}

impl Data {
    /// The greatest value occurs only beyond position 2^32.
    fn new(ctx: &Context) -> Result<Self> {
        let q = ctx.queue();
        let device = Buffer::scratch(&q, LEN)?;
        Random::new(1).uniform(&q, &device)?;
        let mut host: Vec<u16> = device.to_vec(&q)?;
        for value in &mut host[..1 << 32] {
            *value = (*value).min(u16::MAX - 1);
        }
        device.write(&q, &host)?;
        Ok(Self { q, device, host })
    }

    fn holds(&self, found: &Buffer<u16>, expected: impl Iterator<Item = u16>) -> Result<bool> {
        Ok(found.to_vec(&self.q)?.into_iter().eq(expected))
    }

    fn reductions_agree(&self) -> Result<bool> {
        let sum = self.host.iter().copied().fold(0, u16::wrapping_add);
        let greatest = self.host.iter().position(|&value| value == u16::MAX);
        Ok(self.device.sum(&self.q)? == sum && self.device.argmax(&self.q)? == greatest)
    }

    fn scan_agrees(&self) -> Result<bool> {
        let out = Buffer::scratch(&self.q, LEN)?;
        self.device.inclusive_sum(&self.q, &out)?;
        let mut sum: u16 = 0;
        let sums = self.host.iter().map(|&value| {
            sum = sum.wrapping_add(value);
            sum
        });
        self.holds(&out, sums)
    }

    fn filter_agrees(&self) -> Result<bool> {
        let kept = self.device.filter(&self.q, functions::IsNonzero)?;
        self.holds(&kept, self.host.iter().copied().filter(|&value| value != 0))
    }

    /// Each element goes to the place that its right neighbour names.
    fn scatter_agrees(&self) -> Result<bool> {
        let indices = Buffer::<u32>::scratch(&self.q, LEN - 1)?;
        indices.assign(&self.q, functions::Widen, (&self.device.slice(1..)?,))?;
        let out = Buffer::zeroed(&self.q, VALUES)?;
        self.device
            .slice(..LEN - 1)?
            .scatter(&self.q, &indices, &out)?;
        let mut expected: Vec<u16> = vec![0; VALUES];
        for pair in self.host.windows(2) {
            expected[usize::from(pair[1])] = pair[0];
        }
        self.holds(&out, expected.into_iter())
    }

    fn histogram_and_sort_agree(&self) -> Result<bool> {
        let mut counts: Vec<u32> = vec![0; VALUES];
        for &value in &self.host {
            counts[usize::from(value)] += 1;
        }
        let found = self.device.histogram(&self.q, .., VALUES)?;
        let sorted = self.device.duplicate(&self.q)?;
        sorted.sort(&self.q)?;
        let runs = (0..=u16::MAX).zip(&counts);
        let expected = runs.flat_map(|(value, &count)| std::iter::repeat_n(value, count as usize));
        Ok(found.to_vec(&self.q)? == counts && self.holds(&sorted, expected)?)
    }
}

fn report(what: &str, agrees: bool) -> bool {
    println!("{what}: {}", if agrees { "right" } else { "WRONG" });
    agrees
}

fn main() -> Result<ExitCode> {
    let ctx = Context::new()?;
    println!("{LEN} elements of `u16` on {}", ctx.device());
    let data = Data::new(&ctx)?;
    let verdicts = [
        report("sum and argmax", data.reductions_agree()?),
        report("inclusive_sum", data.scan_agrees()?),
        report("filter", data.filter_agrees()?),
        report("assign and scatter", data.scatter_agrees()?),
        report("histogram and sort", data.histogram_and_sort_agree()?),
    ];
    Ok(ExitCode::from(u8::from(verdicts.contains(&false))))
}
