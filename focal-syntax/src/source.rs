//! The files that were read, and places in them.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use crate::diagnostic::{Diagnostic, excerpt};
use crate::lex::{Lexed, lex};
use crate::limits;
use crate::memo::Memo;
use crate::model::{Number, Place, Scalar};
use crate::raw_strings;
use crate::symbols::Symbols;
use crate::token::Pos;

/// The files after the first begin at a multiple of this. So the places in a header rarely depend
/// on the length of the file that includes it, and its tokens can be used again.
const FIRST_FILE_SPACE: Pos = 1 << 20;

/// A fault, before its place is worked out.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fault {
    pub(crate) pos: Pos,
    pub(crate) message: String,
}

impl Fault {
    pub(crate) fn new(pos: Pos, message: impl Into<String>) -> Self {
        Self {
            pos,
            message: message.into(),
        }
    }
}

/// Where a run of lines came from, in a text that is not a whole file of the user's.
#[derive(Clone, Debug)]
pub struct LineOrigin {
    /// Its first line in the text, from 1.
    pub start: u32,
    /// The path as messages show it.
    pub file: String,
    /// The line of `file` at `start`, from 1.
    pub line: u32,
}

pub(crate) struct File {
    pub(crate) id: usize,
    /// The path as messages show it.
    pub(crate) name: String,
    /// The absolute path with links resolved. It is empty for text that we made up.
    pub(crate) path: PathBuf,
    /// The text, in which every line ends in `\n`.
    pub(crate) text: String,
    /// The place of its first byte.
    pub(crate) base: Pos,
    pub(crate) lexed: Lexed,
    /// The comments of its declarations.
    pub(crate) docs: Memo<String>,
    /// The values of its macros whose bodies have no names.
    pub(crate) literal_values: Memo<Option<(Number, Scalar)>>,
    /// In ascending order. It is empty for a whole file.
    origins: Vec<LineOrigin>,
    line_starts: Vec<Pos>,
    comment_ends: Vec<Pos>,
    /// The bytes that are not the first of their character.
    continuations: Vec<Pos>,
}

impl File {
    /// The line of `pos`, from 1.
    pub(crate) fn line(&self, pos: Pos) -> u32 {
        count_up_to(&self.line_starts, pos) as u32
    }

    /// The file and the line where the user wrote `pos`.
    pub(crate) fn origin(&self, pos: Pos) -> (&str, u32) {
        let line = self.line(pos);
        let begun = self.origins.partition_point(|run| run.start <= line);
        match self.origins[..begun].last() {
            Some(run) => (&run.file, run.line.saturating_add(line - run.start)),
            None => (&self.name, line),
        }
    }

    /// Whether `later` is at most `count` lines below `pos`.
    pub(crate) fn is_within_lines(&self, count: usize, pos: Pos, later: Pos) -> bool {
        let first_beyond = self.line(pos) as usize + count;
        first_beyond >= self.line_starts.len() || later < self.line_starts[first_beyond]
    }

    /// The number of comments that end at or before `pos`.
    pub(crate) fn comments_before(&self, pos: Pos) -> usize {
        count_up_to(&self.comment_ends, pos)
    }

    /// The column of `pos` in characters, from 1.
    fn column(&self, pos: Pos) -> u32 {
        let start = self.line_start(pos);
        let continuations_before =
            |end: Pos| self.continuations.partition_point(|&byte| byte < end) as u32;
        let continuations = continuations_before(pos) - continuations_before(start);
        pos - start - continuations + 1
    }

    fn line_start(&self, pos: Pos) -> Pos {
        self.line_starts[self.line(pos) as usize - 1]
    }

    pub(crate) fn end(&self) -> Pos {
        self.base + self.text.len() as Pos
    }

