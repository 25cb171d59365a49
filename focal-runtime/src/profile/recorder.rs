//! Collecting commands' times, in bounded memory.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use super::names::{Names, Variant};
use super::report::{Profile, ProfileRow, Slice};
use crate::base::error::{Error, Result};
use crate::base::sync::lock_at_exit;
use crate::command::{Described, Label, Operation};
use crate::device::Device;
use crate::order::Issued;
use crate::storage::GivenName;
use crate::timeline::{DeviceQueue, Ticket};

/// Once there are this many rows, further memory shares one row for each operation, and a kernel's
/// further variants share one.
const MAX_ROWS: usize = 1000;

/// What a row counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Subject {
    Kernel { variant: u64 },
    OtherVariants { identity: u64 },
    Memory { serial: u64, operation: Operation },
    OtherMemory(Operation),
}

#[derive(Debug)]
struct Tally {
    row: ProfileRow,
    given_name: GivenName,
    kernel: Option<Variant>,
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
    /// The identities of the kernels that have a row.
    kernels: HashSet<u64>,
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
            kernels: HashSet::new(),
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
        let (own, shared) = match label {
            Label::Kernel(&Described {
                variant, identity, ..
            }) => (
                Subject::Kernel { variant },
                Subject::OtherVariants { identity },
            ),
            Label::Memory {
                allocation,
                operation,
                ..
            } => {
                let serial = allocation.serial;
                (
                    Subject::Memory { serial, operation },
                    Subject::OtherMemory(operation),
                )
            }
        };
        let is_new_kernel =
            || matches!(label, Label::Kernel(kernel) if !self.kernels.contains(&kernel.identity));
        if self.tallies.len() < MAX_ROWS || self.index.contains_key(&own) || is_new_kernel() {
            own
        } else {
            shared
        }
    }

    fn tally_for(&mut self, label: Label<'_>, queue: &DeviceQueue) -> usize {
        let subject = self.subject_of(label);
        *self.index.entry(subject).or_insert_with(|| {
            if let Label::Kernel(kernel) = label {
                self.kernels.insert(kernel.identity);
            }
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
        let kernel_names = Names::new(self.tallies.iter().flat_map(|tally| &tally.kernel));
        let names: Vec<Arc<str>> = self
            .tallies
            .iter()
            .map(|tally| tally.name(&kernel_names).into())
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
}

impl Tally {
    fn name(&self, kernel_names: &Names<'_>) -> String {
        if let Some(kernel) = &self.kernel {
            return kernel_names.of(kernel);
        }
        let given = lock_at_exit(&self.given_name).and_then(|name| name.clone());
        given.unwrap_or_else(|| self.row.name.clone())
    }

    fn new(subject: Subject, label: Label<'_>, queue: &DeviceQueue) -> Self {
        match label {
            Label::Kernel(kernel) => {
                let descriptor = &kernel.loaded.descriptor;
                let is_own = matches!(subject, Subject::Kernel { .. });
                let name = descriptor.name_in_profiles();
                let mut row = ProfileRow::empty(name.to_string(), Operation::Launch);
                row.info = Some(kernel.loaded.infos[queue.device_index]);
                Self {
                    row,
                    given_name: GivenName::default(),
                    kernel: Some(Variant {
                        name: name.clone(),
                        file: descriptor.file.clone(),
                        choices: is_own.then(|| kernel.loaded.choices.clone()),
                    }),
                }
            }
            Label::Memory { operation, .. } if subject == Subject::OtherMemory(operation) => Self {
                row: ProfileRow::empty("other memory".to_owned(), operation),
                given_name: GivenName::default(),
                kernel: None,
            },
            Label::Memory {
                allocation,
                operation,
                ..
            } => Self {
                row: ProfileRow::empty(allocation.default_name(), operation),
                given_name: allocation.given_name().clone(),
                kernel: None,
            },
        }
    }
}
