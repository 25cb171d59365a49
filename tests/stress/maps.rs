//! Mappings that overlap each other, or other commands.

use std::thread;

use focal_runtime::{Buffer, Queue, UserEvent};

use crate::control::{count_calls, library};
use crate::kernels::Increase;
use crate::process::{let_other_threads_block, watched};
use crate::support::start;

#[test]
fn two_read_maps_on_two_queues_while_one_is_held() {
    let mut child = watched(|| {
        let (ctx, held) = start();
        let idle = Queue::new(&ctx)?;
        let x = Buffer::from_slice(&idle, &[7; 4096])?;
        let gate = UserEvent::new(&ctx)?;
        Buffer::zeroed(&held, 1)?.fill(&held.after(&[&gate.event()]), 1)?;
        thread::scope(|scope| {
            scope.spawn(|| assert_eq!(x.map(&held).unwrap()[..], [7; 4096]));
            let_other_threads_block();
            assert_eq!(x.map(&idle)?[..], [7; 4096]);
            idle.finish()?;
            gate.complete()
        })
    });
    child.run();
}

#[test]
fn a_read_map_does_not_wait_for_a_held_unmap() {
    let mut child = watched(|| {
        let (ctx, held) = start();
        let idle = Queue::new(&ctx)?;
        let x = Buffer::from_slice(&idle, &[7; 4096])?;
        let first = x.map(&held)?;
        let gate = UserEvent::new(&ctx)?;
        held.after(&[&gate.event()]).marker()?;
        drop(first);

        let second = x.map(&idle)?;
        gate.complete()?;
        held.finish()?;
        assert_eq!(second[..], [7; 4096]);
        Ok(())
    });
    child.run();
}

/// In OpenCL, no command may use any part of a buffer while another part is mapped for writing.
#[test]
fn the_driver_maps_only_whole_buffers() {
    let mut child = watched(|| {
        let (ctx, q) = start();
        let half = ctx.device().slice_alignment();
        let x = Buffer::filled(&q, 2 * half, 1)?;
        let increase = Increase::new(&ctx)?;

        let slice_maps = count_calls("clEnqueueMapBuffer", || {
            let mut left = x.slice(..half)?.map_mut(&q)?;
            increase.launch(&q, half, &x.slice(half..)?)?.wait()?;
            left.fill(5);
            left.unmap()
        })?;
        assert_eq!(slice_maps, 0);

        let whole_maps = count_calls("clEnqueueMapBuffer", || {
            for _ in 0..3 {
                assert_eq!(x.map(&q)?[..], [vec![5; half], vec![2; half]].concat());
            }
            Ok(())
        })?;
        assert_eq!(whole_maps, 3);
        Ok(())
    });
    child.env("OPENCL_DYLIB_PATH", library()).run();
}

#[test]
fn a_mapped_slice_has_its_elements_alignment() {
    let mut child = watched(|| {
        let (_, q) = start();
        let value = focal_runtime::Ulong16::splat(3);
        let x = Buffer::filled(&q, 9, value)?;
        for start in 1..9 {
            assert_eq!(x.slice(start..)?.map(&q)?[..], vec![value; 9 - start]);
        }
        Ok(())
    });
    child.run();
}
