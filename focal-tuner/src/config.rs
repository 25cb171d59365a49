//! One value for each parameter.

use std::fmt;
use std::ops::Index;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use focal_runtime::{Error, ErrorKind, Result};

/// One value for each parameter of a [`Tuner`](crate::Tuner): `config["TILE"]`.
///
/// `{}` prints it as `TILE=16 WIDTH=2`.
#[derive(Clone)]
pub struct Config {
    names: Arc<[String]>,
    pub(crate) values: Vec<usize>,
    /// Set while a closure of the user's has it.
    reads: Option<Arc<Reads>>,
}

/// What a closure has asked its configurations for.
struct Reads {
    parameters: Vec<AtomicBool>,
    unknown_name: OnceLock<String>,
}

impl Config {
    pub(crate) fn new(names: &Arc<[String]>, values: Vec<usize>) -> Self {
        Self {
            names: names.clone(),
            values,
            reads: None,
        }
    }

    /// A copy that notes what is read of it.
    pub(crate) fn watched(&self) -> Self {
        let reads = Reads {
            parameters: self.names.iter().map(|_| AtomicBool::new(false)).collect(),
            unknown_name: OnceLock::new(),
        };
        Self {
            reads: Some(Arc::new(reads)),
            ..self.clone()
        }
    }

    /// The value of the parameter `name`, if there is one.
    pub fn get(&self, name: &str) -> Option<usize> {
        self.position(name).map(|index| self.values[index])
    }

    /// Each parameter's name and value, in the order of the parameters.
    pub fn iter(&self) -> impl Iterator<Item = (&str, usize)> {
        let names = self.names.iter().enumerate();
        names.map(|(index, name)| {
            self.note_read(index);
            (name.as_str(), self.values[index])
        })
    }

    fn position(&self, name: &str) -> Option<usize> {
        let index = self.names.iter().position(|own| own == name)?;
        self.note_read(index);
        Some(index)
    }

    fn note_read(&self, index: usize) {
        if let Some(reads) = &self.reads {
            reads.parameters[index].store(true, Ordering::Relaxed);
        }
    }

    /// The parameters of a watched copy that nobody has read.
    pub(crate) fn unread(&self) -> Vec<String> {
        let marks = self.reads.iter().flat_map(|reads| &reads.parameters);
        std::iter::zip(self.names.iter(), marks)
            .filter(|(_, is_read)| !is_read.load(Ordering::Relaxed))
            .map(|(name, _)| name.clone())
            .collect()
    }

    /// Fails if a watched copy was indexed with a name that it lacks.
    pub(crate) fn check_names(&self) -> Result<()> {
        match self.reads.as_ref().and_then(|it| it.unknown_name.get()) {
            None => Ok(()),
            Some(name) => Err(Error::new(ErrorKind::InvalidInput, self.lacks(name))),
        }
    }

    fn lacks(&self, name: &str) -> String {
        let names = &self.names;
        format!("`config[{name:?}]` names no parameter; the parameters are {names:?}")
    }
}

/// In a closure that the tuner calls, an unknown name makes the search fail with an error. Anywhere
/// else it panics, as a map's index does.
impl Index<&str> for Config {
    type Output = usize;

    fn index(&self, name: &str) -> &usize {
        if let Some(index) = self.position(name) {
            return &self.values[index];
        }
        let Some(reads) = &self.reads else {
            panic!("{}", self.lacks(name));
        };
        reads.unknown_name.get_or_init(|| name.to_owned());
        // The closure must get to its end, and may divide by this.
        &1
    }
}

impl PartialEq for Config {
    fn eq(&self, other: &Self) -> bool {
        self.names == other.names && self.values == other.values
    }
}

impl Eq for Config {}

impl fmt::Display for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs: Vec<String> = std::iter::zip(self.names.iter(), &self.values)
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        f.pad(&pairs.join(" "))
    }
}

impl fmt::Debug for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Config({self})")
    }
}
