//! The launches that count a histogram's bins.

use bytemuck::Zeroable;
use focal_runtime::{Buffer, BuildOptions, Local, Readable, Result, cl_kernels};

use crate::bins::{Bins, Rule};
use crate::call::Call;
use crate::number::Number;
use crate::place::Place;
use crate::plan::{Path, Shape, WARP};

#[cl_kernels(
    "kernels/add_rows.cl",
    "kernels/count_bins.cl",
    "kernels/count_rows.cl",
    define = ["FOCAL_GROUP=1"]
)]
mod kernels {}

use kernels::types::Binning;

/// A group keeps several copies of few bins, up to this many counters in all.
const COUNTERS_FOR_COPIES: usize = 2048;

/// There must be fewer than 2³² elements.
pub(crate) fn count<T: Number>(
    call: &Call<'_>,
    elements: &Buffer<T, impl Readable>,
    bins: &Bins,
) -> Result<Buffer<u32>> {
    let counts = Buffer::scratch(call.q, bins.count)
        .map_err(|error| error.during(format_args!("making room for {} bins", bins.count)))?;
    if elements.is_empty() {
        counts.fill(call.q, 0)?;
    } else if call.plan.path == Path::Serial {
        count_serially(call, elements, bins, &counts)?;
    } else {
        count_in_groups(call, elements, bins, &counts)?;
    }
    Ok(counts)
}

fn count_serially<T: Number>(
    call: &Call<'_>,
    elements: &Buffer<T, impl Readable>,
    bins: &Bins,
    counts: &Buffer<u32>,
) -> Result<()> {
    let device = call.q.device();
    // Two rows never share a cache line.
    let row_len = (bins.count + 32).next_multiple_of(32);
    // A row must have enough elements to be worth clearing and adding.
    let useful_rows = elements
        .len()
        .div_ceil(Shape::SERIAL.items.max(8 * row_len));
    let row_count = useful_rows.min(8 * device.compute_units().max(1) as usize);
    let rows = call.zeroed_temporary::<u32>(row_count * row_len)?;

    let options = call.options("", Shape::SERIAL, bins.options::<T>());
    let count_rows = kernels::CountRows::with_options(call.context(), &options)?;
    let place = Place::of(elements);
    let arguments = kernels::CountRowsArgs {
        len: elements.len() as u64,
        elements: &place.bytes,
        elements_offset: place.offset,
        binning: binning(bins),
        share: elements.len().div_ceil(row_count) as u64,
        rows: &rows,
        row_len: row_len as u64,
    };
    count_rows.launch_named(call.q, Shape::SERIAL.groups(row_count), arguments)?;

    let options = call.options("totals", Shape::SERIAL, BuildOptions::new());
    let arguments = kernels::AddRowsArgs {
        rows: &rows,
        row_len: row_len as u64,
        row_count: row_count as u32,
        counts,
    };
    let add_rows = kernels::AddRows::with_options(call.context(), &options)?;
    add_rows.launch_named(call.q, bins.count, arguments)?;
    Ok(())
}

fn count_in_groups<T: Number>(
    call: &Call<'_>,
    elements: &Buffer<T, impl Readable>,
    bins: &Bins,
    counts: &Buffer<u32>,
) -> Result<()> {
    let device = call.q.device();
    // A driver may take some local memory for itself.
    let local_counters = device.local_memory().min(64 << 10).saturating_sub(1 << 10) / 4;
    let counts_locally = bins.count as u64 <= local_counters;
    let room_for_copies = COUNTERS_FOR_COPIES / bins.count;
    let copies: usize = 1 << room_for_copies.min(call.plan.group).clamp(1, WARP).ilog2();

    let shape = call.plan.streaming(16);
    let options = bins
        .options::<T>()
        .define("FOCAL_COUNTS_LOCALLY", u8::from(counts_locally));
    let options = call.options("", shape, options);
    let count_bins = kernels::CountBins::with_options(call.context(), &options)?;

    counts.fill(call.q, 0)?;
    let place = Place::of(elements);
    let arguments = kernels::CountBinsArgs {
        len: elements.len() as u64,
        elements: &place.bytes,
        elements_offset: place.offset,
        binning: binning(bins),
        seen: Local::new(if counts_locally {
            bins.count * copies
        } else {
            1
        }),
        copies: copies as u32,
        counts,
    };
    let range = call.busy_groups(shape, elements.len());
    count_bins.launch_named(call.q, range, arguments)?;
    Ok(())
}

fn binning(bins: &Bins) -> Binning {
    let common = Binning {
        bins: bins.count as u64,
        first: bins.first,
        last_offset: bins.last_offset,
        ..Zeroable::zeroed()
    };
    match &bins.rule {
        &Rule::Integer { whole, fraction } => Binning {
            whole,
            fraction_high: fraction[0],
            fraction_low: fraction[1],
            ..common
        },
        Rule::Float(scale) => Binning {
            origin: scale.origin,
            scale: scale.factor,
            shift: scale.shift.unwrap_or(0).into(),
            ..common
        },
    }
}
