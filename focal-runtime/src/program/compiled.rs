//! One run of the driver's compiler in this process.

use std::ffi::CStr;

use crate::device::DeviceContext;
use crate::driver;

pub(super) struct Compiled {
    /// The program, or why the driver didn't build it.
    pub(super) outcome: driver::Result<driver::Program>,
    /// The driver's log for each device.
    pub(super) logs: Vec<String>,
}

impl Compiled {
    pub(super) fn here(
        context: &DeviceContext,
        source: &str,
        flags: &CStr,
    ) -> driver::Result<Self> {
        let mut raw = driver::Program::from_source(&context.raw, source)?;
        let built = raw.build(flags);
        driver::exit::renew_hook();
        let mut logs: Vec<String> = Vec::new();
        for device in &context.devices {
            match raw.log(device.id()) {
                Ok(log) => logs.push(log),
                Err(failure) => return Err(built.err().unwrap_or(failure)),
            }
        }
        Ok(Self {
            outcome: built.map(|()| raw),
            logs,
        })
    }
}
