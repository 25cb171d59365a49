//! The heat solver split over MPI ranks. Each rank takes a device of its machine, and the halos
//! travel through pinned memory.
//!
//! Usage: `mpirun -n RANKS heat-mpi [SIDE [STEPS]]`

#[path = "../../support/plate.rs"]
mod plate;
#[path = "../../support/slab.rs"]
mod slab;
#[path = "../../support/mod.rs"]
mod support;

use focal_runtime::{Context, Device, Pinned, cl_kernels};
use mpi::point_to_point::send_receive_into;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Source};
use slab::Slab;

#[cl_kernels("../../kernels/heat.cl")]
mod kernels {}

/// One border of a rank's slab.
struct Side {
    neighbour: i32,
    /// The row that the neighbour needs.
    edge: usize,
    /// The row that the neighbour fills.
    halo: usize,
}

/// The ranks of one machine take turns at the devices of its best platform.
fn local_device(world: &SimpleCommunicator) -> support::Outcome<Device> {
    let local_rank = world.split_shared(world.rank()).rank() as usize;
    let best = Context::new()?.device().clone();
    let mut devices = Device::all()?;
    devices.retain(|device| device.platform() == best.platform() && device.kind() == best.kind());
    Ok(devices.swap_remove(local_rank % devices.len()))
}

fn heat(world: &SimpleCommunicator) -> support::Outcome {
    let rank = world.rank();
    let ranks = world.size();
    let smallest = 8.max(ranks as usize + 2);
    let n = support::argument(1, "the side", 256.max(smallest), smallest..=8192)?;
    let steps = support::argument(2, "the number of steps", 500, 1..=1 << 30)?;
    let ctx = Context::with_devices(&[local_device(world)?])?;
    let q = ctx.queue();
    let rows = slab::rows(n, rank as usize, ranks as usize);
    println!("rank {rank}: rows {rows:?} on {}", ctx.device());
    let mut slab = Slab::new(q.clone(), n, rows)?;

    let mut sides = Vec::new();
    if rank + 1 < ranks {
        sides.push(Side {
            neighbour: rank + 1,
            edge: slab.height,
            halo: slab.height + 1,
        });
    }
    if rank > 0 {
        sides.push(Side {
            neighbour: rank - 1,
            edge: 1,
            halo: 0,
        });
    }
    // Even ranks look down first and odd ranks look up first, so all pairs exchange at once.
    if rank % 2 == 1 {
        sides.reverse();
    }

    let mut outgoing = Pinned::zeroed(&ctx, n)?;
    let mut incoming = Pinned::zeroed(&ctx, n)?;
    for _ in 0..steps {
        slab.step()?;
        for side in &sides {
            let neighbour = world.process_at_rank(side.neighbour);
            slab.row(side.edge)?.read(&q, &mut outgoing)?;
            send_receive_into(&outgoing[..], &neighbour, &mut incoming[..], &neighbour);
            slab.row(side.halo)?.write(&q, &incoming)?;
        }
    }

    let mut field = slab.to_vec()?;
    if rank > 0 {
        world.process_at_rank(0).send(&field[..]);
        return Ok(());
    }
    for other in 1..ranks {
        let (rows, _status) = world.process_at_rank(other).receive_vec::<f32>();
        field.extend(rows);
    }
    slab::check(q, n, steps, &field)
}

fn main() -> std::process::ExitCode {
    support::run(|| {
        let universe = mpi::initialize().ok_or("MPI could not start")?;
        let world = universe.world();
        // The other ranks would wait for this one for ever.
        heat(&world).map_err(|error| {
            eprintln!("error on rank {}: {error}", world.rank());
            world.abort(1)
        })
    })
}
