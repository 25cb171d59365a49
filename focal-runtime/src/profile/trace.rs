//! A profile as a Chrome trace: a process for each device, and a track for each queue.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::{Profile, Recorder, Span};
use crate::sync::lock;
use crate::{Device, Error, ErrorKind, Result};

impl Profile {
    /// Writes the commands as a Chrome trace, which Perfetto and `chrome://tracing` open.
    pub fn write_trace(&self, path: impl AsRef<Path>) -> Result<()> {
        write(path.as_ref(), &self.spans)
    }
}

fn write(path: &Path, spans: &[Span]) -> Result<()> {
    fs::write(path, json(spans)).map_err(|error| unwritable(path, &error))
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::new(
        ErrorKind::Io,
        format!("the trace can't be written to {}: {error}", path.display()),
    )
}

/// Refuses a `FOCAL_TRACE` that can't be written at the start of a run, rather than at its end.
pub(crate) fn check_trace_path(path: &Path) -> Result<()> {
    let opened = fs::File::options().append(true).create(true).open(path);
    opened
        .map(drop)
        .map_err(|error| unwritable(path, &error).during("FOCAL_TRACE"))
}

/// Adds the commands of a context that is ending to those of the process's earlier ones, and writes them all.
pub(crate) fn add_to_process_trace(path: &Path, recorder: &mut Recorder) {
    static TRACES: Mutex<Vec<(PathBuf, Vec<Span>)>> = Mutex::new(Vec::new());
    let mut traces = lock(&TRACES);
    let mut spans: Vec<Span> = traces
        .extract_if(.., |(own, _)| own == path)
        .flat_map(|(_, spans)| spans)
        .collect();
    // Emptied, since a context that is drained at exit may still be dropped afterwards.
    let mut recorder = std::mem::take(recorder);
    let room = recorder.limit().saturating_sub(spans.len());
    let written = recorder.snapshot().and_then(|profile| {
        spans.extend(profile.spans.into_iter().take(room));
        write(path, &spans)
    });
    traces.push((path.to_owned(), spans));
    if let Err(error) = written {
        // No caller is left to return this to.
        let _ = writeln!(io::stderr(), "FOCAL_TRACE: {error}");
    }
}

fn json(spans: &[Span]) -> String {
    let mut ordered: Vec<&Span> = spans.iter().collect();
    ordered.sort_by_key(|span| span.start);
    let mut events: Vec<String> = Vec::new();
    let mut name = |what: &str, pid: usize, tid: usize, name: &str| {
        events.push(format!(
            r#"{{"ph":"M","name":"{what}_name","pid":{pid},"tid":{tid},"args":{{"name":{}}}}}"#,
            quote(name)
        ));
    };
    // Each device has a clock of its own, which starts at its first command.
    let mut devices: HashMap<&Device, (usize, u64)> = HashMap::new();
    // Each queue's number, and its tracks with their ends: viewers drop slices that overlap on one track, as
    // those of an out-of-order queue can.
    let mut queues: HashMap<u64, (usize, Vec<(usize, u64)>)> = HashMap::new();
    let (mut slices, mut tracks): (Vec<String>, usize) = (Vec::new(), 0);
    for span in ordered {
        let (next_device, next_queue) = (devices.len() + 1, queues.len() + 1);
        let &mut (pid, zero) = devices.entry(&span.device).or_insert_with(|| {
            name("process", next_device, 0, span.device.name());
            (next_device, span.start)
        });
        let (number, own) = queues.entry(span.queue).or_insert((next_queue, Vec::new()));
        let index = own
            .iter()
            .position(|&(_, end)| end <= span.start)
            .unwrap_or_else(|| {
                tracks += 1;
                name(
                    "thread",
                    pid,
                    tracks,
                    &format!(
                        "queue {number}{}",
                        if own.is_empty() { "" } else { " (overlapping)" }
                    ),
                );
                own.push((tracks, 0));
                own.len() - 1
            });
        own[index].1 = span.end;
        let (title, tid, word) = (quote(&span.name), own[index].0, span.operation.word());
        let (ts, dur, bytes) = (
            (span.start - zero) as f64 / 1e3,
            (span.end - span.start) as f64 / 1e3,
            span.bytes,
        );
        slices.push(format!(
            r#"{{"ph":"X","name":{title},"cat":"{word}","pid":{pid},"tid":{tid},"ts":{ts},"dur":{dur},"args":{{"bytes":{bytes}}}}}"#
        ));
    }
    events.extend(slices);
    format!(
        "{{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{}\n]}}\n",
        events.join(",\n")
    )
}

/// A JSON string. A JSON library would cost every user more compile time than the whole profiler does.
fn quote(text: &str) -> String {
    let escape = |c: char| {
        if c < ' ' || c == '"' || c == '\\' {
            format!("\\u{:04x}", u32::from(c))
        } else {
            c.to_string()
        }
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
