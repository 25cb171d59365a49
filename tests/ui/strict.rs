//! With `strict`, whatever could overrun a buffer is unsafe.

use focal_runtime::{Buffer, Context, cl_kernels};

#[cl_kernels("kernels/bounds.cl", strict)]
mod kernels {}

fn call(gather: kernels::Gather, ctx: Context, at: Buffer<u32>, x: Buffer<f32>) {
    gather.launch(&ctx.queue(), 8, &at, &x, &x);
    gather.bind(8, &at, &x, &x).launch(&ctx.queue());
    gather.trusted();
    kernels::Clear::with_options(&ctx, &focal_runtime::BuildOptions::new());
}

fn by_name(gather: kernels::Gather, ctx: Context, args: kernels::GatherArgs) {
    gather.launch_named(&ctx.queue(), 8, args);
    kernels::bounds::Kernels::with_options(&ctx, &focal_runtime::BuildOptions::new());
}

fn main() {}
