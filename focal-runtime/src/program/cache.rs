//! Built programs on disk, and the devices' answers about their macros.
//!
//! An entry is `VERSION`, and then a list of parts. The first part is the whole key. A program then
//! has its build log, and for each device its failed checks and its binary. A probe has one part,
//! with a byte for each answer. Anything else counts as a miss, because drivers crash on a damaged
//! binary.

use std::ffi::CStr;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use super::build::Program;
use super::checks::FailedChecks;
use super::parts::{decode, encode, hash};
use crate::base::sync::unique_id;
use crate::device::{Device, DeviceContext};
use crate::driver::{self, DeviceId};

const VERSION: &[u8] = b"focal program 2\n";
const EXTENSION: &str = "focal-program";
/// Once the folder holds more than this, the entries that were used longest ago are deleted.
const MAX_BYTES: u64 = 256 << 20;
/// A process looks at the whole folder at its first store, and again after storing this much.
const EVICT_EVERY: u64 = 8 << 20;

pub(super) struct Entry {
    path: PathBuf,
    key: String,
}

impl Entry {
    /// None if the options let the compiler read files that the key would not cover.
    pub(super) fn new(
        folder: &Path,
        options: &str,
        source: &str,
        devices: &[Device],
    ) -> Option<Self> {
        let includes = |flag: &str| flag.starts_with("-I") || flag.starts_with("-i");
        if options.split_whitespace().any(includes) {
            return None;
        }
        let identities: Vec<[&str; 5]> = devices.iter().map(Device::compiler_identity).collect();
        let key = format!("{identities:?} {options:?}\n{source}");
        let path = folder.join(format!("{:016x}.{EXTENSION}", hash(key.as_bytes())));
        Some(Self { path, key })
    }

    /// About the size of the program's source.
    pub(super) fn key_len(&self) -> usize {
        self.key.len()
    }

    /// The program, if the entry is there and whole, and the driver takes it.
    pub(super) fn load(&self, context: &DeviceContext, flags: &CStr) -> Option<Program> {
        let contents = fs::read(&self.path).ok()?;
        let parts = self.parts_after_key(&contents)?;
        let (log, of_devices) = parts.split_first()?;
        let log = str::from_utf8(log).ok()?;
        let mut logs: Vec<String> = Vec::new();
        let mut paired: Vec<(DeviceId, &[u8])> = Vec::new();
        for (device, [failed, binary]) in context.devices.iter().zip(of_devices.as_chunks().0) {
            logs.push(str::from_utf8(failed).ok()?.to_owned());
            paired.push((device.id(), binary));
        }
        // SAFETY: the checksum holds, and the key names these devices and their driver.
        #[allow(unsafe_code)]
        let mut raw = unsafe { driver::Program::from_binaries(&context.raw, &paired) }.ok()?;
        raw.build(flags).ok()?;
        self.mark_as_used();
        Some(Program::new(raw, log.to_owned(), FailedChecks { logs }))
    }

    pub(super) fn load_answers(&self) -> Option<Vec<Option<bool>>> {
        let contents = fs::read(&self.path).ok()?;
        let [bytes] = self.parts_after_key(&contents)?[..] else {
            return None;
        };
        self.mark_as_used();
        let answer = |byte: &u8| (*byte != b'?').then_some(*byte == b'1');
        Some(bytes.iter().map(answer).collect())
    }

    /// None unless `contents` are whole, and have this entry's key.
    fn parts_after_key<'a>(&self, contents: &'a [u8]) -> Option<Vec<&'a [u8]>> {
        let parts = decode(contents.strip_prefix(VERSION)?)?;
        let (key, rest) = parts.split_first()?;
        (*key == self.key.as_bytes()).then(|| rest.to_vec())
    }

    fn mark_as_used(&self) {
        if let Ok(file) = File::options().append(true).open(&self.path) {
            let _ = file.set_modified(SystemTime::now());
        }
    }

    pub(super) fn store(&self, program: &Program, binaries: &[Vec<u8>]) -> io::Result<()> {
        let mut parts: Vec<&[u8]> = vec![self.key.as_bytes(), program.log.as_bytes()];
        for (failed, binary) in program.failed_checks.logs.iter().zip(binaries) {
            parts.extend([failed.as_bytes(), binary]);
        }
        self.write(&parts)
    }

    pub(super) fn store_answers(&self, answers: &[Option<bool>]) -> io::Result<()> {
        let byte = |answer: &Option<bool>| answer.map_or(b'?', |holds| b'0' + u8::from(holds));
        let bytes: Vec<u8> = answers.iter().map(byte).collect();
        fs::create_dir_all(self.folder())?;
        self.write(&[self.key.as_bytes(), &bytes])
    }

    /// Writes the entry under another name and renames it, so that no process sees half of it.
    fn write(&self, parts: &[&[u8]]) -> io::Result<()> {
        let contents = [VERSION, &encode(parts)].concat();
        let partial = self.path.with_extension(format!(
            "{}-{}.{EXTENSION}",
            std::process::id(),
            unique_id()
        ));
        let written =
            fs::write(&partial, &contents).and_then(|()| fs::rename(&partial, &self.path));
        if let Err(error) = written {
            let _ = fs::remove_file(&partial);
            return Err(error);
        }

        static STORED_SINCE_EVICTION: AtomicU64 = AtomicU64::new(EVICT_EVERY);
        if STORED_SINCE_EVICTION.fetch_add(contents.len() as u64, Ordering::Relaxed) >= EVICT_EVERY
        {
            STORED_SINCE_EVICTION.store(0, Ordering::Relaxed);
            evict(self.folder(), MAX_BYTES)?;
        }
        Ok(())
    }

    pub(super) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

/// One of our files in the folder. They sort from the one that was used longest ago.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Stored {
    used: SystemTime,
    size: u64,
    path: PathBuf,
}

impl Stored {
    /// None for any other file, since the user may have named any folder.
    fn at(path: PathBuf) -> Option<Self> {
        if path.extension()? != EXTENSION {
            return None;
        }
        let metadata = path.metadata().ok()?;
        Some(Self {
            used: metadata.modified().ok()?,
            size: metadata.len(),
            path,
        })
    }
}

fn evict(folder: &Path, max_bytes: u64) -> io::Result<()> {
    let files = fs::read_dir(folder)?.flatten();
    let mut entries: Vec<Stored> = files.filter_map(|file| Stored::at(file.path())).collect();
    entries.sort();
    let mut total: u64 = entries.iter().map(|entry| entry.size).sum();
    for entry in entries {
        if total <= max_bytes {
            break;
        }
        let _ = fs::remove_file(entry.path);
        total -= entry.size;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs::{self, File};
    use std::time::{Duration, SystemTime};

    #[test]
    fn eviction_takes_the_oldest_entries_and_no_other_files() {
        let folder = tempfile::tempdir().unwrap();
        for (name, age) in [
            ("old.focal-program", 3),
            ("new.focal-program", 1),
            ("mid.focal-program", 2),
            ("notes.txt", 9),
        ] {
            let file = File::create(folder.path().join(name)).unwrap();
            file.set_len(100).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(age * 100))
                .unwrap();
        }
        super::evict(folder.path(), 250).unwrap();
        let mut left: Vec<_> = fs::read_dir(folder.path())
            .unwrap()
            .map(|entry| entry.unwrap().file_name())
            .collect();
        left.sort();
        assert_eq!(
            left,
            ["mid.focal-program", "new.focal-program", "notes.txt"]
        );
    }
}
