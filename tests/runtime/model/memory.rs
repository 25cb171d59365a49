//! One worker's arrays, what they should hold, and the maps that are open on them.

use std::collections::HashMap;
use std::ops::Range;

use focal_runtime::{Buffer, ErrorKind, Mapped, MappedMut, Queue, Result};

use super::random::Random;
use super::step::{Array, BLOCKS, Span};
use crate::support::refused;

#[derive(Clone, Copy)]
pub enum Access {
    Read(Span),
    Write(Span),
}

enum OpenMap {
    Read(Span, Mapped<u32>),
    Write(Span, MappedMut<u32>),
}

impl OpenMap {
    fn forbids(&self, access: Access) -> bool {
        let (Self::Read(mapped, _) | Self::Write(mapped, _)) = self;
        match access {
            Access::Read(span) => matches!(self, Self::Write(..)) && mapped.overlaps(span),
            Access::Write(span) => mapped.overlaps(span),
        }
    }
}

pub struct Memory {
    /// The elements in a block.
    block_len: usize,
    buffers: HashMap<Array, Buffer<u32>>,
    expected: HashMap<Array, Vec<u32>>,
    maps: Vec<OpenMap>,
}

impl Memory {
    pub fn new(block_len: usize) -> Self {
        Self {
            block_len,
            buffers: HashMap::new(),
            expected: HashMap::new(),
            maps: Vec::new(),
        }
    }

    pub fn insert(&mut self, array: Array, buffer: Buffer<u32>, contents: Vec<u32>) {
        self.buffers.insert(array, buffer);
        self.expected.insert(array, contents);
    }

    /// Drops the temporary array before it makes the new one, so the pool can offer its memory.
    pub fn remake_temporary(&mut self, q: &Queue, value: u32) -> Result<()> {
        if self.is_forbidden(&[Access::Write(Span::whole(Array::Temporary))]) {
            return Ok(());
        }
        self.buffers.remove(&Array::Temporary);
        let len = BLOCKS * self.block_len;
        let buffer = Buffer::filled(q, len, value)?;
        self.insert(Array::Temporary, buffer, vec![value; len]);
        Ok(())
    }

    fn elements(&self, span: Span) -> Range<usize> {
        span.start * self.block_len..span.end * self.block_len
    }

    pub fn slice(&self, span: Span) -> Buffer<u32> {
        let buffer = &self.buffers[&span.array];
        buffer.slice(self.elements(span)).unwrap()
    }

    pub fn expected(&self, span: Span) -> &[u32] {
        &self.expected[&span.array][self.elements(span)]
    }

    pub fn expected_mut(&mut self, span: Span) -> &mut [u32] {
        let elements = self.elements(span);
        &mut self.expected.get_mut(&span.array).unwrap()[elements]
    }

    fn is_forbidden(&self, accesses: &[Access]) -> bool {
        let is_forbidden = |&access| self.maps.iter().any(|map| map.forbids(access));
        accesses.iter().any(is_forbidden)
    }

    /// Asserts that a call was refused if it conflicts with an open map, and then returns None.
    #[track_caller]
    pub fn unless_mapped<T>(&self, accesses: &[Access], outcome: Result<T>) -> Result<Option<T>> {
        if self.is_forbidden(accesses) {
            refused(outcome, ErrorKind::Conflict, &["mapped"]);
            return Ok(None);
        }
        outcome.map(Some)
    }

    pub fn read(&self, q: &Queue, span: Span) -> Result<()> {
        let outcome = self.slice(span).to_vec(q);
        if let Some(found) = self.unless_mapped(&[Access::Read(span)], outcome)? {
            assert_same(span, &found, self.expected(span));
        }
        Ok(())
    }

    pub fn write(&mut self, q: &Queue, span: Span, value: u32) -> Result<()> {
        let slice = self.slice(span);
        let outcome = slice.write(q, &vec![value; slice.len()]);
        if let Some(()) = self.unless_mapped(&[Access::Write(span)], outcome)? {
            self.expected_mut(span).fill(value);
        }
        Ok(())
    }

    pub fn map(&mut self, q: &Queue, span: Span) -> Result<()> {
        let outcome = self.slice(span).map(q);
        if let Some(guard) = self.unless_mapped(&[Access::Read(span)], outcome)? {
            assert_same(span, &guard, self.expected(span));
            self.maps.push(OpenMap::Read(span, guard));
        }
        Ok(())
    }

    pub fn map_mut(&mut self, q: &Queue, span: Span, value: u32) -> Result<()> {
        let outcome = self.slice(span).map_mut(q);
        if let Some(mut guard) = self.unless_mapped(&[Access::Write(span)], outcome)? {
            assert_same(span, &guard, self.expected(span));
            guard[1] = value;
            self.expected_mut(span)[1] = value;
            self.maps.push(OpenMap::Write(span, guard));
        }
        Ok(())
    }

    /// Closes any one map. The commands that ran while it was open must not have changed it.
    pub fn unmap_one(&mut self, random: &mut Random) -> Result<()> {
        match random.take(&mut self.maps) {
            Some(OpenMap::Read(span, guard)) => assert_same(span, &guard, self.expected(span)),
            Some(OpenMap::Write(span, mut guard)) => {
                assert_same(span, &guard, self.expected(span));
                let value = random.bits() as u32;
                guard[2] = value;
                self.expected_mut(span)[2] = value;
                guard.unmap()?;
            }
            None => {}
        }
        Ok(())
    }

    pub fn unmap_all(&mut self, random: &mut Random) -> Result<()> {
        while !self.maps.is_empty() {
            self.unmap_one(random)?;
        }
        Ok(())
    }
}

/// As `assert_eq!`, but it prints only the first element that differs.
#[track_caller]
pub fn assert_same(span: Span, found: &[u32], expected: &[u32]) {
    assert_eq!(found.len(), expected.len(), "the length of {span:?}");
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert_eq!(found, expected, "element {index} of {span:?}");
    }
}
