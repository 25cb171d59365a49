//! Where one search keeps its results: in the user's file, in the cache, or nowhere.

use std::io;
use std::path::Path;

use focal_runtime::Result;

use super::file::ResultsFile;
use super::key::Key;
use super::record::Record;
use super::turn::Turn;
use crate::space::{Point, Space};

pub(crate) struct Store<'a> {
    key: Key,
    space: &'a Space<'a>,
    file: Option<ResultsFile>,
    turn: Option<Turn>,
}

impl<'a> Store<'a> {
    pub(crate) fn new(
        key: Key,
        space: &'a Space<'a>,
        named: Option<&Path>,
        cache_folder: Option<&Path>,
    ) -> Self {
        let in_cache = |folder: &Path| {
            let path = folder.join("tuning").join(key.file_stem() + ".json");
            ResultsFile::new(&path, true)
        };
        let named = named.map(|path| ResultsFile::new(path, false));
        Self {
            file: named.or_else(|| cache_folder.map(in_cache)),
            key,
            space,
            turn: None,
        }
    }

    pub(crate) fn load(&self) -> Result<Record> {
        match &self.file {
            Some(file) => Ok(file.read()?.record(&self.key)),
            None => Ok(Record::default()),
        }
    }

    /// Waits until no other process runs this search. Two would spoil each other's times.
    pub(crate) fn wait_for_turn(&mut self, is_fresh: bool) -> Result<()> {
        let Some(file) = &self.file else {
            return Ok(());
        };
        let turn = file
            .lock(&self.key.file_stem())
            .and_then(|lock| Turn::new(lock, is_fresh));
        let taken = turn.map(|turn| self.turn = Some(turn));
        self.unless_cache(taken.map_err(|error| file.error("write", &error)))
    }

    /// Returns false if the process has ended during this candidate too often.
    pub(crate) fn begin(&mut self, point: Point) -> bool {
        self.note(|turn| turn.begin(point)).unwrap_or(true)
    }

    pub(crate) fn end(&mut self) {
        self.note(Turn::end);
    }

    /// A search works without its notes.
    fn note<T>(&mut self, write: impl FnOnce(&mut Turn) -> io::Result<T>) -> Option<T> {
        write(self.turn.as_mut()?).ok()
    }

    pub(crate) fn save(&mut self, record: &Record) -> Result<()> {
        let Some(file) = &self.file else {
            return Ok(());
        };
        let saved = file.update(|document| document.set(&self.key, self.space, record));
        self.unless_cache(saved)
    }

    /// A search goes on without a cache that can't be written.
    fn unless_cache(&mut self, outcome: Result<()>) -> Result<()> {
        let is_cache = self.file.as_ref().is_some_and(|file| file.is_cache);
        match outcome {
            Err(error) if is_cache => {
                tracing::warn!(%error, "the results of a search won't be remembered");
                self.file = None;
                Ok(())
            }
            outcome => outcome,
        }
    }
}
