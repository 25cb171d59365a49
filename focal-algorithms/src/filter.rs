//! Keeping the elements that pass a test.

use focal_runtime::{Bool, Buffer, ClFunction, ClType, Queue, Readable, Result, cl_kernels};

use crate::call::{Call, Sealed};
use crate::combine::Combine;
use crate::plan::Plan;

#[cl_kernels("kernels/filter.cl", define = ["FOCAL_GROUP=1"])]
mod kernels {}

/// What a test may return: OpenCL C's `bool`, or an integer, which is true unless it is zero. Only
/// this crate implements it.
#[diagnostic::on_unimplemented(
    message = "a test must return `bool` or an integer, not `{Self}`",
    label = "this function returns `{Self}`"
)]
pub trait Truth: IsTruth {}

/// Nothing outside the crate can name it, which seals `Truth`.
pub trait IsTruth {}

macro_rules! truths {
    ($($truth:ty),*) => {$(
        impl IsTruth for $truth {}

        #[diagnostic::do_not_recommend]
        impl Truth for $truth {}
    )*};
}

truths!(Bool, i8, u8, i16, u16, i32, u32, i64, u64);

/// Keeping some of a [`Buffer`]'s elements.
pub trait Compact<T: ClType>: Sealed {
    /// A new buffer of the elements for which `test` is true, in their order. It waits for their
    /// number.
    fn filter<F>(&self, q: &Queue, test: F) -> Result<Buffer<T>>
    where
        F: ClFunction<(T,), Output: Truth>;
}

impl<T: ClType, A: Readable> Compact<T> for Buffer<T, A> {
    fn filter<F>(&self, q: &Queue, test: F) -> Result<Buffer<T>>
    where
        F: ClFunction<(T,), Output: Truth>,
    {
        Call::run_with(Plan::for_filter(q.device()), q, "filter", |call| {
            if self.is_empty() {
                return Ok(Buffer::empty(call.context()));
            }
            let add = Combine::<u64>::add();
            let passes = add.over_made("KEPT", self, |options| {
                options
                    .declare_type::<T>("Element")
                    .function("users_test", test)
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
