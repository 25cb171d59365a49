//! One worker process, as its program sees it.

use std::ffi::CStr;
use std::io::{self, BufReader};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::message::{self, Message};
use super::serve::worker_command;
use crate::device::{Device, DeviceContext};
use crate::driver::{self, DeviceId, Failure};
use crate::program::compiled::Compiled;

/// A worker that gives no answer for this long is ended.
const PATIENCE: Duration = Duration::from_secs(600);

pub(super) struct Worker {
    process: Child,
    jobs: ChildStdin,
    answers: BufReader<ChildStdout>,
    patience: Duration,
}

impl Worker {
    fn spawn(mut command: Command, patience: Duration) -> io::Result<Self> {
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self {
            jobs: process.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?,
            answers: BufReader::new(process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?),
            process,
            patience,
        })
    }

    /// Starts a worker, and waits until it has a context like `context`.
    pub(super) fn start(context: &DeviceContext) -> io::Result<Self> {
        let mut worker = Self::spawn(worker_command()?, PATIENCE)?;
        let all = Device::all().map_err(io::Error::other)?;
        let name = |device: &Device| message::name_of(device, &all);
        let names: Vec<String> = context.devices.iter().map(name).collect();
        match worker.ask(&names)?.first() {
            None => Ok(worker),
            Some(reason) => Err(io::Error::other(String::from_utf8_lossy(reason))),
        }
    }

    fn ask(&mut self, question: &[impl AsRef<[u8]>]) -> io::Result<Message> {
        let Self {
            process,
            jobs,
            answers,
            patience,
        } = self;
        let (is_waiting, watched) = mpsc::channel::<()>();
        let watch = move || {
            let is_late = watched.recv_timeout(*patience) == Err(RecvTimeoutError::Timeout);
            is_late.then(|| process.kill()).is_some()
        };
        let (answer, is_late) = thread::scope(|scope| {
            let watcher = thread::Builder::new().spawn_scoped(scope, watch);
            let answer = message::send(jobs, question).and_then(|()| message::receive(answers));
            drop(is_waiting);
            (answer, watcher.is_ok_and(|it| it.join().unwrap_or(false)))
        });
        if is_late {
            let reason = format!("it gave no answer in {:?}", self.patience);
            return Err(io::Error::new(io::ErrorKind::TimedOut, reason));
        }
        answer.or_else(|_| {
            self.kill();
            let status = self.process.wait()?;
            Err(io::Error::other(format!("the process ended with {status}")))
        })
    }

    /// None if the worker's answer is of no use. An error means that the worker has ended.
    pub(super) fn compile(
        &mut self,
        context: &DeviceContext,
        source: &str,
        flags: &CStr,
    ) -> io::Result<Option<Compiled>> {
        let answer = self.ask(&[source.as_bytes(), flags.to_bytes()])?;
        Ok(load(context, &answer, flags))
    }

    /// Ends the process, without waiting for that.
    pub(super) fn kill(&mut self) {
        let _ = self.process.kill();
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.kill();
        let _ = self.process.wait();
    }
}

fn load(context: &DeviceContext, answer: &Message, flags: &CStr) -> Option<Compiled> {
    let (code, rest) = answer.split_first()?;
    let (logs, binaries) = rest.split_at_checked(context.devices.len())?;
    let text = |log: &Vec<u8>| String::from_utf8_lossy(log).into_owned();
    let logs: Vec<String> = logs.iter().map(text).collect();
    let code = i32::from_le_bytes(*code.first_chunk()?);
    if code != 0 {
        let call = "clBuildProgram";
        let outcome = Err(Failure { call, code });
        return Some(Compiled { outcome, logs });
    }

    if binaries.len() != logs.len() || binaries.iter().any(Vec::is_empty) {
        return None;
    }
    let ids = context.devices.iter().map(Device::id);
    let paired: Vec<(DeviceId, &[u8])> = ids.zip(binaries.iter().map(Vec::as_slice)).collect();
    // SAFETY: the checksum holds, and the worker has these devices and their driver.
    #[allow(unsafe_code)]
    let mut raw = unsafe { driver::Program::from_binaries(&context.raw, &paired) }.ok()?;
    raw.build(flags).ok()?;
    let outcome = Ok(raw);
    Some(Compiled { outcome, logs })
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::Command;
    use std::time::Duration;

    use super::Worker;

    #[test]
    fn a_worker_that_never_answers_is_ended() {
        let mut silent = Command::new("sleep");
        silent.arg("1000");
        let mut worker = Worker::spawn(silent, Duration::from_millis(10)).unwrap();
        let error = worker.ask(&["a job"]).unwrap_err();
        assert_eq!(error.to_string(), "it gave no answer in 10ms");
    }
}
