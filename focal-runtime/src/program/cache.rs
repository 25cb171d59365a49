//! Built programs on disk.
//!
//! An entry is `VERSION`, a checksum of the rest, and then length-prefixed parts: the whole key, the build log,
//! and one binary for each device. Anything else is a miss, because drivers crash on a damaged binary.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::text::Text;
use crate::Device;
use crate::sync::unique_id;

const VERSION: &[u8] = b"focal program 1\n";
const EXTENSION: &str = "focal-program";
/// The entries used longest ago go once the folder holds more than this.
const MAX_BYTES: u64 = 256 << 20;

pub(super) struct Entry {
    path: PathBuf,
    key: String,
}

fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

impl Entry {
    /// None if the options let the compiler read files that the key would not cover.
    pub(super) fn new(folder: &Path, text: &Text, devices: &[Device]) -> Option<Self> {
        if text
            .options
            .split_whitespace()
            .any(|flag| flag.starts_with("-I") || flag.starts_with("-i"))
        {
            return None;
        }
        let identities: Vec<[&str; 5]> = devices
            .iter()
            .map(|d| {
                [
                    d.platform().version(),
                    d.vendor(),
                    d.name(),
                    d.version(),
                    d.driver_version(),
                ]
            })
            .collect();
        let key = format!("{identities:?} {:?}\n{}", text.options, text.source);
        Some(Self {
            path: folder.join(format!("{:016x}.{EXTENSION}", hash(key.as_bytes()))),
            key,
        })
    }

    /// Gives the log and the binaries to `open`, if the entry is there and whole.
    pub(super) fn load<T>(&self, open: impl FnOnce(&str, &[&[u8]]) -> Option<T>) -> Option<T> {
        let contents = fs::read(&self.path).ok()?;
        let (checksum, mut rest) = contents.strip_prefix(VERSION)?.split_first_chunk()?;
        if u64::from_le_bytes(*checksum) != hash(rest) {
            return None;
        }
        let mut parts: Vec<&[u8]> = Vec::new();
        while let Some((len, tail)) = rest.split_first_chunk() {
            let (part, tail) =
                tail.split_at_checked(usize::try_from(u64::from_le_bytes(*len)).ok()?)?;
            parts.push(part);
            rest = tail;
        }
        match parts.as_slice() {
            [key, log, binaries @ ..] if *key == self.key.as_bytes() => {
                open(str::from_utf8(log).ok()?, binaries)
            }
            _ => None,
        }
    }

    /// Marks the entry as used, so that it is evicted last.
    pub(super) fn touch(&self) {
        let _ = File::options()
            .append(true)
            .open(&self.path)
            .and_then(|file| file.set_modified(SystemTime::now()));
    }

    /// Writes the entry under another name and renames it, so that no other process sees half of it.
    pub(super) fn store(&self, log: &str, binaries: &[Vec<u8>]) -> io::Result<()> {
        let mut body: Vec<u8> = Vec::new();
        for part in [self.key.as_bytes(), log.as_bytes()]
            .into_iter()
            .chain(binaries.iter().map(Vec::as_slice))
        {
            body.extend((part.len() as u64).to_le_bytes());
            body.extend(part);
        }
        let partial = self.path.with_extension(format!(
            "{}-{}.{EXTENSION}",
            std::process::id(),
            unique_id()
        ));
        let written = fs::write(
            &partial,
            [VERSION, &hash(&body).to_le_bytes(), &body].concat(),
        )
        .and_then(|()| fs::rename(&partial, &self.path));
        if written.is_err() {
            let _ = fs::remove_file(&partial);
        }
        written.and_then(|()| evict(self.folder(), MAX_BYTES))
    }

    pub(super) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

/// Only our own files count or go: the user may have named any folder.
fn evict(folder: &Path, max_bytes: u64) -> io::Result<()> {
    let mut entries: Vec<(SystemTime, u64, PathBuf)> = fs::read_dir(folder)?
        .filter_map(|entry| {
            let path = entry.ok()?.path();
            let metadata = path.metadata().ok().filter(|_| {
                path.extension()
                    .is_some_and(|extension| extension == EXTENSION)
            })?;
            Some((metadata.modified().ok()?, metadata.len(), path))
        })
        .collect();
    entries.sort();
    let mut total: u64 = entries.iter().map(|(_, size, _)| size).sum();
    for (_, size, path) in entries {
        if total > max_bytes {
            let _ = fs::remove_file(path);
            total -= size;
        }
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
