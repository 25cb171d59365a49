//! Sums over runs of equal keys.

use focal_runtime::{Buffer, BuildOptions, ClType, Queue, Readable, Result, cl_kernels};

use crate::call::{Call, Sealed, check_len};
use crate::combine::Combine;
use crate::declare::Declare;
use crate::number::Number;

#[cl_kernels("kernels/runs.cl", define = ["FOCAL_GROUP=1"])]
mod kernels {}

/// What a stretch of the elements comes to.
#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Run {
    /// How many runs start in it.
    starts: u64,
    /// The sum of its last run, as far as that lies in it.
    sum_bits: u64,
}

/// Sums by key, for a [`Buffer`] of keys.
pub trait ReduceByKey<K: Number>: Sealed {
    /// The key of each run of equal keys, and the sum of that run's `values`. It waits for the number
    /// of runs.
    ///
    /// `values` must be just as long. Keys are equal if their bits are. To get one sum for each key,
    /// call [`sort_pairs`](crate::Sort::sort_pairs) first.
    fn reduce_by_key<V: Number>(
        &self,
        q: &Queue,
        values: &Buffer<V, impl Readable>,
    ) -> Result<(Buffer<K>, Buffer<V>)>;
}

impl<K: Number, A: Readable> ReduceByKey<K> for Buffer<K, A> {
    fn reduce_by_key<V: Number>(
        &self,
        q: &Queue,
        values: &Buffer<V, impl Readable>,
    ) -> Result<(Buffer<K>, Buffer<V>)> {
        Call::run(q, "reduce_by_key", |call| {
            let len = self.len();
            check_len(len, "values", values.len())?;
            if len == 0 {
                return Ok((Buffer::empty(q.context()), Buffer::empty(q.context())));
            }
            let types = BuildOptions::new()
                .declare_type::<Run>("Value")
                .arithmetic::<V>("Addend");
            let add = Combine::<Run>::new("ADD_IN_RUNS", types);
            let runs = add
                .over_made("RUN", self, |options| {
                    options.unsigned("Bits", size_of::<K>())
                })
                .and(values);
            let shape = call.plan.staged(size_of::<Run>());
            let options = runs.options.clone().define("FOCAL_SINK", "RUN_ENDS");
            let options = call.options("", shape, options);
            let kernel = kernels::SumRuns::with_options(call.context(), &options)?;

            let run_keys = Buffer::scratch(q, len)?;
            let run_sums = Buffer::scratch(q, len)?;
            let run_count = call.temporary::<u64>(1)?;
            let arguments = kernels::SumRunsArgs {
                len: len as u64,
                keys: &runs.first.bytes,
                keys_offset: runs.first.offset,
                values: &runs.second.bytes,
                values_offset: runs.second.offset,
                earlier: &runs.earlier(call, shape)?,
                run_keys: &run_keys,
                run_sums: &run_sums,
                run_count: &run_count,
            };
            kernel.launch_named(q, shape.range(len), arguments)?;
            let count = run_count.get(q, 0)? as usize;
            Ok((
                call.shortened(&run_keys, count)?,
                call.shortened(&run_sums, count)?,
            ))
        })
    }
}
