//! Runs the contestants at one length, one after another, and checks their results.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::PathBuf;

use focal_runtime::Queue;

use crate::contestant::Contestant;
use crate::digest::{Digest, Measurement};
use crate::inputs::Inputs;
use crate::options::Options;
use crate::peer::Report;
use crate::row::Row;
use crate::table::{Cell, Table};
use crate::{Outcome, focal, reference, standard};

struct Contest<'a> {
    q: &'a Queue,
    options: &'a Options,
    inputs: &'a Inputs,
    references: HashMap<Row, Digest>,
    table: Table<'a>,
}

impl Contest<'_> {
    /// The peer's program, or why there is none.
    fn find_peer(&self, peer: Contestant) -> Result<PathBuf, String> {
        if peer == Contestant::Cub && !self.q.device().vendor().contains("NVIDIA") {
            return Err("the device is not NVIDIA's".into());
        }
        let folder = self.options.peers.as_ref();
        let program = folder.ok_or("--peers names no folder")?.join(peer.word());
        match (program.is_file(), peer) {
            (true, _) => Ok(program),
            (false, Contestant::Cub) => Err("scripts/peers builds it only if it finds nvcc".into()),
            (false, _) => Err(format!("there is no {}", program.display())),
        }
    }

    fn run_peer(&mut self, peer: Contestant, rows: &[Row]) -> Vec<Outcome<Measurement>> {
        match self.find_peer(peer) {
            Ok(program) => {
                let device = self.q.device().name().trim();
                let timer = self.options.timer;
                let report = Report::take(&program, device, timer, self.inputs.length, rows);
                rows.iter().map(|&row| report.measurement(row)).collect()
            }
            Err(reason) => {
                for &row in rows {
                    self.table.set(row, peer, Cell::Missing);
                }
                let note = format!("{} is missing: {reason}", peer.title());
                self.table.note(note);
                vec![]
            }
        }
    }

    /// All the rows are timed before any is checked, so that the device has no long pause.
    fn run(&mut self, contestant: Contestant) -> Outcome<()> {
        let mut rows = self.options.rows.clone();
        rows.retain(|&row| contestant.enters(row));
        if rows.is_empty() {
            return Ok(());
        }
        let ours = |&row: &Row| focal::measure(self.q, row, self.inputs, self.options.timer);
        let hosts = |&row: &Row| standard::measure(row, self.inputs, self.options.timer);
        let results: Vec<Outcome<Measurement>> = match contestant {
            Contestant::Focal => rows.iter().map(ours).collect(),
            Contestant::Standard => rows.iter().map(hosts).collect(),
            peer => self.run_peer(peer, &rows),
        };
        for (row, result) in rows.into_iter().zip(results) {
            let cell = self.judge(row, contestant, result)?;
            self.table.set(row, contestant, cell);
        }
        Ok(())
    }

    fn judge(&mut self, row: Row, who: Contestant, result: Outcome<Measurement>) -> Outcome<Cell> {
        let place = format!("{}, {}", who.title(), row.word());
        let Measurement { seconds, digest } = match result {
            Ok(measurement) => measurement,
            Err(error) => {
                self.table.note(format!("{place}: {error}"));
                return Ok(Cell::Failed);
            }
        };
        let expected = match self.references.entry(row) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(reference::digest(row, self.inputs)?),
        };
        if digest.agrees_with(expected, self.inputs.length) {
            return Ok(Cell::Seconds(seconds));
        }
        let note = format!("{place}: {digest:?} should be {expected:?}, after {seconds:.6} s");
        self.table.note(note);
        Ok(Cell::Wrong)
    }
}

pub fn hold<'a>(q: &'a Queue, options: &'a Options, inputs: &'a Inputs) -> Outcome<Table<'a>> {
    let mut contest = Contest {
        q,
        options,
        inputs,
        references: HashMap::new(),
        table: Table::new(inputs.length, &options.rows, &options.contestants),
    };
    for &contestant in &options.contestants {
        contest.run(contestant)?;
    }
    Ok(contest.table)
}
