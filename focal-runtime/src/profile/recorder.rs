//! Collecting commands' times, in bounded memory.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use super::report::{Profile, ProfileRow, Slice};
use crate::base::descriptor::Text;
use crate::base::error::{Error, Result};
use crate::base::sync::lock_at_exit;
use crate::command::{Label, Operation};
use crate::device::Device;
use crate::order::Issued;
use crate::storage::GivenName;
use crate::timeline::{DeviceQueue, Ticket};

/// Once there are this many rows, further memory shares one row for each operation.
const MAX_ROWS: usize = 1000;

/// What a row counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Subject {
    Kernel { identity: u64 },
    Memory { serial: u64, operation: Operation },
    OtherMemory(Operation),
}

#[derive(Debug)]
struct Tally {
    row: ProfileRow,
    given_name: GivenName,
    /// A kernel's file.
    file: Option<Text>,
}

/// One command.
#[derive(Debug)]
struct Entry {
    /// Its place in `Recorder::tallies`.
    tally: usize,
    queue: u64,
    device: Device,
    bytes: usize,
}

#[derive(Debug)]
pub(crate) struct Recorder {
    /// Whether the context has had a queue that profiles.
    pub(crate) is_enabled: bool,
    index: HashMap<Subject, usize>,
    tallies: Vec<Tally>,
    pending: Vec<(Entry, Arc<Ticket>)>,
    /// The count of pending commands at which to collect those that have ended.
    collect_at: usize,
    /// The first commands, with their times.
    traced: Vec<(Entry, Range<u64>)>,
    trace_limit: usize,
    /// The first failure to get a command's times, until a snapshot reports it.
    failure: Option<Error>,
    /// Why no profile can be given, once a command has run on a device that has no timer.
    refusal: Option<Error>,
}

impl Default for Recorder {
    fn default() -> Self {
        Self {
            is_enabled: false,
            index: HashMap::new(),
            tallies: Vec::new(),
            pending: Vec::new(),
            collect_at: 0,
            traced: Vec::new(),
            trace_limit: 100_000,
            failure: None,
            refusal: None,
        }
    }
}

impl Recorder {
    pub(crate) fn set_trace_limit(&mut self, limit: usize) {
        self.trace_limit = limit;
        self.traced.truncate(limit);
    }

    pub(super) fn trace_limit(&self) -> usize {
        self.trace_limit
    }

    /// The commands that are not counted yet.
    pub(crate) fn pending(&self) -> Vec<Arc<Ticket>> {
        self.pending
            .iter()
            .map(|(_, ticket)| ticket.clone())
            .collect()
    }

    pub(crate) fn add(&mut self, label: Label<'_>, queue: &DeviceQueue, ticket: Arc<Ticket>) {
        if self.refusal.is_none() {
            self.refusal = queue.check_clock().err();
        }
        if self.refusal.is_some() {
            return;
        }
        let entry = Entry {
            tally: self.tally_for(label, queue),
            queue: queue.lane.id,
            device: queue.device.clone(),
            bytes: match label {
                Label::Memory { bytes, .. } => bytes,
                Label::Kernel(_) => 0,
            },
        };
        self.pending.push((entry, ticket));
        if self.pending.len() > self.collect_at.max(1024) {
            self.collect();
        }
    }

    fn subject_of(&self, label: Label<'_>) -> Subject {
        match label {
            Label::Kernel(kernel) => Subject::Kernel {
                identity: kernel.identity,
            },
            Label::Memory {
                allocation,
                operation,
                ..
            } => {
                let own = Subject::Memory {
                    serial: allocation.serial,
                    operation,
                };
                let has_row = self.tallies.len() < MAX_ROWS || self.index.contains_key(&own);
                if has_row {
                    own
                } else {
                    Subject::OtherMemory(operation)
                }
            }
        }
    }

