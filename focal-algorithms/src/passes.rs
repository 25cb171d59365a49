//! A stable radix sort, with one pass for each byte of the keys.

use focal_runtime::{Buffer, BuildOptions, ClType, DeviceKind, Event, Result, cl_kernels};

use crate::call::Call;
use crate::combine::Combine;
use crate::declare::{Declare, word_size};
use crate::fold::Inclusion;
use crate::number::Number;
use crate::place::Place;
use crate::plan::{Path, Plan, Shape};

#[cl_kernels(
    "kernels/count_passes.cl",
    "kernels/count_tiles.cl",
    "kernels/distribute.cl",
    define = ["FOCAL_GROUP=1"]
)]
mod kernels {}

const DIGITS: usize = 256;

/// From this length on, counts have 64 bits. Two bits of a count are flags.
const LEAST_LEN_FOR_WIDE_COUNTS: usize = 1 << 30;

/// Sorts `keys`. `values` is as long and apart from it, or else is empty.
pub(crate) fn sort<K: Number, V: ClType>(
    call: &Call<'_>,
    keys: &Buffer<K>,
    values: &Buffer<V>,
) -> Result<Event> {
    if keys.is_empty() {
        call.q.marker()
    } else if keys.len() < LEAST_LEN_FOR_WIDE_COUNTS {
        sort_counting_in::<u32, K, V>(call, keys, values)
    } else {
        sort_counting_in::<u64, K, V>(call, keys, values)
    }
}

pub(crate) fn sort_counting_in<C: Number, K: Number, V: ClType>(
    call: &Call<'_>,
    keys: &Buffer<K>,
    values: &Buffer<V>,
) -> Result<Event> {
    let len = keys.len();
    let has_values = !values.is_empty();
    let is_cpu = call.q.device().kind() == DeviceKind::Cpu;
    let shape = shape(call.plan, size_of::<K>().max(word_size::<V>()), has_values);
    let types = BuildOptions::new()
        .ordered::<K>()
        .declare_type::<C>("Count");
    let mut options = types
        .clone()
        .opaque::<V>()
        .define("FOCAL_HAS_VALUES", u8::from(has_values))
        .define("FOCAL_IS_CPU", u8::from(is_cpu));
    if shape.path == Path::Warps {
        // With one more register, only one group fits a multiprocessor. A pass then takes a third
        // longer.
        options = options.option("-cl-nv-maxrregcount=64");
    }
    let options = call.options("", shape, options);
    let distribute = kernels::Distribute::with_options(call.context(), &options)?;

    // Each pass writes all the pairs to the other side. So after a failure between two passes, the
    // user's buffers still hold them all.
    let spare_keys = call.temporary::<K>(len)?;
    let spare_values = call.temporary::<V>(values.len())?;
    let mut from = (Place::of(keys), Place::of(values));
    let mut to = (Place::of(&spare_keys), Place::of(&spare_values));
    let counter = Counter::<C>::new::<K>(call, shape, types, len, &from.0)?;

    let mut run = |pass: u32| {
        counter.prepare(call, pass, &from.0)?;
        let arguments = kernels::DistributeArgs {
            len: len as u64,
            pass,
            keys: &from.0.bytes,
            keys_offset: from.0.offset,
            values: &from.1.bytes,
            values_offset: from.1.offset,
            counts: &counter.counts,
            totals: &counter.totals,
            keys_out: &to.0.bytes,
            keys_out_offset: to.0.offset,
            values_out: &to.1.bytes,
            values_out_offset: to.1.offset,
        };
        let event = distribute.launch_named(call.q, shape.range(len), arguments);
        std::mem::swap(&mut from, &mut to);
        event
    };
    let mut event = run(0)?;
    for pass in 1..size_of::<K>() as u32 {
        event = run(pass)?;
    }
    if size_of::<K>() == 1 {
        let keys_are_back = keys.copy_from(call.q, &spare_keys)?;
        event = values.copy_from(&call.q.after(&[&keys_are_back]), &spare_values)?;
    }
    Ok(event)
}

/// `size` is that of a key or a value's word, whichever is larger.
pub(crate) fn shape(plan: Plan, size: usize, has_values: bool) -> Shape {
    let words_for_each = match plan.path {
        Path::Warps if has_values => 18,
        Path::Warps => 20,
        Path::Serial | Path::Groups => 16,
    };
    plan.wide().streaming(words_for_each / size.div_ceil(4))
}

/// Works out where each tile's keys go. kernels/group/destinations.h describes the two buffers.
struct Counter<C> {
    counts: Buffer<C>,
    totals: Buffer<u64>,
    /// None if the groups pass their counts on by themselves.
    count_tiles: Option<kernels::CountTiles>,
    shape: Shape,
    len: usize,
}

impl<C: Number> Counter<C> {
    fn new<K>(
        call: &Call<'_>,
        shape: Shape,
        types: BuildOptions,
        len: usize,
        keys: &Place,
    ) -> Result<Self> {
        let tiles = shape.tiles(len);
        if shape.path != Path::Warps {
            let options = call.options("count", shape, types);
            return Ok(Self {
                counts: call.temporary(tiles * DIGITS)?,
                totals: Buffer::empty(call.context()),
                count_tiles: Some(kernels::CountTiles::with_options(call.context(), &options)?),
                shape,
                len,
            });
        }

        let counts = call.temporary(2 * tiles * DIGITS)?;
        // Each pass has a total for each digit, and a ticket counter.
        let totals = call.zeroed_temporary(size_of::<K>() * (DIGITS + 1))?;
        let counting = call.plan.streaming(16);
        let options = call.options("count", counting, types);
        let arguments = kernels::CountPassesArgs {
            len: len as u64,
            keys: &keys.bytes,
            keys_offset: keys.offset,
            totals: &totals,
            rows: &counts,
            row_count: tiles as u64,
        };
        let range = call.busy_groups(counting, len);
        let count_passes = kernels::CountPasses::with_options(call.context(), &options)?;
        count_passes.launch_named(call.q, range, arguments)?;
        Ok(Self {
            counts,
            totals,
            count_tiles: None,
            shape,
            len,
        })
    }

    fn prepare(&self, call: &Call<'_>, pass: u32, keys: &Place) -> Result<()> {
        let Some(count_tiles) = &self.count_tiles else {
            return Ok(());
        };
        let arguments = kernels::CountTilesArgs {
            len: self.len as u64,
            pass,
            keys: &keys.bytes,
            keys_offset: keys.offset,
            counts: &self.counts,
        };
        count_tiles.launch_named(call.q, self.shape.range(self.len), arguments)?;
        let add = Combine::add();
        let counts = add.over(&self.counts);
        counts.scan(call, "offsets", Inclusion::Exclusive, &self.counts)?;
        Ok(())
    }
}
