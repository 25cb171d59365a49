//! A profile as a Chrome trace, with a process for each device and a track for each queue.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::recorder::Recorder;
use super::report::{Profile, Slice};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::sync::lock_at_exit;
use crate::device::Device;
use crate::driver;

impl Profile {
    /// Writes the commands as a Chrome trace, which Perfetto and `chrome://tracing` open.
    pub fn write_trace(&self, path: impl AsRef<Path>) -> Result<()> {
        write(path.as_ref(), &self.slices)
    }
}

fn write(path: &Path, slices: &[Slice]) -> Result<()> {
    fs::write(path, json(slices)).map_err(|error| unwritable(path, &error))
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::new(
        ErrorKind::Io,
        format!("the trace can't be written to {}: {error}", path.display()),
    )
}

/// Refuses a `FOCAL_TRACE` that can't be written, at the start of a run rather than at its end.
pub(crate) fn check_trace_path(path: &Path) -> Result<()> {
    match fs::File::options().append(true).create(true).open(path) {
        Ok(_) => Ok(()),
        Err(error) => Err(unwritable(path, &error).during("FOCAL_TRACE")),
    }
}

/// Adds the commands of an ending context to those of earlier contexts, and writes them all.
pub(crate) fn add_to_process_trace(path: &Path, mut recorder: Recorder) {
    static TRACES: Mutex<BTreeMap<PathBuf, Vec<Slice>>> = Mutex::new(BTreeMap::new());
    let Some(mut traces) = lock_at_exit(&TRACES) else {
        return;
    };
    let slices = traces.entry(path.to_owned()).or_default();
    let room = recorder.trace_limit().saturating_sub(slices.len());
    let written = recorder.snapshot().and_then(|profile| {
        slices.extend(profile.slices.into_iter().take(room));
        write(path, slices)
    });
    // No caller is left to return an error to. Standard error has a lock, which a dead thread may
    // hold.
    if let Err(error) = written
        && !driver::is_gone()
    {
        let _ = writeln!(io::stderr(), "FOCAL_TRACE: {error}");
    }
}

fn json(slices: &[Slice]) -> String {
    let mut ordered: Vec<&Slice> = slices.iter().collect();
    ordered.sort_by_key(|slice| slice.start);
    let mut layout = Layout::default();
    let commands: Vec<String> = ordered
        .into_iter()
        .map(|slice| layout.place(slice))
        .collect();
    let events = [layout.names, commands].concat().join(",\n");
    format!("{{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{events}\n]}}\n")
}

/// Gives each slice a process and a track. Both count from 1.
#[derive(Default)]
struct Layout<'a> {
    processes: HashMap<&'a Device, Process>,
    queues: HashMap<u64, QueueTracks>,
    track_count: usize,
    /// The events that name the processes and tracks.
    names: Vec<String>,
}

#[derive(Clone, Copy)]
struct Process {
    id: usize,
    /// Each device has a clock of its own. In the trace it starts at the device's first command.
    clock_start: u64,
}

/// Viewers drop slices that overlap on one track, so an out-of-order queue may need several.
struct QueueTracks {
    number: usize,
    tracks: Vec<Track>,
}

struct Track {
    id: usize,
    busy_until: u64,
}

impl<'a> Layout<'a> {
    /// The event for a slice. Slices must come in the order of their starts.
    fn place(&mut self, slice: &'a Slice) -> String {
        let process = self.process(slice);
        let pid = process.id;
        let tid = self.track(slice, pid);
        let name = quote(&slice.name);
        let category = slice.operation.word();
        let start = (slice.start - process.clock_start) as f64 / 1e3;
        let duration = (slice.end - slice.start) as f64 / 1e3;
        let bytes = slice.bytes;
        let what = format!(r#""ph":"X","name":{name},"cat":"{category}""#);
        let when = format!(r#""ts":{start},"dur":{duration}"#);
        format!(r#"{{{what},"pid":{pid},"tid":{tid},{when},"args":{{"bytes":{bytes}}}}}"#)
    }

    fn process(&mut self, slice: &'a Slice) -> Process {
        let id = self.processes.len() + 1;
        *self.processes.entry(&slice.device).or_insert_with(|| {
            self.names
                .push(name_event("process", id, 0, slice.device.name()));
            Process {
                id,
                clock_start: slice.start,
            }
        })
    }

    fn track(&mut self, slice: &Slice, pid: usize) -> usize {
        let number = self.queues.len() + 1;
        let queue = self.queues.entry(slice.queue).or_insert(QueueTracks {
            number,
            tracks: Vec::new(),
        });
        if let Some(free) = queue
            .tracks
            .iter_mut()
            .find(|track| track.busy_until <= slice.start)
        {
            free.busy_until = slice.end;
            return free.id;
        }
        self.track_count += 1;
        let id = self.track_count;
        let suffix = if queue.tracks.is_empty() {
            ""
        } else {
            " (overlapping)"
        };
        self.names.push(name_event(
            "thread",
            pid,
            id,
            &format!("queue {}{suffix}", queue.number),
        ));
        queue.tracks.push(Track {
            id,
            busy_until: slice.end,
        });
        id
    }
}

fn name_event(what: &str, pid: usize, tid: usize, name: &str) -> String {
    let name = quote(name);
    format!(r#"{{"ph":"M","name":"{what}_name","pid":{pid},"tid":{tid},"args":{{"name":{name}}}}}"#)
}

/// A JSON string. A JSON library would cost every user more compile time than the profiler does.
fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        if c < ' ' || c == '"' || c == '\\' {
            quoted += &format!("\\u{:04x}", u32::from(c));
        } else {
            quoted.push(c);
        }
    }
    quoted + "\""
}
