//! The data and the launch of each kernel of `guards.cl`.

use focal_runtime::{Buffer, DynKernel, Event, Float4, NdRange, Queue, Result, WorkSize, args};

/// The entries in a row of the sparse matrix, and the edges of a node.
const DEGREE: usize = 16;
/// How far those lie from the diagonal at most, as in a mesh.
const BAND: usize = 4096;
const GROUP: usize = 128;

type Launch = Box<dyn Fn(&Queue, &DynKernel) -> Result<Event>>;

pub struct Work {
    pub kernel: &'static str,
    /// The steps of its inner loop, by which runs of different sizes are compared.
    pub steps: usize,
    pub launch: Launch,
    /// The bits of what it writes.
    pub output: Buffer<u32>,
}

/// A number below `limit` that looks random.
fn scatter(index: usize, limit: usize) -> usize {
    let mixed = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 33) as usize % limit
}

fn integers(q: &Queue, len: usize, value: impl Fn(usize) -> usize) -> Result<Buffer<i32>> {
    Buffer::from_slice(
        q,
        &Vec::from_iter((0..len).map(|index| value(index) as i32)),
    )
}

/// Multiples of 1/8 below `limit`.
fn floats(q: &Queue, len: usize, limit: usize) -> Result<Buffer<f32>> {
    let value = |index: usize| scatter(index, 8 * limit) as f32 / 8.0;
    Buffer::from_slice(q, &Vec::from_iter((0..len).map(value)))
}

fn in_groups(items: usize) -> impl WorkSize {
    NdRange::new(items).local(GROUP)
}

fn in_tiles(side: usize) -> impl WorkSize {
    NdRange::new([side, side]).local([16, 16])
}

/// Where each row starts, and the column of each entry.
fn graph(q: &Queue, rows: usize) -> Result<[Buffer<i32>; 2]> {
    let starts = integers(q, rows + 1, |row| row * DEGREE)?;
    let column = |entry: usize| (entry / DEGREE + scatter(entry, BAND)) % rows;
    Ok([starts, integers(q, rows * DEGREE, column)?])
}

/// Each function makes work on about `size` elements, which is a power of 4.
pub const ALL: [fn(&Queue, usize) -> Result<Work>; 9] = [
    sparse_product,
    histogram,
    tiled_product,
    stencil,
    traversal,
    n_body,
    deposit,
    search,
    gather,
];

fn sparse_product(q: &Queue, size: usize) -> Result<Work> {
    let rows = size / DEGREE;
    let [starts, columns] = graph(q, rows)?;
    let values = floats(q, size, 4)?;
    let x = floats(q, rows, 4)?;
    let y = Buffer::<f32>::zeroed(q, rows)?;
    Ok(Work {
        kernel: "sparse_product",
        steps: size,
        output: y.cast()?,
        launch: Box::new(move |q, kernel| {
            kernel.launch(
                q,
                in_groups(rows),
                &args![&starts, &columns, &values, &x, &y],
            )
        }),
    })
}

fn histogram(q: &Queue, size: usize) -> Result<Work> {
    let keys = integers(q, size, |index| scatter(index, 256))?;
    let totals = Buffer::<i32>::zeroed(q, 256)?;
    let items = (size / 64).max(GROUP);
    Ok(Work {
        kernel: "histogram",
        steps: size,
        output: totals.cast()?,
        launch: Box::new(move |q, kernel| {
            kernel.launch(q, in_groups(items), &args![&keys, size as i32, &totals])
        }),
    })
}

fn tiled_product(q: &Queue, size: usize) -> Result<Work> {
    let side = (size.isqrt() / 8).max(16);
    let a = floats(q, side * side, 2)?;
    let c = Buffer::<f32>::zeroed(q, side * side)?;
    Ok(Work {
        kernel: "tiled_product",
        steps: side.pow(3),
        output: c.cast()?,
        launch: Box::new(move |q, kernel| {
            kernel.launch(q, in_tiles(side), &args![side as i32, &a, &a, &c])
        }),
    })
}

fn stencil(q: &Queue, size: usize) -> Result<Work> {
    let side = size.isqrt();
    let from = floats(q, size, 100)?;
    let to = Buffer::<f32>::zeroed(q, size)?;
    Ok(Work {
        kernel: "stencil",
        steps: size,
        output: to.cast()?,
        launch: Box::new(move |q, kernel| {
            kernel.launch(q, in_tiles(side), &args![side as i32, &from, &to])
        }),
    })
}

fn traversal(q: &Queue, size: usize) -> Result<Work> {
    let nodes = size / DEGREE;
    let [starts, neighbours] = graph(q, nodes)?;
    let levels = integers(q, nodes, |node| scatter(node, 3))?;
    let reached = Buffer::<i32>::zeroed(q, nodes)?;
    Ok(Work {
        kernel: "traversal",
        steps: size,
        output: reached.cast()?,
        launch: Box::new(move |q, kernel| {
            kernel.launch(
                q,
                in_groups(nodes),
                &args![&starts, &neighbours, &levels, 1, &reached],
            )
        }),
    })
}

fn n_body(q: &Queue, size: usize) -> Result<Work> {
    let count = (2 * size.isqrt()).max(GROUP);
    let bodies = floats(q, 4 * count, 100)?.cast::<Float4>()?;
    let forces = Buffer::<Float4>::zeroed(q, count)?;
    Ok(Work {
        kernel: "n_body",
        steps: count * count,
        output: forces.cast()?,
        launch: Box::new(move |q, kernel| {
            kernel.launch(q, in_groups(count), &args![&bodies, &forces])
        }),
    })
}

fn deposit(q: &Queue, size: usize) -> Result<Work> {
    let count = size / 4;
    let places = floats(q, count, count / 16)?;
    let cells = Buffer::<i32>::zeroed(q, count / 16 + 1)?;
    Ok(Work {
        kernel: "deposit",
        steps: count,
        output: cells.cast()?,
        launch: Box::new(move |q, kernel| {
            kernel.launch(q, in_groups(count), &args![&places, &cells])
        }),
    })
}

fn search(q: &Queue, size: usize) -> Result<Work> {
    const SORTED: usize = 1 << 16;
    let count = size / 4;
    let sorted = Buffer::from_slice(q, &Vec::from_iter((0..SORTED).map(|value| value as f32)))?;
    let wanted = floats(q, count, SORTED)?;
    let found = Buffer::<i32>::zeroed(q, count)?;
    Ok(Work {
        kernel: "search",
        steps: count,
        output: found.cast()?,
        launch: Box::new(move |q, kernel| {
            kernel.launch(
                q,
                in_groups(count),
                &args![&sorted, SORTED as i32, &wanted, &found],
            )
        }),
    })
}

pub fn gather(q: &Queue, size: usize) -> Result<Work> {
    let order = integers(q, size, |index| (index + scatter(index, BAND)) % size)?;
    let from = floats(q, size, 100)?;
    let to = Buffer::<f32>::zeroed(q, size)?;
    Ok(Work {
        kernel: "gather",
        steps: size,
        output: to.cast()?,
        launch: Box::new(move |q, kernel| {
            kernel.launch(q, in_groups(size), &args![&order, &from, &to])
        }),
    })
}