    fn tally_for(&mut self, label: Label<'_>, queue: &DeviceQueue) -> usize {
        let subject = self.subject_of(label);
        *self.index.entry(subject).or_insert_with(|| {
            self.tallies.push(Tally::new(subject, label, queue));
            self.tallies.len() - 1
        })
    }

    /// Counts the pending commands that have ended.
    pub(crate) fn collect(&mut self) {
        for (entry, ticket) in self
            .pending
            .extract_if(.., |(_, ticket)| ticket.has_ended())
        {
            let times = match ticket.times() {
                Ok(times) => times,
                Err(failure) => {
                    self.failure.get_or_insert(failure.into());
                    continue;
                }
            };
            let duration = Duration::from_nanos(times.end - times.start);
            self.tallies[entry.tally]
                .row
                .add_command(entry.bytes, duration);
            if self.traced.len() < self.trace_limit {
                self.traced.push((entry, times));
            }
        }
        self.collect_at = 2 * self.pending.len();
    }

    /// The profile of the commands that have ended.
    pub(crate) fn snapshot(&mut self) -> Result<Profile> {
        if let Some(refusal) = &self.refusal {
            return Err(refusal.clone());
        }
        self.collect();
        if let Some(error) = self.failure.take() {
            return Err(error.during("timing a command"));
        }
        let names: Vec<Arc<str>> = self
            .tallies
            .iter()
            .map(|tally| self.name_of(tally).into())
            .collect();
        let rows = self.rows(&names);

        let mut slices: Vec<Slice> = Vec::new();
        for (entry, times) in &self.traced {
            slices.push(Slice {
                name: names[entry.tally].clone(),
                operation: self.tallies[entry.tally].row.operation,
                queue: entry.queue,
                device: entry.device.clone(),
                bytes: entry.bytes,
                start: times.start,
                end: times.end,
            });
        }
        Ok(Profile { rows, slices })
    }

    /// Buffers that were given one name share a row.
    fn rows(&self, names: &[Arc<str>]) -> Vec<ProfileRow> {
        let mut rows: Vec<ProfileRow> = Vec::new();
        for (Tally { row, .. }, name) in self.tallies.iter().zip(names) {
            if row.count == 0 {
                continue;
            }
            let is_same =
                |other: &&mut ProfileRow| other.name == **name && other.operation == row.operation;
            match rows.iter_mut().find(is_same) {
                Some(same) => same.add_row(row),
                None => rows.push(ProfileRow {
                    name: name.to_string(),
                    ..row.clone()
                }),
            }
        }
        rows.sort_by_key(|row| std::cmp::Reverse(row.total));
        rows
    }

    fn name_of(&self, tally: &Tally) -> String {
        if let Some(given) = lock_at_exit(&tally.given_name).and_then(|name| name.clone()) {
            return given;
        }
        let name = &tally.row.name;
        let is_namesake = |other: &Tally| other.row.name == *name && other.file != tally.file;
        match &tally.file {
            Some(file) if self.tallies.iter().any(is_namesake) => format!("{name} ({file})"),
            _ => name.clone(),
        }
    }
}

impl Tally {
    fn new(subject: Subject, label: Label<'_>, queue: &DeviceQueue) -> Self {
        match label {
            Label::Kernel(kernel) => {
                let descriptor = &kernel.loaded.descriptor;
                let mut row = ProfileRow::empty(descriptor.name.to_string(), Operation::Launch);
                row.info = Some(kernel.loaded.infos[queue.device_index]);
                Self {
                    row,
                    given_name: GivenName::default(),
                    file: Some(descriptor.file.clone()),
                }
            }
            Label::Memory { operation, .. } if subject == Subject::OtherMemory(operation) => Self {
                row: ProfileRow::empty("other memory".to_owned(), operation),
                given_name: GivenName::default(),
                file: None,
            },
            Label::Memory {
                allocation,
                operation,
                ..
            } => Self {
                row: ProfileRow::empty(allocation.default_name(), operation),
                given_name: allocation.given_name().clone(),
                file: None,
            },
        }
    }
}
