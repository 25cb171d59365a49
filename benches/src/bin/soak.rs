//! 10 million launches and 1 million temporary buffers on 8 threads. It fails if the resident
//! memory at the end is more than 10% above that after the first tenth. Linux only.

use focal_runtime::{Buffer, Context, Queue, Result, cl_kernels};

#[cl_kernels("bench.cl")]
mod kernels {}

const THREADS: usize = 8;
/// How many each thread makes in each tenth of the run. 10 launches use each one.
const TEMPORARIES: usize = 1_000_000 / THREADS / 10;

fn resident_kib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let (_, rest) = status.split_once("VmRSS:")?;
    rest.split_whitespace().next()?.parse().ok()
}

/// Returns whether the result is right. Every thread reads `x`.
fn work(q: &Queue, saxpy: &kernels::Saxpy, x: &Buffer<f32>) -> Result<bool> {
    let y = Buffer::zeroed(q, 64)?;
    for index in 0..TEMPORARIES {
        let temporary = Buffer::zeroed(q, 64 + index % 200)?;
        for _ in 0..9 {
            saxpy.launch(q, 64, 1.0, x, &temporary)?;
        }
        let added = saxpy.launch(q, 64, 1.0, &temporary, &y)?;
        // This keeps the backlog short, so that its size doesn't hide a slow leak.
        if index % 20 == 0 {
            added.wait()?;
        }
    }
    Ok(y.to_vec(q)? == [9.0 * TEMPORARIES as f32; 64])
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let ctx = Context::new()?;
    let saxpy = kernels::Saxpy::new(&ctx)?;
    let x = Buffer::filled(&ctx.queue(), 64, 1.0)?;
    let mut sizes: Vec<u64> = Vec::new();
    for tenth in 1..=10 {
        // Half the threads share the default queue, and the others make new ones.
        let mut queues = Vec::new();
        for _ in 0..THREADS / 2 {
            queues.push(ctx.queue());
            queues.push(Queue::new(&ctx)?);
        }
        let outcomes: Vec<_> = std::thread::scope(|scope| {
            let mut threads = Vec::new();
            for q in &queues {
                threads.push(scope.spawn(|| work(q, &saxpy, &x)));
            }
            threads.into_iter().map(|thread| thread.join()).collect()
        });
        for outcome in outcomes {
            let is_right = outcome.map_err(|_| "a thread panicked")??;
            if !is_right {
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
