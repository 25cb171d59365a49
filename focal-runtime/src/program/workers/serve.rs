//! The worker's side, and how a program opts in.

use std::env;
use std::ffi::{CString, OsString};
use std::io;
use std::process::{self, Command};
use std::sync::OnceLock;

use super::message::{self, Message};
use crate::base::error::{Error, ErrorKind, Result};
use crate::device::{Device, DeviceContext};
use crate::program::compiled::Compiled;

/// It is set in a worker's environment.
const WORKER_VARIABLE: &str = "FOCAL_BUILD_WORKER";
/// Khronos's loader cuts this variable short when it reads it, so a worker gets its first value.
const DRIVERS_VARIABLE: &str = "OCL_ICD_FILENAMES";

/// Set once the program has opted in.
static FIRST_DRIVERS: OnceLock<Option<OsString>> = OnceLock::new();

/// In a worker, this serves its program and never returns.
pub(crate) fn enable_workers() {
    if env::var_os(WORKER_VARIABLE).is_none() {
        FIRST_DRIVERS.get_or_init(|| env::var_os(DRIVERS_VARIABLE));
        return;
    }
    // It ends when the program closes the pipe, and then there is nobody to tell.
    let _ = serve();
    process::exit(0);
}

pub(crate) fn are_workers_enabled() -> bool {
    FIRST_DRIVERS.get().is_some()
}

/// The command that starts a worker. With the same arguments, it takes the same way to its call.
pub(super) fn worker_command() -> io::Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.args(env::args_os().skip(1));
    command.env(WORKER_VARIABLE, "1");
    // A worker launches nothing. With one channel to the GPU, NVIDIA makes its context much sooner.
    command.env("CUDA_DEVICE_MAX_CONNECTIONS", "1");
    if let Some(Some(drivers)) = FIRST_DRIVERS.get() {
        command.env(DRIVERS_VARIABLE, drivers);
    }
    Ok(command)
}

fn serve() -> io::Result<()> {
    let mut input = io::stdin().lock();
    let answer = |message: &Message| message::send(&mut io::stdout().lock(), message);
    let context = match context_on(&message::receive(&mut input)?) {
        Ok(context) => context,
        Err(error) => return answer(&vec![error.to_string().into()]),
    };
    answer(&Message::new())?;
    loop {
        let job = message::receive(&mut input)?;
        // An empty answer leaves the job to the program, which then meets the error itself.
        answer(&build(&context, &job).unwrap_or_default())?;
    }
}

fn context_on(names: &Message) -> Result<DeviceContext> {
    let all = Device::all()?;
    let find = |name: &Vec<u8>| {
        let has_name = |device: &&Device| message::name_of(device, &all).as_bytes() == name;
        all.iter().find(has_name).cloned()
    };
    match names.iter().map(find).collect::<Option<Vec<Device>>>() {
        Some(devices) => DeviceContext::create(&devices),
        None => Err(Error::new(ErrorKind::NoDevice, "it finds other devices")),
    }
}

fn build(context: &DeviceContext, job: &Message) -> Option<Message> {
    let [source, flags] = &job[..] else {
        return None;
    };
    let flags = CString::new(flags.clone()).ok()?;
    let Compiled { outcome, logs } =
        Compiled::here(context, str::from_utf8(source).ok()?, &flags).ok()?;
    let code: i32 = outcome.as_ref().err().map_or(0, |failure| failure.code);
    let mut answer: Message = vec![code.to_le_bytes().into()];
    answer.extend(logs.into_iter().map(String::into_bytes));
    if let Ok(program) = outcome {
        answer.extend(program.binaries().ok()?);
    }
    Some(answer)
}
