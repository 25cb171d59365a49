//! Filling the cache in the background. Asking PoCL for a binary takes as long as the build did.

use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::Program;
use super::cache::Entry;
use crate::sync::lock;

/// PoCL compiles a kernel again at its first launch, under the lock that an export holds, so that goes first.
const DELAY: Duration = Duration::from_secs(2);

/// Each export's thread, and the sender that ends its delay: by being dropped, or by a message that calls it off.
#[derive(Default)]
pub(super) struct Exports(Mutex<Vec<(Sender<()>, JoinHandle<()>)>>);

impl Exports {
    pub(super) fn start(&self, program: Arc<Program>, entry: Entry) {
        let (hurry, delay) = mpsc::channel();
        let export = move || {
            if delay.recv_timeout(DELAY).is_ok() {
                return;
            }
            let stored = std::fs::create_dir_all(entry.folder()).and_then(|()| {
                match program.raw.binaries() {
                    Ok(binaries) if !binaries.iter().any(Vec::is_empty) => {
                        entry.store(&program.log, &binaries)
                    }
                    _ => Err(std::io::Error::other("the driver gives no binary")),
                }
            });
            if let Err(error) = stored {
                tracing::debug!(%error, folder = %entry.folder().display(), "could not cache a program");
            }
        };
        let mut exports = lock(&self.0);
        exports.retain(|(_, thread)| !thread.is_finished());
        exports.extend(
            thread::Builder::new()
                .name("focal-cache".to_owned())
                .spawn(export)
                .map(|thread| (hurry, thread)),
        );
    }

    pub(super) fn cancel(&self) {
        for (sender, _) in lock(&self.0).iter() {
            let _ = sender.send(());
        }
    }

    pub(super) fn finish(&self) {
        let exports = std::mem::take(&mut *lock(&self.0));
        for (hurry, thread) in exports {
            drop(hurry);
            let _ = thread.join();
        }
    }
}
