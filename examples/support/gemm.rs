//! The space of `kernels/gemm.cl`, which the example and the tuner's benchmark both search.

use focal_runtime::NdRange;
use focal_tuner::{Config, Tuner};

/// The search for matrices of side `n`.
pub fn tuner(n: usize) -> Tuner<'static> {
    Tuner::new("gemm")
        .parameter("TILE_M", [32, 64, 128])
        .parameter("TILE_N", [32, 64, 128])
        .parameter("TILE_K", [8, 16, 32])
        .parameter("ITEM_M", [2, 4, 8])
        .parameter("ITEM_N", [2, 4, 8])
        .restrict(has_fitting_group)
        .restrict(move |config| n.is_multiple_of(config["TILE_M"].max(config["TILE_N"])))
        .problem(n)
}

/// Whether a work-group has a sensible size, and can load each tile in whole rounds.
fn has_fitting_group(config: &Config) -> bool {
    let rows = config["TILE_M"];
    let columns = config["TILE_N"];
    let group = rows / config["ITEM_M"] * columns / config["ITEM_N"];
    let smaller_tile = rows.min(columns) * config["TILE_K"];
    (64..=512).contains(&group) && smaller_tile.is_multiple_of(group)
}

/// It needs no local size, because the kernel declares that.
pub fn range(n: usize, config: &Config) -> NdRange<[usize; 2]> {
    NdRange::new([n / config["ITEM_N"], n / config["ITEM_M"]])
}

/// Numbers from -1 to 1, with no period that a wrong index could hide behind.
pub fn matrix(n: usize, prime: f64) -> Vec<f32> {
    let entry = |index: usize| (index as f64 * prime.sqrt()).sin() as f32;
    (0..n * n).map(entry).collect()
}
