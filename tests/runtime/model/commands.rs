//! Issuing a background command, and applying it to the expected values too.

use focal_runtime::{Error, Event, Queue, Result, Transfer};

use super::memory::Access::{Read, Write};
use super::memory::{Memory, assert_same};
use super::shared::Shared;
use super::step::{Command, Span};

/// A download under way, and what it must deliver.
pub struct Download {
    span: Span,
    transfer: Transfer<Vec<u32>>,
    expected: Vec<u32>,
}

impl Download {
    pub fn check(self) -> Result<()> {
        assert_same(self.span, &self.transfer.wait()?, &self.expected);
        Ok(())
    }
}

/// What one command is issued with. Each method returns None if an open map forbids the command.
pub struct Issuer<'a> {
    pub shared: &'a Shared,
    pub memory: &'a mut Memory,
    pub downloads: &'a mut Vec<Download>,
    pub q: &'a Queue,
    /// The number that the command writes or adds.
    pub value: u32,
}

impl Issuer<'_> {
    pub fn issue(self, command: Command) -> Result<Option<Event>> {
        match command {
            Command::Mix { from, to } => self.mix(from, to),
            Command::Add(to) => self.add(to),
            Command::Fill(to) => self.fill(to),
            Command::Copy { from, to } => self.copy(from, to),
            Command::Upload(to) => self.upload(to),
            Command::Download(from) => self.download(from),
            Command::Count => self.count().map(Some),
            Command::Marker => self.q.marker().map(Some),
        }
    }

    fn mix(self, from: Span, to: Span) -> Result<Option<Event>> {
        let source = self.memory.slice(from);
        let target = self.memory.slice(to);
        let kernel = &self.shared.mix;
        let outcome = kernel.launch(self.q, target.len(), self.value, &source, &target);
        let event = self
            .memory
            .unless_mapped(&[Read(from), Write(to)], outcome)?;
        if event.is_some() {
            let inputs = self.memory.expected(from).to_vec();
            for (element, input) in self.memory.expected_mut(to).iter_mut().zip(inputs) {
                let mixed = element.wrapping_mul(31).wrapping_add(input);
                *element = mixed.wrapping_add(self.value);
            }
        }
        Ok(event)
    }

    fn add(self, to: Span) -> Result<Option<Event>> {
        let target = self.memory.slice(to);
        let kernel = &self.shared.add;
        let outcome = kernel.launch(self.q, target.len(), self.value, &target);
        let event = self.memory.unless_mapped(&[Write(to)], outcome)?;
        if event.is_some() {
            for element in self.memory.expected_mut(to) {
                *element = element.wrapping_add(self.value);
            }
        }
        Ok(event)
    }

    fn fill(self, to: Span) -> Result<Option<Event>> {
        let outcome = self.memory.slice(to).slice(1..)?.fill(self.q, self.value);
        let event = self.memory.unless_mapped(&[Write(to)], outcome)?;
        if event.is_some() {
            self.memory.expected_mut(to)[1..].fill(self.value);
        }
        Ok(event)
    }

    fn copy(self, from: Span, to: Span) -> Result<Option<Event>> {
        let source = self.memory.slice(from);
        let outcome = self.memory.slice(to).copy_from(self.q, &source);
        let event = self
            .memory
            .unless_mapped(&[Read(from), Write(to)], outcome)?;
        if event.is_some() {
            let inputs = self.memory.expected(from).to_vec();
            self.memory.expected_mut(to).copy_from_slice(&inputs);
        }
        Ok(event)
    }

    /// The transfer is dropped at once, so the runtime must keep its host memory alive.
    fn upload(self, to: Span) -> Result<Option<Event>> {
        let target = self.memory.slice(to);
        let outcome = target.write_async(self.q, vec![self.value; target.len()]);
        let outcome = outcome.map_err(Error::from);
        let Some(transfer) = self.memory.unless_mapped(&[Write(to)], outcome)? else {
            return Ok(None);
        };
        self.memory.expected_mut(to).fill(self.value);
        Ok(Some(transfer.event().clone()))
    }

    fn download(self, from: Span) -> Result<Option<Event>> {
        let source = self.memory.slice(from);
        let outcome = source.read_async(self.q, vec![0; source.len()]);
        let outcome = outcome.map_err(Error::from);
        let Some(transfer) = self.memory.unless_mapped(&[Read(from)], outcome)? else {
            return Ok(None);
        };
        let event = transfer.event().clone();
        self.downloads.push(Download {
            span: from,
            transfer,
            expected: self.memory.expected(from).to_vec(),
        });
        Ok(Some(event))
    }

    fn count(self) -> Result<Event> {
        let counter = &self.shared.counter;
        self.shared.add.launch(self.q, counter.len(), 1, counter)
    }
}
