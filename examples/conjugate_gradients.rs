//! Conjugate gradients on a sparse matrix, checked against a known solution.
//!
//! Usage: `conjugate_gradients [SIDE]`. There are `SIDE * SIDE` unknowns.
//!
//! The matrix's product is the example's own kernel. The rest is `dot` and `assign`.

mod support;

use focal_algorithms::prelude::*;
use focal_runtime::{Buffer, Context, Queue, cl_kernels};

#[cl_kernels("kernels/conjugate_gradients.cl", functions = ["axpy"])]
mod kernels {}

/// Each node's conductance to the ground. It keeps the condition number below 250 at any size.
const LEAK: f32 = 0.05;
/// The solver stops when the residual's norm has fallen by this factor.
const GOAL: f32 = 1e-6;
/// For that condition number and that goal, theory promises fewer than 140.
const MOST_ITERATIONS: usize = 200;

/// A square matrix in CSR form. See `multiply` in `conjugate_gradients.cl`.
struct Matrix {
    row_starts: Vec<u32>,
    columns: Vec<u32>,
    values: Vec<f32>,
}

impl Matrix {
    /// A square grid of unequal resistors. Its matrix is symmetric and positive definite.
    fn network(side: usize) -> Self {
        let mut row_starts = vec![0];
        let mut columns = Vec::new();
        let mut values = Vec::new();
        for node in 0..side * side {
            let mut diagonal = LEAK;
            for other in neighbours(node, side) {
                let conductance = 0.5 + spread(node + other, 2.0);
                diagonal += conductance;
                columns.push(other as u32);
                values.push(-conductance);
            }
            columns.push(node as u32);
            values.push(diagonal);
            row_starts.push(columns.len() as u32);
        }
        Self {
            row_starts,
            columns,
            values,
        }
    }

    /// The product with `x`, computed on the host in `f64`.
    fn times(&self, x: &[f32]) -> Vec<f32> {
        let term = |entry: usize| {
            let column = self.columns[entry] as usize;
            f64::from(self.values[entry]) * f64::from(x[column])
        };
        let row = |ends: &[u32]| {
            let entries = ends[0] as usize..ends[1] as usize;
            entries.map(term).sum::<f64>() as f32
        };
        self.row_starts.windows(2).map(row).collect()
    }
}

fn neighbours(node: usize, side: usize) -> impl Iterator<Item = usize> {
    let x = node % side;
    let y = node / side;
    let above = (y > 0).then(|| node - side);
    let left = (x > 0).then(|| node - 1);
    let right = (x + 1 < side).then_some(node + 1);
    let below = (y + 1 < side).then_some(node + side);
    [above, left, right, below].into_iter().flatten()
}

/// A number from 0 to 1. The multiples of an irrational number have evenly spread fractions.
fn spread(i: usize, prime: f64) -> f32 {
    ((i + 1) as f64 * prime.sqrt()).fract() as f32
}

/// The `x` for which `matrix` times `x` is `b`.
fn solve(q: &Queue, matrix: &Matrix, b: &[f32]) -> support::Outcome<Vec<f32>> {
    let n = b.len();
    let multiply = kernels::Multiply::new(q.context())?;
    let row_starts = Buffer::from_slice(q, &matrix.row_starts)?;
    let columns = Buffer::from_slice(q, &matrix.columns)?;
    let values = Buffer::from_slice(q, &matrix.values)?;

    let x = Buffer::<f32>::zeroed(q, n)?;
    let residual = Buffer::from_slice(q, b)?;
    let direction = residual.duplicate(q)?;
    let product = Buffer::zeroed(q, n)?;
    let mut squared_norm = residual.dot(q, &residual)?;
    let small_enough = GOAL * GOAL * squared_norm;

    for iteration in 1..=MOST_ITERATIONS {
        multiply.launch(q, n, &row_starts, &columns, &values, &direction, &product)?;
        let step = squared_norm / direction.dot(q, &product)?;
        x.assign(q, kernels::Axpy, (step, &direction, &x))?;
        residual.assign(q, kernels::Axpy, (-step, &product, &residual))?;

        let before = squared_norm;
        squared_norm = residual.dot(q, &residual)?;
        if squared_norm <= small_enough {
            println!("converged in iteration {iteration}");
            return Ok(x.to_vec(q)?);
        }
        let carried = squared_norm / before;
        direction.assign(q, kernels::Axpy, (carried, &direction, &residual))?;
    }
    Err(format!("no convergence in {MOST_ITERATIONS} iterations").into())
}

/// The norm of the difference, as a share of the norm of `expected`.
fn relative_error(got: &[f32], expected: &[f32]) -> f32 {
    let square = |value: f32| f64::from(value).powi(2);
    let missed: f64 = got.iter().zip(expected).map(|(a, b)| square(a - b)).sum();
    let whole: f64 = expected.iter().copied().map(square).sum();
    (missed / whole).sqrt() as f32
}

fn conjugate_gradients() -> support::Outcome {
    let side = support::argument(1, "the side", 400, 1..=2048)?;
    let ctx = Context::new()?;
    let n = side * side;
    let matrix = Matrix::network(side);
    let known: Vec<f32> = (0..n).map(|node| spread(node, 3.0)).collect();
    let b = matrix.times(&known);
    let entries = matrix.values.len();
    println!("{n} unknowns and {entries} entries on {}", ctx.device());

    let x = solve(&ctx.queue(), &matrix, &b)?;

    // The solver only updates its residual, so rounding takes that away from the true one.
    let error = relative_error(&matrix.times(&x), &b);
    support::verdict("true residual", error, 2.0 * GOAL)?;
    support::verdict("solution", relative_error(&x, &known), 5e-5)
}

fn main() -> std::process::ExitCode {
    support::run(conjugate_gradients)
}
