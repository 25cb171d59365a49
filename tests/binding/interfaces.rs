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
    /// It has the name of one of the parameters that `launch` always has.
    range: &Buffer<R>,
}

#[test]
fn different_kernels_share_a_collection_and_keep_their_further_arguments() -> Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let weighted = {
        let weights = Buffer::from_slice(&queue, &[10, 100])?;
        Monitor::new(
            &kernels::Weighted::<f32>::new(&ctx)?,
            (0.5, &weights, Local::new(1)),
        )
    };
    let all = [
        Monitor::new(&kernels::Copy::<f32>::new(&ctx)?, ()),
        weighted.clone(),
    ];
    let state = Buffer::from_slice(&queue, &[1.0, 2.0])?.into_read_only();
    let res = Buffer::zeroed(&queue, 2)?;
    for (name, expected) in [("weighted", [5.0, 100.0]), ("copy", [8.0, 9.0])] {
        let monitor = all.iter().find(|monitor| monitor.name() == name).unwrap();
        monitor.launch(&queue, NdRange::new(2).local(1), 7, &state, &res)?;
        assert_eq!(res.to_vec(&queue)?, expected);
    }
    Ok(())
}

#[test]
fn an_interface_waits_for_events() -> Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let monitor = Monitor::new(&kernels::Copy::<f32>::new(&ctx)?, ());
    let state = Buffer::from_slice(&queue, &[1.0])?.into_read_only();
    let res = Buffer::zeroed(&queue, 1)?;
    let gate = UserEvent::new(&ctx)?;
    let done = monitor.launch_after(&queue, &[&gate.event()], 1, 2, &state, &res)?;
    assert!(!done.is_complete()?);
    gate.complete()?;
    assert_eq!(res.to_vec(&queue)?, [3.0]);
    Ok(())
}

#[test]
fn a_field_may_be_an_alias_a_macro_or_an_associated_type() -> Result<()> {
    trait Precision {
        type Real: ClType;
    }
    impl Precision for () {
        type Real = f32;
    }
    type Results<R> = Buffer<R>;
    macro_rules! counter {
        () => {
            u64
        };
    }
    #[cl_interface]
    struct Indirect<P: Precision> {
        iter: counter!(),
        state: &'_ Buffer<P::Real, ReadOnly>,
        results: &Results<P::Real>,
    }

    let ctx = Context::new()?;
    let queue = ctx.queue();
    let state = Buffer::from_slice(&queue, &[1.0])?.into_read_only();
    let results = Buffer::zeroed(&queue, 1)?;
    let indirect = Indirect::<()>::new(&kernels::Copy::<f32>::new(&ctx)?, ());
    indirect.launch(&queue, 1, 2, &state, &results)?;
    assert_eq!(results.to_vec(&queue)?, [3.0]);
    Ok(())
}

#[test]
fn an_interface_may_have_no_fields() -> Result<()> {
    #[cl_interface]
    struct Task {}

    let ctx = Context::new()?;
    let queue = ctx.queue();
    let state = Buffer::from_slice(&queue, &[1.0])?;
    let results = Buffer::zeroed(&queue, 1)?;
    let task = Task::new(&kernels::Copy::<f32>::new(&ctx)?, (2, &state, &results));
    task.launch(&queue, 1)?;
    assert_eq!(results.to_vec(&queue)?, [3.0]);
    Ok(())
}

#[test]
fn an_interface_may_have_more_fields_than_the_recursion_limit() -> Result<()> {
    macro_rules! launch_with_ones {
        ($kernel:expr, $queue:expr, $out:expr; $($field:ident)*) => {{
            #[cl_interface]
            struct Long {
                out: &Buffer<i32>,
                $($field: i32,)*
            }
            $(let $field = 1;)*
            Long::new($kernel, ()).launch($queue, 1, $out, $($field),*)
        }};
    }

    let ctx = Context::new()?;
    let queue = ctx.queue();
    let out = Buffer::zeroed(&queue, 1)?;
    launch_with_ones!(&crate::cases::cases::Many::new(&ctx)?, &queue, &out;
        a1 a2 a3 a4 a5 a6 a7 a8 a9 a10 a11 a12 a13 a14 a15 a16 a17 a18 a19 a20 a21 a22 a23 a24 a25
        a26 a27 a28 a29 a30 a31 a32 a33 a34 a35 a36 a37 a38 a39 a40 a41 a42 a43 a44 a45 a46 a47 a48
        a49 a50 a51 a52 a53 a54 a55 a56 a57 a58 a59 a60 a61 a62 a63 a64 a65 a66 a67 a68 a69 a70 a71
        a72 a73 a74 a75 a76 a77 a78 a79 a80 a81 a82 a83 a84 a85 a86 a87 a88 a89 a90 a91 a92 a93 a94
        a95 a96 a97 a98 a99 a100 a101 a102 a103 a104 a105 a106 a107 a108 a109 a110 a111 a112 a113
        a114 a115 a116 a117 a118 a119 a120 a121 a122 a123 a124 a125 a126 a127 a128 a129
    )?;
    assert_eq!(out.to_vec(&queue)?, [3]);
    Ok(())
}
