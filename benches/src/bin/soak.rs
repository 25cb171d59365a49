//! 10 million launches and 1 million temporary buffers on 8 threads. Fails if the resident memory at the end is
//! more than 10% above that after the first tenth. Linux only.

use focal_runtime::{Buffer, Context, Queue, Result, cl_kernels};

#[cl_kernels("bench.cl")]
mod kernels {}

const THREADS: usize = 8;
/// Of each thread in each tenth. Each temporary is used by 10 launches.
const TEMPORARIES: usize = 1_000_000 / THREADS / 10;

fn resident_kib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status
        .split_once("VmRSS:")?
        .1
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}

/// Whether the result is right. `x` is read by every thread.
fn work(q: &Queue, saxpy: &kernels::Saxpy, x: &Buffer<f32>) -> Result<bool> {
    let y = Buffer::zeroed(q, 64)?;
    for index in 0..TEMPORARIES {
        let temporary = Buffer::zeroed(q, 64 + index % 200)?;
        (0..9).try_for_each(|_| saxpy.launch(q, 64, 1.0, x, &temporary).map(drop))?;
        let added = saxpy.launch(q, 64, 1.0, &temporary, &y)?;
        // A queue that the host never waits for grows in any driver.
        if index % 20 == 0 {
            added.wait()?;
        }
    }
    Ok(y.to_vec(q)? == [9.0 * TEMPORARIES as f32; 64])
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let ctx = Context::new()?;
    let (saxpy, x) = (
        kernels::Saxpy::new(&ctx)?,
        Buffer::filled(&ctx.queue(), 64, 1.0)?,
    );
    let mut sizes: Vec<u64> = Vec::new();
    for tenth in 1..=10 {
        // Half the threads share the default queue, and the others make new ones.
        let queue = |thread: usize| {
            if thread.is_multiple_of(2) {
                Ok(ctx.queue())
            } else {
                Queue::new(&ctx)
            }
        };
        let (queues, saxpy, x) = (
            (0..THREADS).map(queue).collect::<Result<Vec<Queue>>>()?,
            &saxpy,
            &x,
        );
        let outcomes: Vec<_> = std::thread::scope(|scope| {
            let threads: Vec<_> = queues
                .iter()
                .map(|q| scope.spawn(move || work(q, saxpy, x)))
                .collect();
            threads.into_iter().map(|thread| thread.join()).collect()
        });
        for outcome in outcomes {
            if !outcome.map_err(|_| "a thread panicked")?? {
                return Err("a result is wrong".into());
            }
        }
        sizes.push(resident_kib().ok_or("the resident size can't be read")?);
        println!(
            "{tenth} million launches: {} KiB resident",
            sizes[tenth - 1]
        );
    }
    let growth = sizes[9] as f64 / sizes[0] as f64;
    println!(
        "{growth:.3} times the memory after the first tenth, on {}",
        ctx.device()
    );
    if growth <= 1.1 {
        Ok(())
    } else {
        Err("the memory grew".into())
    }
}
