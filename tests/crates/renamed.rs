//! All three macros work in an older edition, where the runtime has another name.

use crate::Crate;

const MAIN: &str = r#"
use gpu::{cl_interface, cl_kernels, Buffer, ClType, Context};

#[derive(Clone, Copy, ClType)]
#[repr(C)]
#[cl_type(crate = gpu)]
struct State {
    x: f32,
}

#[cl_interface(crate = gpu)]
struct Step {
    states: &Buffer<State>,
}

#[cl_kernels("step.cl", crate = gpu, types(state = State))]
mod kernels {}

fn main() -> gpu::Result<()> {
    let ctx = Context::new()?;
    let states = Buffer::from_slice(&ctx.queue(), &[State { x: 1.0 }])?;
    let by = kernels::types::Stride { gen: 0.5, ..Default::default() };
    Step::new(&kernels::Walk::new(&ctx)?, (by,)).launch(&ctx.queue(), 1, &states)?;
    print!("{}", states.to_vec(&ctx.queue())?[0].x);
    Ok(())
}
"#;

const KERNEL: &str = "typedef struct { char kind; float gen; } Stride;
kernel void walk(global state* states, Stride by) { states->x += by.gen; }";

#[test]
fn the_crate_option_finds_the_runtime() {
    let user = Crate::with_manifest("renamed", "2018", "gpu");
    user.write("src/main.rs", MAIN);
    user.write("step.cl", KERNEL);
    assert_eq!(user.cargo("run"), "1.5");
}
