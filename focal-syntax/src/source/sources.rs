//! All the files of one reading. Each has its own range of places.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::fault::Fault;
use super::file::{File, LineOrigin, count_up_to};
use super::headers::Header;
use super::paths::{display, real_path};
use super::text::{normalize, plain};
use crate::diagnostic::{Diagnostic, excerpt};
use crate::limits;
use crate::model::Place;
use crate::symbols::Symbols;
use crate::token::Pos;

/// The files after the first begin at a multiple of this. So the places in a header rarely depend
/// on the length of the file that includes it, and its tokens can be used again.
const FIRST_FILE_SPACE: Pos = 1 << 20;

/// What one reading passes on to the next, so that a header is not lexed again.
pub(crate) struct Leftovers {
    /// The files' tokens have these symbols.
    pub(crate) symbols: Symbols,
    /// The files by their ids, except for the first.
    files: HashMap<usize, Rc<File>>,
}

impl Leftovers {
    pub(crate) fn none() -> Self {
        Self {
            symbols: Symbols::new(),
            files: HashMap::new(),
        }
    }
}

pub(crate) struct Sources {
    pub(crate) symbols: Symbols,
    pub(crate) files: Vec<Rc<File>>,
    /// The files that were opened, whether or not they held text.
    pub(crate) opened: Vec<PathBuf>,
    /// The `base` of each file.
    bases: Vec<Pos>,
    by_path: HashMap<PathBuf, usize>,
    /// The id of each of our own headers that was opened, by its name.
    headers: HashMap<&'static str, usize>,
    base_dir: Option<PathBuf>,
    /// The files of the reading before this one, by their ids.
    earlier: HashMap<usize, Rc<File>>,
}

impl Sources {
    pub(crate) fn new(base_dir: Option<&Path>, leftovers: Leftovers) -> Self {
        let base_dir = base_dir.map(Path::to_owned);
        Self {
            symbols: leftovers.symbols,
            files: vec![],
            opened: vec![],
            bases: vec![],
            by_path: HashMap::new(),
            headers: HashMap::new(),
            base_dir,
            earlier: leftovers.files,
        }
    }

    pub(crate) fn into_leftovers(self) -> Leftovers {
        let shareable = self.files.into_iter().skip(1);
        Leftovers {
            symbols: self.symbols,
            files: shareable.map(|file| (file.id, file)).collect(),
        }
    }

    fn display(&self, path: &Path) -> String {
        display(path, self.base_dir.as_deref())
    }

    /// Reads a file, or gives the one already read from there.
    pub(crate) fn open(&mut self, path: &Path) -> Result<Rc<File>, String> {
        let name = self.display(path);
        let unreadable = |error: std::io::Error| format!("can't read {name}: {error}");
        let real = path.canonicalize().map_err(unreadable)?;
        if let Some(&id) = self.by_path.get(&real) {
            return Ok(self.files[id].clone());
        }
        // Opening a named pipe would block.
        if !real.is_file() {
            return Err(format!("can't read {name}: it is not a file"));
        }
        let mut bytes = Vec::new();
        let file = std::fs::File::open(&real).map_err(unreadable)?;
        file.take(limits::FILE_BYTES as u64 + 1)
            .read_to_end(&mut bytes)
            .map_err(unreadable)?;
        if !self.opened.contains(&real) {
            self.opened.push(real);
        }
        // Checking the text is much faster than repairing it.
        match str::from_utf8(&bytes) {
            Ok(text) => self.add_file(path, text),
            Err(_) => self.add_file(path, &String::from_utf8_lossy(&bytes)),
        }
    }

    /// Reads one of our own headers, or gives the copy already read.
    pub(crate) fn open_header(&mut self, header: &Header) -> Rc<File> {
        if let Some(&id) = self.headers.get(header.name) {
            return self.files[id].clone();
        }
        self.headers.insert(header.name, self.files.len());
        self.add_text(header.name, header.text)
    }

