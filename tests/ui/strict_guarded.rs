//! With `strict` and `guarded`, only a kernel that can't be wholly guarded is unsafe to launch.

use focal_runtime::{Buffer, BuildOptions, Context, cl_kernels};

#[cl_kernels(
    source = r#"
    kernel void follow(global int* next) { next[next[0]] = 0; }
    kernel void opaque(global int* next) { asm("st.global.u32 [%0], 0;" : : "l"(next)); }"#,
    strict,
    guarded
)]
mod kernels {}

fn call(ctx: Context, next: Buffer<i32>) -> focal_runtime::Result<()> {
    let options = BuildOptions::new();
    kernels::Follow::with_options(&ctx, &options)?.launch(&ctx.queue(), 1, &next)?;
    kernels::Opaque::new(&ctx)?.launch(&ctx.queue(), 1, &next)?;
    options.unchecked();
    Ok(())
}

fn main() {}
