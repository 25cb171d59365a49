//! The launches behind every reduction and scan, whatever they combine.

use focal_runtime::{
    Buffer, BuildOptions, ClType, Event, ReadOnly, Readable, Result, Writable, cl_kernels,
};

use crate::call::Call;
use crate::combine::Combine;
use crate::place::Place;
use crate::plan::{Path, Plan, Shape, WARP};

#[cl_kernels("kernels/reduce.cl", "kernels/scan.cl", define = ["FOCAL_GROUP=1"])]
mod kernels {}

/// The host reads and combines this many in less time than another launch takes.
const MOST_TOTALS_FOR_HOST: usize = 4096;

pub(crate) fn commuting_shape(plan: Plan) -> Shape {
    plan.wide().streaming(64)
}

impl<V: ClType> Combine<V> {
    /// The values that are in `buffer` as they are.
    pub(crate) fn over(&self, buffer: &Buffer<V, impl Readable>) -> Values<'_, V> {
        self.over_made("COPY", buffer, |options| options)
    }

    /// The values that `source` makes of the elements of `buffer`. `declare` adds what it needs.
    pub(crate) fn over_made(
        &self,
        source: &str,
        buffer: &Buffer<impl ClType, impl Readable>,
        declare: impl FnOnce(BuildOptions) -> BuildOptions,
    ) -> Values<'_, V> {
        Values {
            combine: self,
            options: declare(self.options.clone().define("FOCAL_SOURCE", source)),
            len: buffer.len(),
            first: Place::reading(buffer),
            second: Place::nowhere(buffer.context()),
        }
    }
}

/// A sequence of values on the device, with the way to combine them.
pub(crate) struct Values<'a, V> {
    combine: &'a Combine<V>,
    pub(crate) options: BuildOptions,
    len: usize,
    pub(crate) first: Place<ReadOnly>,
    pub(crate) second: Place<ReadOnly>,
}

/// Whether a scan's result includes the value at its own position.
#[derive(Clone, Copy)]
pub(crate) enum Inclusion {
    Inclusive,
    /// Only for addition, where the first result is zero.
    Exclusive,
}

impl<V: ClType> Values<'_, V> {
    /// Gives the source its second array, which is as long as the first.
    pub(crate) fn and(self, second: &Buffer<impl ClType, impl Readable>) -> Self {
        Self {
            second: Place::reading(second),
            ..self
        }
    }

    /// Waits for the combination of all the values. None if there are none.
    pub(crate) fn total(&self, call: &Call<'_>) -> Result<Option<V>> {
        self.total_in_step(call, "")
    }

    fn total_in_step(&self, call: &Call<'_>, step: &str) -> Result<Option<V>> {
        if self.len == 0 {
            return Ok(None);
        }
        let shape = self.reducing_shape(call);
        let totals = call.temporary::<V>(shape.tiles(self.len))?;
        self.reduce_tiles(call, step, shape, &totals)?;
        match self.combine.on_host {
            Some(total) if totals.len() <= MOST_TOTALS_FOR_HOST => {
                Ok(Some(total(totals.to_vec(call.q)?)))
            }
            _ if totals.len() == 1 => totals.get(call.q, 0).map(Some),
            _ => self.combine.over(&totals).total_in_step(call, "totals"),
        }
    }

    /// Waits for the combination of `initial` and then all the values.
    pub(crate) fn total_after(&self, call: &Call<'_>, initial: V) -> Result<V> {
        if self.len == 0 {
            return Ok(initial);
        }
        let shape = self.reducing_shape(call);
        let totals = call.temporary::<V>(1 + shape.tiles(self.len))?;
        totals.slice(..1)?.fill(call.q, initial)?;
        self.reduce_tiles(call, "", shape, &totals.slice(1..)?)?;
        let total = self.combine.over(&totals).total_in_step(call, "totals")?;
        Ok(total.unwrap_or(initial))
    }

    fn reducing_shape(&self, call: &Call<'_>) -> Shape {
        if self.combine.on_host.is_some() {
            commuting_shape(call.plan)
        } else {
            call.plan.staged(size_of::<V>())
        }
    }

    fn reduce_tiles(
        &self,
        call: &Call<'_>,
        step: &str,
        shape: Shape,
        totals: &Buffer<V>,
    ) -> Result<Event> {
        let options = call.options(step, shape, self.options.clone());
        let totals = Place::of(totals);
        let arguments = kernels::ReduceTilesArgs {
            len: self.len as u64,
            first: &self.first.bytes,
            first_offset: self.first.offset,
            second: &self.second.bytes,
            second_offset: self.second.offset,
            totals: &totals.bytes,
            totals_offset: totals.offset,
        };
        let kernel = kernels::ReduceTiles::with_options(call.context(), &options)?;
        kernel.launch_named(call.q, shape.range(self.len), arguments)
    }

    /// The buffer from which each tile learns the total of those before it.
    /// kernels/group/earlier.h describes both forms.
    pub(crate) fn earlier(&self, call: &Call<'_>, shape: Shape) -> Result<Buffer<u8>> {
        let tiles = shape.tiles(self.len);
        if shape.path == Path::Warps {
            let nodes = tiles + tiles / (WARP - 1);
            let words = 1 + nodes * size_of::<V>().div_ceil(4);
            return call.zeroed_temporary::<u64>(words)?.cast();
        }
        if tiles <= 1 {
            return Ok(Buffer::empty(call.context()));
        }
        let totals = call.temporary::<V>(tiles)?;
        self.reduce_tiles(call, "totals", shape, &totals)?;
        let scanned = self.combine.over(&totals);
        scanned.scan(call, "offsets", Inclusion::Inclusive, &totals)?;
        totals.cast()
    }

    /// Scans values that are in their buffer as they are. `out` is as long, and is either that buffer
    /// or apart from it.
    pub(crate) fn scan(
        &self,
        call: &Call<'_>,
        step: &str,
        inclusion: Inclusion,
        out: &Buffer<V, impl Writable>,
    ) -> Result<Event> {
        let sink = match inclusion {
            Inclusion::Inclusive => "INCLUSIVE",
            Inclusion::Exclusive => "EXCLUSIVE",
        };
        let shape = call.plan.staged(size_of::<V>());
        let options = call.options(step, shape, self.options.clone().define("FOCAL_SINK", sink));
        let kernel = kernels::ScanTiles::with_options(call.context(), &options)?;
        let out = Place::of(out);
        let arguments = kernels::ScanTilesArgs {
            len: self.len as u64,
            values: &self.first.bytes,
            values_offset: self.first.offset,
            earlier: &self.earlier(call, shape)?,
            out: &out.bytes,
            out_offset: out.offset,
        };
        kernel.launch_named(call.q, shape.range(self.len), arguments)
    }
}
