//! What the runtime's tests share.
#![allow(dead_code, reason = "each test program uses a part")]

#[path = "lacking.rs"]
pub mod lacking;

use std::pin::pin;
use std::sync::Arc;
use std::task::{Poll, Wake};

use focal_runtime::{Context, ErrorKind, Queue, Result};

/// A context of the test's own, and its default queue.
pub fn start() -> (Context, Queue) {
    let ctx = Context::new().unwrap();
    let q = ctx.queue();
    (ctx, q)
}

/// Asserts an error of `kind` whose message has all of `words`.
#[track_caller]
pub fn refused<T>(outcome: Result<T>, kind: ErrorKind, words: &[&str]) {
    let Err(error) = outcome else {
        panic!("expected {kind:?} with {words:?}, but it succeeded")
    };
    assert_eq!(error.kind(), kind, "{error}");
    assert_eq!(format!("{error:?}"), error.to_string());
    for word in words {
        assert!(
            error.to_string().contains(word),
            "{word:?} is not in: {error}"
        );
    }
}

/// A minimal executor. It polls the future again only when it is woken.
pub fn block_on<F: IntoFuture>(future: F) -> F::Output {
    struct Unpark(std::thread::Thread);

    impl Wake for Unpark {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }

    let waker = Arc::new(Unpark(std::thread::current())).into();
    let mut task = std::task::Context::from_waker(&waker);
    let mut future = pin!(future.into_future());
    loop {
        match future.as_mut().poll(&mut task) {
            Poll::Ready(output) => return output,
            Poll::Pending => std::thread::park(),
        }
    }
}