    pub(crate) fn slice(&self, start: Pos, end: Pos) -> &str {
        self.text
            .get((start - self.base) as usize..(end - self.base) as usize)
            .unwrap_or_default()
    }
}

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

    /// A path as messages show it.
    fn display(&self, path: &Path) -> String {
        let whole = tidy(path);
        let shown = match &self.base_dir {
            // A path that starts at the base may leave it again, through `..`.
            Some(base) if path.starts_with(base) => relative(&whole, &tidy(base)),
            Some(base) => whole.strip_prefix(tidy(base)).unwrap_or(&whole).to_owned(),
            None if path.is_relative() => path.to_owned(),
            None => whole,
        };
        shown
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/")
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

    /// Checks the text of the file `name`, and gives the plain OpenCL C in it.
    fn prepare(&self, name: &str, text: &str) -> Result<String, String> {
        if text.len() > limits::FILE_BYTES {
            let limit = limits::FILE_BYTES >> 20;
            return Err(format!("{name} is larger than the limit of {limit} MiB"));
        }
        if text.chars().take(8).any(|character| character == '\0') {
            return Err(format!(
                "{name} begins with NUL bytes, as UTF-16 text does: save it as UTF-8"
            ));
        }
        // The preprocessor applies the exact limit. This one also counts the files that it opens
        // and then refuses, and keeps every place within a `Pos`.
        let bytes_so_far = self.files.last().map_or(0, |last| last.end() as usize);
        if bytes_so_far > 2 * limits::PROGRAM_BYTES {
            let limit = limits::PROGRAM_BYTES >> 20;
            return Err(format!(
                "{name} takes the program past the limit of {limit} MiB"
            ));
        }
        let text = normalize(text);
        match raw_strings::unwrap(&text) {
            Ok(None) => Ok(text),
            Ok(Some(inside)) => Ok(normalize(&inside)),
            Err(malformed) => Err(format!("{name}:{}: {}", malformed.line, malformed.reason)),
        }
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
            None => Rc::new(File {
                origins,
                ..self.lex_file(name, path, text, base)
            }),
        };
        file.docs.rewind();
        file.literal_values.rewind();
        self.bases.push(base);
        self.files.push(file.clone());
        file
    }

    fn lex_file(&mut self, name: String, path: PathBuf, text: String, base: Pos) -> File {
        let lexed = lex(&text, base, &mut self.symbols);
        let mut line_starts = vec![base];
        let mut continuations = vec![];
        // A slice pattern, because an iterator is slow in a proc macro's unoptimised build.
        let mut bytes = text.as_bytes();
        let end = base + bytes.len() as Pos;
        while let [byte, rest @ ..] = bytes {
            match *byte {
                b'\n' => line_starts.push(end - rest.len() as Pos),
                0x80..0xc0 => continuations.push(end - bytes.len() as Pos),
                _ => {}
            }
            bytes = rest;
        }
        File {
            id: self.files.len(),
            name,
            path,
            text,
            base,
            comment_ends: lexed.comments.iter().map(|comment| comment.end).collect(),
            lexed,
            docs: Memo::new(),
            literal_values: Memo::new(),
            origins: vec![],
            line_starts,
            continuations,
        }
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

/// `text` with every line ending in `\n`, and without NUL characters or byte-order marks.
fn normalize(text: &str) -> String {
    let mut text = text.trim_start_matches('\u{feff}').to_owned();
    for (odd, plain) in [("\r\n", "\n"), ("\r", "\n"), ("\0", " "), ("\u{feff}", " ")] {
        // Looking for one byte is much faster than `replace` in an unoptimised build.
        if text.as_bytes().contains(&odd.as_bytes()[0]) {
            text = text.replace(odd, plain);
        }
    }
    if !text.ends_with('\n') {
        text.push('\n');
    }
    // A splice on the last line must not join it to the next line of the device source.
    let last_line = text[..text.len() - 1].trim_end_matches([' ', '\t']);
    if last_line.ends_with('\\') || last_line.ends_with("??/") {
        text.push('\n');
    }
    text
}

/// How many of the ascending `positions` are at or before `pos`.
///
/// This runs many times for each declaration, and in a proc macro's unoptimised build
/// `partition_point` is several times slower.
fn count_up_to(positions: &[Pos], pos: Pos) -> usize {
    let mut low = 0;
    let mut high = positions.len();
    while low < high {
        let middle = (low + high) / 2;
        if positions[middle] <= pos {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    low
}

/// The absolute path, with links resolved if it exists.
fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| tidy(path))
}

/// The absolute path, without `.` and `..`.
fn tidy(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path);
    let mut tidy = PathBuf::new();
    for component in absolute.as_deref().unwrap_or(path).components() {
        match component {
            Component::ParentDir => _ = tidy.pop(),
            other => tidy.push(other),
        }
    }
    tidy
}

/// The way from `base` to `path`. Both are tidy.
fn relative(path: &Path, base: &Path) -> PathBuf {
    let pairs = path.components().zip(base.components());
    let shared = pairs.take_while(|(left, right)| left == right).count();
    let up = base.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(path.components().skip(shared)).collect()
}
