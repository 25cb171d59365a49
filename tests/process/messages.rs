//! Hearing what the runtime tells `tracing`.
#![allow(dead_code, reason = "each test program uses a part")]

use std::sync::{Arc, Mutex};

/// The messages of the events that `action` causes on this thread.
pub fn during(action: impl FnOnce()) -> Vec<String> {
    let messages: Arc<Mutex<Vec<String>>> = Arc::default();
    let heard = messages.clone();
    listen(move |message| heard.lock().unwrap().push(message), action);
    std::mem::take(&mut messages.lock().unwrap())
}

/// Runs `action` with a subscriber on this thread, which gives each message to `hear`.
pub fn listen<T>(hear: impl Fn(String) + Send + Sync + 'static, action: impl FnOnce() -> T) -> T {
    tracing::subscriber::with_default(Listener(hear), action)
}

struct Listener<F>(F);

impl<F: Fn(String) + 'static> tracing::Subscriber for Listener<F> {
    fn event(&self, event: &tracing::Event<'_>) {
        let mut visit = |field: &tracing::field::Field, value: &dyn std::fmt::Debug| {
            if field.name() == "message" {
                (self.0)(format!("{value:?}"));
            }
        };
        event.record(&mut visit);
    }

    fn enabled(&self, _: &tracing::Metadata<'_>) -> bool {
        true
    }

    fn new_span(&self, _: &tracing::span::Attributes<'_>) -> tracing::Id {
        tracing::Id::from_u64(1)
    }

    fn record(&self, _: &tracing::Id, _: &tracing::span::Record<'_>) {}
    fn record_follows_from(&self, _: &tracing::Id, _: &tracing::Id) {}
    fn enter(&self, _: &tracing::Id) {}
    fn exit(&self, _: &tracing::Id) {}
}