    /// Takes `text` as the contents of the file at `path`.
    pub(crate) fn add_file(&mut self, path: &Path, text: &str) -> Result<Rc<File>, String> {
        let name = self.display(path);
        let text = self.prepare(&name, text)?;
        let real = real_path(path);
        self.by_path.insert(real.clone(), self.files.len());
        Ok(self.add(name, real, text, vec![]))
    }

    /// Takes `text` as a part of the file at `path`, which begins at `line` and `column`.
    pub(crate) fn add_part(
        &mut self,
        path: &Path,
        (line, column): (u32, u32),
        text: &str,
    ) -> Result<Rc<File>, String> {
        let name = self.display(path);
        let indent = " ".repeat(column.saturating_sub(1) as usize);
        let text = indent + &self.prepare(&name, text)?;
        let origin = LineOrigin {
            start: 1,
            file: name.clone(),
            line: line.max(1),
        };
        Ok(self.add(name, real_path(path), text, vec![origin]))
    }

    /// Adds text that was made of other files, each of which has passed the limits.
    pub(crate) fn add_joined(
        &mut self,
        name: &str,
        text: &str,
        origins: &[LineOrigin],
    ) -> Rc<File> {
        self.add(
            name.into(),
            PathBuf::new(),
            normalize(text),
            origins.to_vec(),
        )
    }

    /// Adds text that no file holds, under a name such as `<built-in>`.
    pub(crate) fn add_text(&mut self, name: &str, text: &str) -> Rc<File> {
        self.add_joined(name, text, &[])
    }

    /// The plain OpenCL C in the file `name`, if the program has room for another file.
    fn prepare(&self, name: &str, text: &str) -> Result<String, String> {
        // The preprocessor applies the exact limit. This one also counts the files that it opens
        // and then refuses, and keeps every place within a `Pos`.
        let bytes_so_far = self.files.last().map_or(0, |last| last.end() as usize);
        if bytes_so_far > 2 * limits::PROGRAM_BYTES {
            let limit = limits::PROGRAM_BYTES >> 20;
            return Err(format!(
                "{name} takes the program past the limit of {limit} MiB"
            ));
        }
        plain(name, text)
    }

    fn add(
        &mut self,
        name: String,
        path: PathBuf,
        text: String,
        origins: Vec<LineOrigin>,
    ) -> Rc<File> {
        let base = match &self.files[..] {
            [] => 1,
            [first] => (first.end() + 1).next_multiple_of(FIRST_FILE_SPACE),
            [.., last] => last.end() + 1,
        };
        let is_same = |file: &Rc<File>| {
            file.base == base && file.name == name && file.path == path && file.text == text
        };
        let file = match self.earlier.remove(&self.files.len()).filter(is_same) {
            Some(file) => file,
            None => {
                let id = self.files.len();
                let mut file = File::new(id, name, path, text, base, &mut self.symbols);
                file.origins = origins;
                Rc::new(file)
            }
        };
        file.docs.rewind();
        file.literal_values.rewind();
        self.bases.push(base);
        self.files.push(file.clone());
        file
    }

    pub(crate) fn file_at(&self, pos: Pos) -> Option<&File> {
        match count_up_to(&self.bases, pos) {
            0 => None,
            count => Some(&self.files[count - 1]),
        }
    }

    pub(crate) fn place(&self, pos: Pos) -> Place {
        let Some(file) = self.file_at(pos) else {
            return Place::default();
        };
        let (name, line) = file.origin(pos);
        Place {
            file: name.into(),
            path: file.path.clone(),
            line,
            column: file.column(pos),
        }
    }

    pub(crate) fn diagnostic(&self, fault: Fault) -> Diagnostic {
        let Fault { pos, message } = fault;
        let Some(file) = self.file_at(pos) else {
            return Diagnostic {
                message,
                place: None,
                excerpt: String::new(),
            };
        };
        let before = file.slice(file.line_start(pos), pos);
        let after = file.slice(pos, file.end());
        let place = self.place(pos);
        Diagnostic {
            message,
            excerpt: excerpt(place.line, before, after),
            place: Some(place),
        }
    }
}
