//! Awaiting an event works with a driver that refuses callbacks, as Wine's does.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Waker};

use focal_runtime::{Buffer, Event, EventFuture, UserEvent};
use opencl3::error_codes::CL_INVALID_OPERATION;

use crate::control::failing;
use crate::support::{block_on, start};
use crate::with_faulty_driver;

/// A future for `event` that has been polled once, and was refused its callback.
fn refused_its_callback(event: &Event) -> EventFuture {
    for call in 1..20 {
        let mut future = event.into_future();
        let first_poll = || Pin::new(&mut future).poll(&mut Context::from_waker(Waker::noop()));
        let (outcome, report) = failing(call, CL_INVALID_OPERATION, first_poll);
        if report.failed.starts_with(b"clSetEventCallback") {
            assert!(outcome.is_pending(), "{outcome:?}");
            return future;
        }
    }
    panic!("a first poll asks for no callback");
}

#[test]
fn the_task_is_woken_until_the_command_has_ended() {
    with_faulty_driver(|| {
        let (ctx, q) = start();
        let x = Buffer::zeroed(&q, 1)?;
        let gate = UserEvent::new(&ctx)?;
        let filled = x.fill(&q.after(&[&gate.event()]), 7)?;
        let mut future = refused_its_callback(&filled);

        let mut polls = 0;
        block_on(poll_fn(|task| {
            polls += 1;
            if polls == 5 {
                gate.complete()?;
            }
            Pin::new(&mut future).poll(task)
        }))?;
        assert!(filled.is_complete()?);
        assert_eq!(x.to_vec(&q)?, [7]);
        Ok(())
    });
}
