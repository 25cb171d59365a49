//! For tests that need something which not every device has.
//!
//! On a device that lacks it, such a test asserts the refusal instead, and says so on standard
//! error. The scripts count those lines.

use std::io::Write;

use focal_runtime::{Context, Device, Queue, Result};

#[derive(Clone, Copy)]
pub enum Capability {
    Doubles,
    OutOfOrder,
    Timer,
    /// Reading a misaligned member of a struct that is passed by value.
    PackedArguments,
    /// Taking a struct by value that ends in padding.
    PaddedArguments,
}

impl Capability {
    pub fn is_offered_by(self, device: &Device) -> bool {
        match self {
            Self::Doubles => device.has_extension("cl_khr_fp64"),
            Self::OutOfOrder => device.supports_out_of_order(),
            Self::Timer => device.supports_profiling(),
            Self::PackedArguments | Self::PaddedArguments => device.platform().name() != "rusticl",
        }
    }

    /// Its name, and the words with which a device refuses it.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Doubles => ("double precision", "this device has no double precision"),
            Self::OutOfOrder => ("out-of-order queues", "has no out-of-order queues"),
            Self::Timer => ("a timer", "this device has no timer"),
            Self::PackedArguments => ("packed arguments", "packed struct that is passed by value"),
            Self::PaddedArguments => ("padded arguments", "ends in padding"),
        }
    }

    /// The value of `outcome` on a device that has this. On any other, `outcome` must be the
    /// refusal.
    #[track_caller]
    pub fn needed_for<T>(self, ctx: &Context, outcome: Result<T>) -> Result<Option<T>> {
        if self.is_offered_by(ctx.device()) {
            return outcome.map(Some);
        }
        let (name, refusal) = self.words();
        let Err(error) = outcome else {
            panic!("it succeeded on a device without {name}")
        };
        assert!(error.to_string().contains(refusal), "{error}");
        report(name);
        Ok(None)
    }
}

/// Says that the calling test has asserted a refusal, because the device lacks `capability`.
pub fn report(capability: &str) {
    let thread = std::thread::current();
    // A test's own threads have no name. It is counted through its main thread.
    if let Some(test) = thread.name() {
        // The test harness would hide what `eprintln!` prints.
        let line = format!("\nLACKING {capability}: {test}\n");
        std::io::stderr().write_all(line.as_bytes()).unwrap();
    }
}

/// An out-of-order queue. A device that has none must refuse it, and gets an in-order one.
pub fn out_of_order_if_offered(ctx: &Context) -> Result<Queue> {
    let built = Queue::builder(ctx).out_of_order(true).build();
    match Capability::OutOfOrder.needed_for(ctx, built)? {
        Some(queue) => Ok(queue),
        None => Queue::new(ctx),
    }
}
