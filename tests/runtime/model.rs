//! Random commands over several queues and overlapping slices give what they would one after another.

use focal_runtime::{Buffer, Context, Queue, Result, UserEvent};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::kernels::{MixIn, SlowAdd};

/// Each of the two buffers has this many blocks, at whose starts a kernel's slice may begin.
const BLOCKS: usize = 4;

#[derive(Clone, Debug)]
struct Step {
    action: u8,
    queue: usize,
    /// The buffer and first block of what is written, and of what is read.
    ends: [(usize, usize); 2],
    blocks: usize,
    value: u32,
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let end = || (0..2_usize, 0..BLOCKS);
    let step = (
        0..12_u8,
        0..4_usize,
        [end(), end()],
        1..=BLOCKS,
        any::<u32>(),
    )
        .prop_map(|(action, queue, ends, blocks, value)| Step {
            action,
            queue,
            ends,
            blocks,
            value,
        });
    prop::collection::vec(step, 1..40)
}

fn run(queues: &[Queue], mix: &MixIn, slow: &SlowAdd, steps: &[Step]) -> Result<()> {
    let (ctx, block) = (
        queues[0].context(),
        queues[0].device().slice_alignment() / 4,
    );
    let buffers = [
        Buffer::zeroed(&queues[0], BLOCKS * block)?,
        Buffer::zeroed(&queues[1], BLOCKS * block)?,
    ];
    let mut model = [vec![0_u32; BLOCKS * block], vec![0; BLOCKS * block]];
    let (mut gates, mut reads) = (Vec::<UserEvent>::new(), Vec::new());
    for &Step {
        action,
        queue,
        ends: [(a, at), (b, from)],
        blocks,
        value,
    } in steps
    {
        let (q, len) = (&queues[queue], block * blocks.min(BLOCKS - at.max(from)));
        let (at, from) = (
            at * block..at * block + len,
            from * block..from * block + len,
        );
        let (to, source) = (
            buffers[a].slice(at.clone())?,
            buffers[b].slice(from.clone())?,
        );
        let read = model[b][from.clone()].to_vec();
        let written = &mut model[a][at.clone()];
        if action >= 9 {
            gates.drain(..).try_for_each(|gate| gate.complete())?;
        }
        match action {
            0..3 if a != b || at.end <= from.start || from.end <= at.start => {
                mix.launch(q, len, value, &source, &to)?;
                for (to, from) in written.iter_mut().zip(read) {
                    *to = to.wrapping_mul(31).wrapping_add(from).wrapping_add(value);
                }
            }
            0..4 => {
                slow.launch(q, len, 3000, value, &to)?;
                written.iter_mut().for_each(|x| *x = x.wrapping_add(value));
            }
            4 => to
                .slice(1..)?
                .fill(q, value)
                .map(|_| written[1..].fill(value))?,
            5 => to
                .copy_from(q, &source)
                .map(|_| written.copy_from_slice(&read))?,
            6 => to
                .write_async(q, vec![value; len])
                .map(|_| written.fill(value))?,
            7 => reads.push((source.read_async(q, vec![0; len])?, read)),
            // Holds a command back, so that whatever fails to wait for it overtakes it for certain.
            8 => {
                let gate = UserEvent::new(ctx)?;
                to.fill(&q.after(&[&gate.event()]), value)
                    .map(|_| written.fill(value))?;
                gates.push(gate);
            }
            9 => assert_eq!(source.to_vec(q)?, read),
            10 => to
                .write(q, &vec![value; len])
                .map(|()| written.fill(value))?,
            _ => {
                let mut mapped = to.map_mut(q)?;
                assert_eq!(mapped[..], *written);
                (mapped[1], written[1]) = (value, value);
            }
        }
        q.flush()?;
    }
    gates.iter().try_for_each(UserEvent::complete)?;
    for (transfer, expected) in reads {
        assert_eq!(transfer.wait()?, expected);
    }
    assert_eq!(
        [
            buffers[0].to_vec(&queues[2])?,
            buffers[1].to_vec(&queues[3])?
        ],
        model
    );
    Ok(())
}

#[test]
fn random_command_graphs_match_a_sequential_model() -> Result<()> {
    let ctx = Context::new()?;
    let out_of_order = Queue::builder(&ctx).out_of_order(true).build()?;
    let queues = [
        ctx.queue(),
        Queue::new(&ctx)?,
        Queue::new(&ctx)?,
        out_of_order,
    ];
    let (mix, slow) = (MixIn::new(&ctx)?, SlowAdd::new(&ctx)?);
    let config = Config {
        cases: 200,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..Config::default()
    };
    TestRunner::new(config)
        .run(&steps(), |steps| Ok(run(&queues, &mix, &slow, &steps)?))
        .unwrap();
    Ok(())
}
