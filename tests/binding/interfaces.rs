//! Kernels behind an interface.

use focal_runtime::{
    Buffer, ClType, Context, Local, NdRange, ReadOnly, Result, UserEvent, cl_interface, cl_kernels,
};

#[cl_kernels("tests/kernels/generic/monitors.cl", generic(real = [f32, f64]))]
mod kernels {}

/// What a library would declare.
#[cl_interface]
struct Monitor<R: ClType> {
    iter: u64,
    state: &Buffer<R, ReadOnly>,
    /// Named like a parameter that `launch` has anyway.
    range: &Buffer<R>,
}

#[test]
fn different_kernels_share_a_collection_and_keep_their_further_arguments() -> Result<()> {
    let ctx = Context::new()?;
    let q = ctx.queue();
    let weighted = {
        let weights = Buffer::from_slice(&q, &[10, 100])?;
        Monitor::new(
            &kernels::Weighted::<f32>::new(&ctx)?,
            (0.5, &weights, Local::new(1)),
        )
    };
    let all = [
        Monitor::new(&kernels::Copy::<f32>::new(&ctx)?, ()),
        weighted.clone(),
    ];
    let (state, res) = (
        Buffer::from_slice(&q, &[1.0, 2.0])?.into_read_only(),
        Buffer::zeroed(&q, 2)?,
    );
    for (name, expected) in [("weighted", [5.0, 100.0]), ("copy", [8.0, 9.0])] {
        let monitor = all.iter().find(|monitor| monitor.name() == name).unwrap();
        monitor.launch(&q, NdRange::new(2).local(1), 7, &state, &res)?;
        assert_eq!(res.to_vec(&q)?, expected);
    }
    Ok(())
}

#[test]
fn an_interface_waits_for_events() -> Result<()> {
    let ctx = Context::new()?;
    let q = ctx.queue();
    let monitor = Monitor::new(&kernels::Copy::<f64>::new(&ctx)?, ());
    let (state, res) = (
        Buffer::from_slice(&q, &[1.0])?.into_read_only(),
        Buffer::zeroed(&q, 1)?,
    );
    let gate = UserEvent::new(&ctx)?;
    let done = monitor.launch_after(&q, &[&gate.event()], 1, 2, &state, &res)?;
    assert!(!done.is_complete()?);
    gate.complete()?;
    assert_eq!(res.to_vec(&q)?, [3.0]);
    Ok(())
}
