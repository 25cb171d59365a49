//! Collecting commands' times, in bounded memory.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::{Label, Operation, Profile, ProfileRow, Span};
use crate::order::Ticket;
use crate::queue::QueueCore;
use crate::sync::lock;
use crate::{Error, Result};

/// Memory beyond this many rows shares one for each operation.
const MAX_ROWS: usize = 1000;

/// A buffer's name. It is shared, because it may be given after the commands that made the buffer.
pub(crate) type Name = Arc<Mutex<Option<String>>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Subject {
    /// By the address of its signature, since files may repeat a name.
    Kernel(usize),
    Memory(u64, Operation),
}

#[derive(Debug)]
struct Tally {
    row: ProfileRow,
    name: Name,
    file: &'static str,
}

/// A command of `tally` whose times are known or awaited.
#[derive(Debug)]
struct Entry<T> {
    tally: usize,
    queue: u64,
    device: crate::Device,
    bytes: usize,
    times: T,
}

#[derive(Debug)]
pub(crate) struct Recorder {
    enabled: bool,
    index: HashMap<Subject, usize>,
    tallies: Vec<Tally>,
    pending: Vec<Entry<Arc<Ticket>>>,
    /// The count of pending commands at which to collect those that have ended.
    collect_at: usize,
    traced: Vec<Entry<(u64, u64)>>,
    limit: usize,
    /// The first failure to get a command's times, until a snapshot reports it.
    failure: Option<Error>,
}

impl Default for Recorder {
    fn default() -> Self {
        let (index, tallies, pending, traced) = Default::default();
        Self {
            enabled: false,
            index,
            tallies,
            pending,
            collect_at: 0,
            traced,
            limit: 100_000,
            failure: None,
        }
    }
}

impl Recorder {
    pub(crate) fn enable(&mut self) {
        self.enabled = true;
    }

    pub(crate) fn is_enabled(&self) -> bool {
        self.enabled
    }

    pub(crate) fn set_limit(&mut self, limit: usize) {
        self.limit = limit;
        self.traced.truncate(limit);
    }

    pub(crate) fn limit(&self) -> usize {
        self.limit
    }

    pub(crate) fn pending(&self) -> Vec<Arc<Ticket>> {
        self.pending
            .iter()
            .map(|entry| entry.times.clone())
            .collect()
    }

    pub(crate) fn add(&mut self, label: Label<'_>, queue: &QueueCore, ticket: Arc<Ticket>) {
        let bytes = if let Label::Memory { bytes, .. } = label {
            bytes
        } else {
            0
        };
        let tally = self.tally_for(label, queue);
        self.pending.push(Entry {
            tally,
            queue: queue.id,
            device: queue.device.clone(),
            bytes,
            times: ticket,
        });
        if self.pending.len() > self.collect_at.max(1024) {
            self.collect();
        }
    }

    fn tally_for(&mut self, label: Label<'_>, queue: &QueueCore) -> usize {
        let subject = match label {
            Label::Kernel(kernel) => Subject::Kernel(std::ptr::from_ref(kernel.signature()).addr()),
            Label::Memory {
                allocation,
                operation,
                ..
            } => {
                let own = Subject::Memory(allocation.serial, operation);
                if self.tallies.len() < MAX_ROWS || self.index.contains_key(&own) {
                    own
                } else {
                    Subject::Memory(0, operation)
                }
            }
        };
        *self.index.entry(subject).or_insert_with(|| {
            let (title, name, file, operation, info) = match (label, subject) {
                (Label::Kernel(kernel), _) => {
                    let info = Some(*kernel.info_at(queue.device_index));
                    (
                        kernel.name().to_owned(),
                        Name::default(),
                        kernel.signature().file(),
                        Operation::Launch,
                        info,
                    )
                }
                (_, Subject::Memory(0, operation)) => (
                    "other memory".to_owned(),
                    Name::default(),
                    "",
                    operation,
                    None,
                ),
                (
                    Label::Memory {
                        allocation,
                        operation,
                        ..
                    },
                    _,
                ) => (
                    allocation.title(),
                    allocation.name().clone(),
                    "",
                    operation,
                    None,
                ),
            };
            let (total, shortest, longest) = (Duration::ZERO, Duration::MAX, Duration::ZERO);
            let row = ProfileRow {
                name: title,
                operation,
                info,
                count: 0,
                bytes: 0,
                total,
                shortest,
                longest,
            };
            self.tallies.push(Tally { row, name, file });
            self.tallies.len() - 1
        })
    }

    fn collect(&mut self) {
        for Entry {
            tally,
            queue,
            device,
            bytes,
            times,
        } in self.pending.extract_if(.., |entry| entry.times.has_ended())
        {
            match times.times() {
                Ok(times @ (start, end)) => {
                    let time = Duration::from_nanos(end - start);
                    self.tallies[tally].row.merge(1, bytes as u64, [time; 3]);
                    if self.traced.len() < self.limit {
                        self.traced.push(Entry {
                            tally,
                            queue,
                            device,
                            bytes,
                            times,
                        });
                    }
                }
                Err(failure) => drop(self.failure.get_or_insert(failure.into())),
            }
        }
        self.collect_at = 2 * self.pending.len();
    }

    /// The commands that have ended.
    pub(crate) fn snapshot(&mut self) -> Result<Profile> {
        self.collect();
        if let Some(error) = self.failure.take() {
            return Err(error.during("timing a command"));
        }
        let names: Vec<Arc<str>> = self
            .tallies
            .iter()
            .map(|tally| self.name_of(tally).into())
            .collect();
        // Buffers of one name share a row, as do a generic kernel's types.
        let mut rows: Vec<ProfileRow> = Vec::new();
        for (Tally { row, .. }, name) in self
            .tallies
            .iter()
            .zip(&names)
            .filter(|(tally, _)| tally.row.count > 0)
        {
            match rows
                .iter_mut()
                .find(|old| old.name == **name && old.operation == row.operation)
            {
                Some(old) => {
                    old.merge(row.count, row.bytes, [row.total, row.shortest, row.longest])
                }
                None => rows.push(ProfileRow {
                    name: name.to_string(),
                    ..row.clone()
                }),
            }
        }
        rows.sort_by_key(|row| std::cmp::Reverse(row.total));
        let span = |entry: &Entry<(u64, u64)>| Span {
            name: names[entry.tally].clone(),
            operation: self.tallies[entry.tally].row.operation,
            queue: entry.queue,
            device: entry.device.clone(),
            bytes: entry.bytes,
            start: entry.times.0,
            end: entry.times.1,
        };
        let untraced = rows.iter().map(|row| row.count).sum::<u64>() - self.traced.len() as u64;
        Ok(Profile {
            rows,
            spans: self.traced.iter().map(span).collect(),
            untraced,
        })
    }

    fn name_of(&self, tally: &Tally) -> String {
        let is_namesake =
            |other: &Tally| other.row.name == tally.row.name && other.file != tally.file;
        match &*lock(&tally.name) {
            Some(given) => given.clone(),
            None if !tally.file.is_empty() && self.tallies.iter().any(is_namesake) => {
                format!("{} ({})", tally.row.name, tally.file)
            }
            None => tally.row.name.clone(),
        }
    }
}

impl ProfileRow {
    fn merge(&mut self, count: u64, bytes: u64, [total, shortest, longest]: [Duration; 3]) {
        self.count += count;
        self.bytes += bytes;
        self.total += total;
        self.shortest = self.shortest.min(shortest);
        self.longest = self.longest.max(longest);
    }
}
