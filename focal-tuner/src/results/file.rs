//! Reading and replacing a results file.
//!
//! A new text is renamed into place, so a reader needs no lock and never sees half of one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use focal_runtime::{Error, ErrorKind, Result};
use fs4::FileExt;

use super::format::Document;

const MOST_BYTES: u64 = 256 << 20;

pub(super) struct ResultsFile {
    path: PathBuf,
    /// Whether it is one of our own in the cache, which is replaced if it can't be read.
    pub(super) is_cache: bool,
}

impl ResultsFile {
    pub(super) fn new(path: &Path, is_cache: bool) -> Self {
        // A rename would replace a link itself, and the program may change its folder.
        let real = path.canonicalize().or_else(|_| std::path::absolute(path));
        Self {
            path: real.unwrap_or_else(|_| path.to_owned()),
            is_cache,
        }
    }

    /// A file that doesn't exist has no searches.
    pub(super) fn read(&self) -> Result<Document> {
        let path = self.path.display();
        let document = match self.text() {
            Ok(text) => Document::parse(&text).map_err(|cause| {
                let message = format!("{path} {cause}. It is left as it is");
                Error::new(ErrorKind::InvalidInput, message)
            }),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Document::empty()),
            Err(error) => Err(self.error("read", &error)),
        };
        match document {
            Err(_) if self.is_cache => Ok(Document::empty()),
            document => document,
        }
    }

    fn text(&self) -> io::Result<String> {
        // Opening a named pipe would block.
        let metadata = self.path.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        if metadata.len() > MOST_BYTES {
            let limit = MOST_BYTES >> 20;
            return Err(io::Error::other(format!("it is over {limit} MiB")));
        }
        fs::read_to_string(&self.path)
    }

    /// Changes what the file holds now. Other processes may have written other searches to it.
    pub(super) fn update(&self, change: impl FnOnce(&mut Document)) -> Result<()> {
        let unwritable = |error: io::Error| self.error("write", &error);
        let _lock = self.lock("writing").map_err(unwritable)?;
        let mut document = self.read()?;
        change(&mut document);
        self.replace(&document).map_err(unwritable)
    }

    fn replace(&self, document: &Document) -> io::Result<()> {
        let old = self.path.metadata().map(|metadata| metadata.permissions());
        if old.as_ref().is_ok_and(|permissions| permissions.readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        let partial = self.side_folder()?.join("partial");
        let mut file = File::create(&partial)?;
        file.write_all(document.text()?.as_bytes())?;
        if let Ok(permissions) = old {
            file.set_permissions(permissions)?;
        }
        if !self.is_cache {
            file.sync_all()?;
        }
        fs::rename(partial, &self.path)
    }

    /// Waits for the lock `name`. It is held until the file is closed, or the process ends.
    pub(super) fn lock(&self, name: &str) -> io::Result<File> {
        let mut options = File::options();
        options.read(true).write(true).create(true);
        let file = options.open(self.side_folder()?.join(name))?;
        FileExt::lock(&file)?;
        Ok(file)
    }

    /// The folder of the locks. It lies beside the file, and keeps itself out of git.
    fn side_folder(&self) -> io::Result<PathBuf> {
        let mut folder = self.path.clone().into_os_string();
        folder.push(".locks");
        let folder = PathBuf::from(folder);
        if !folder.is_dir() {
            fs::create_dir_all(&folder)?;
            fs::write(folder.join(".gitignore"), "*\n")?;
        }
        Ok(folder)
    }

    pub(super) fn error(&self, verb: &str, cause: &io::Error) -> Error {
        let path = self.path.display();
        Error::new(ErrorKind::Io, format!("can't {verb} {path}: {cause}"))
    }
}
