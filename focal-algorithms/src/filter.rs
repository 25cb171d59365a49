//! Keeping the elements that pass a test.

use focal_runtime::{Buffer, BuildOptions, ClType, Queue, Readable, Result, cl_kernels};

use crate::call::{Call, Sealed};
use crate::fold::Combine;

#[cl_kernels("kernels/filter.cl", define = ["FOCAL_GROUP=1"])]
mod kernels {}

/// Keeping some of a [`Buffer`]'s elements.
pub trait Filter<T: ClType>: Sealed {
    /// A new buffer of the elements for which `test` is true, in their order. It waits for their
    /// number.
    fn filter_odd(&self, q: &Queue) -> Result<Buffer<T>>;
}

impl<T: ClType, A: Readable> Filter<T> for Buffer<T, A> {
    fn filter_odd(&self, q: &Queue) -> Result<Buffer<T>> {
        Call::run(q, "filter", |call| {
            if self.is_empty() {
                return Ok(Buffer::empty(call.context()));
            }
            let add = Combine::<u64>::add();
            let passes = add.over_made("KEPT", self, |options: BuildOptions| {
                options
                    .declare_type::<T>("Element")
                    .define("users_test(x)", "((x) & 1)")
            });
            let shape = call.plan.staged(size_of::<T>());
            let options = call.options("", shape, passes.options.clone());
            let kernel = kernels::FilterTiles::with_options(call.context(), &options)?;

            let out = Buffer::scratch(q, self.len())?;
            let kept = call.temporary::<u64>(1)?;
            let arguments = kernels::FilterTilesArgs {
                len: self.len() as u64,
                elements: &passes.first.bytes,
                elements_offset: passes.first.offset,
                earlier: &passes.earlier(call, shape)?,
                out: &out,
                kept: &kept,
            };
            kernel.launch_named(q, shape.range(self.len()), arguments)?;
            call.shortened(&out, kept.get(q, 0)? as usize)
        })
    }
}
