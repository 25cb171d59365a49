//! One process's turn at a search, and its notes of the candidates that it has begun.
//!
//! The notes are in the file of the lock. They outlive a process that a candidate crashes or hangs,
//! so that a later run can leave that candidate out.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use crate::space::Point;

/// Once may be chance: the user may have stopped the program for any reason.
const FATAL_ATTEMPTS: usize = 2;

pub(super) struct Turn {
    lock: File,
    /// One entry for each attempt that didn't end.
    begun: Vec<Point>,
    current: Option<Point>,
}

impl Turn {
    /// A fresh search forgets the notes of earlier runs.
    pub(super) fn new(mut lock: File, is_fresh: bool) -> io::Result<Self> {
        if is_fresh {
            lock.set_len(0)?;
        }
        let mut notes: Vec<u8> = Vec::new();
        lock.read_to_end(&mut notes)?;
        let (points, _) = notes.as_chunks();
        let begun = points.iter().copied().map(Point::from_le_bytes).collect();
        Ok(Self {
            lock,
            begun,
            current: None,
        })
    }

    /// Notes an attempt, and returns true. Returns false if too many have ended the process.
    pub(super) fn begin(&mut self, point: Point) -> io::Result<bool> {
        let attempts = self.begun.iter().filter(|&&other| other == point).count();
        if attempts >= FATAL_ATTEMPTS {
            return Ok(false);
        }
        self.begun.push(point);
        self.current = Some(point);
        self.write().map(|()| true)
    }

    pub(super) fn end(&mut self) -> io::Result<()> {
        let Some(point) = self.current.take() else {
            return Ok(());
        };
        self.begun.retain(|&other| other != point);
        self.write()
    }

    fn write(&mut self) -> io::Result<()> {
        let notes: Vec<u8> = self.begun.iter().flat_map(|it| it.to_le_bytes()).collect();
        self.lock.rewind()?;
        self.lock.write_all(&notes)?;
        self.lock.set_len(notes.len() as u64)
    }
}

/// A panic in the user's closure is no fault of the candidate.
impl Drop for Turn {
    fn drop(&mut self) {
        let _ = self.end();
    }
}
