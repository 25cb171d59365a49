//! Kernels whose accesses the device tests, and the faults that they report.
//!
//! This module is for `focal-macros` and `focal-runtime`, and changes with them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::functions::without_prefixes;

/// The name of the kernel in a rewritten text. After the user's parameters, it takes a buffer for
/// the [`Record`], and then as `ulong`s the launch's number and each pointer's size in bytes.
pub const ENTRY: &str = "focal_guarded";

/// The size of a [`Record`] on the device.
pub const RECORD_BYTES: usize = 48;

/// The size of one object's bounds on a 64-bit device.
const BOUNDS_BYTES: u64 = 24;

// A fault's code holds the number of its site from 1, a flag, and the number of its object.
pub(crate) const SITE_SHIFT: u32 = 12;
const MISALIGNED: u32 = 1 << 11;
/// It stands for every later object too.
const LAST_OBJECT: u32 = MISALIGNED - 1;

/// What guards can do for one kernel.
#[derive(Clone, Debug)]
pub struct Guards {
    pub(crate) gaps: Vec<String>,
    pub(crate) is_rewritten: bool,
    pub(crate) unproved: Option<Arc<Rewriting>>,
    pub(crate) full: Option<Arc<Rewriting>>,
}

impl Guards {
    /// For a kernel that can't be rewritten at all.
    pub(crate) fn none(reason: String) -> Self {
        Self {
            gaps: vec![reason],
            is_rewritten: false,
            unproved: None,
            full: None,
        }
    }

    /// Each reason why the kernel can't be wholly guarded.
    pub fn gaps(&self) -> &[String] {
        &self.gaps
    }

    /// Whether anything but the gaps is guarded or proved.
    pub fn is_rewritten(&self) -> bool {
        self.is_rewritten
    }

    /// The kernel for the launches that its bounds prove. None if the plain kernel will do.
    pub fn unproved(&self) -> Option<&Arc<Rewriting>> {
        self.unproved.as_ref()
    }

    /// The kernel for any other launch. None if the plain kernel will do.
    pub fn full(&self) -> Option<&Arc<Rewriting>> {
        self.full.as_ref()
    }
}

/// A file's preprocessed text, which its rewritten kernels share.
#[derive(Debug)]
pub(crate) struct Skeleton {
    pub(crate) functions: Vec<SkeletonFunction>,
    pub(crate) end: String,
}

#[derive(Debug)]
pub(crate) struct SkeletonFunction {
    /// The text since the previous function.
    pub(crate) before: String,
    pub(crate) declaration: String,
    pub(crate) definition: String,
}

/// One kernel with guards.
#[derive(Debug)]
pub struct Rewriting {
    pub(crate) support: String,
    pub(crate) skeleton: Arc<Skeleton>,
    /// The functions whose plain definitions it may need.
    pub(crate) helpers: BTreeSet<usize>,
    /// The guarded text that follows each function.
    pub(crate) copies: BTreeMap<usize, String>,
    pub(crate) sites: Vec<Site>,
    /// From number [`Object::FIRST`] on.
    pub(crate) objects: Vec<Object>,
    /// The number of objects, if some pointer may point into any of them.
    pub(crate) searched_objects: Option<usize>,
    pub(crate) synchronizes: bool,
    pub(crate) has_loops: bool,
}

impl Rewriting {
    /// Whether its work-items may wait for each other.
    pub fn synchronizes(&self) -> bool {
        self.synchronizes
    }

    /// Whether it has a `for`, a `while` or a `do`.
    pub fn has_loops(&self) -> bool {
        self.has_loops
    }

    /// The bytes of the array that guards add to each work-item's private memory.
    pub fn private_bytes(&self) -> u64 {
        self.searched_objects.unwrap_or(0) as u64 * BOUNDS_BYTES
    }

    /// The text for the device. It needs none of the file's defines or types in front of it.
    /// `has_fragile_barriers` says that it has barriers after which the driver misreads some branches.
    pub fn source(&self, has_fragile_barriers: bool) -> String {
        let mut source = String::new();
        if has_fragile_barriers {
            source += "#define __FOCAL_SEALED\n";
        }
        source += &self.support;
        for (index, function) in self.skeleton.functions.iter().enumerate() {
            source += &function.before;
            source += if self.helpers.contains(&index) {
                &function.definition
            } else {
                &function.declaration
            };
            source += self.copies.get(&index).map_or("", String::as_str);
        }
        source + &self.skeleton.end
    }

    /// What the kernel did, such as ``wrote outside `out` at bins.cl:12: index 70 of 64 elements``.
    /// `sizes` has the bytes that the launch gave for each pointer parameter.
    pub fn explain(&self, record: &Record, sizes: &[Option<u64>]) -> String {
        let number = (record.code >> SITE_SHIFT) as usize;
        let Some(site) = self.sites.get(number.wrapping_sub(1)) else {
            return "left its memory".to_owned();
        };
        let Site {
            line,
            verb,
            subject,
        } = site;
        let verb = match verb {
            Verb::Read => "read",
            Verb::Write => "wrote",
        };
        let offset = record.offset;
        let (name, detail) = match subject {
            Subject::Array { name, count } => (name, index_of(offset, *count, "element")),
            Subject::Elements(object) => (&object.name, object.index(offset, sizes)),
            Subject::Image { name, dimensions } => (name, pixel(offset, *dimensions)),
            Subject::Pointer => {
                let is_misaligned = record.code & MISALIGNED != 0;
                match (self.object(record.code & LAST_OBJECT), is_misaligned) {
                    (Ok(object), false) => (&object.name, object.byte(offset, sizes)),
                    (Ok(Object { name, .. }), true) => {
                        let name = without_prefixes(name);
                        return format!(
                            "{verb} through a misaligned pointer at {line}: byte {offset} of `{name}`"
                        );
                    }
                    (Err(_), true) => {
                        return format!("{verb} through a misaligned pointer at {line}");
                    }
                    (Err(pointer), false) => return format!("{verb} through {pointer} at {line}"),
                }
            }
        };
        let name = without_prefixes(name);
        format!("{verb} outside `{name}` at {line}: {detail}")
    }

    /// The object with this number, or else what kind of pointer has the number.
    fn object(&self, number: u32) -> Result<&Object, &'static str> {
        match number as usize {
            Object::NULL => Err("a null or uninitialized pointer"),
            Object::ANY => Err("a pointer into none of its buffers and variables"),
            _ if number == LAST_OBJECT => Err("a pointer that left its array"),
            number => self
                .objects
                .get(number - Object::FIRST)
                .ok_or("a stray pointer"),
        }
    }
}

/// The macros by which the guards' text follows this module. `objects` is the number of objects, if
/// some pointer may point into any of them.
pub(crate) fn definitions(objects: Option<usize>, has_unqualified: bool) -> String {
    let mut text = String::new();
    for (name, value) in [
        ("MISALIGNED", Some(MISALIGNED as usize)),
        ("NULL_OBJECT", Some(Object::NULL)),
        ("ANY_OBJECT", Some(Object::ANY)),
        ("LAST_OBJECT", Some(LAST_OBJECT as usize)),
        ("OBJECTS", objects),
        ("UNQUALIFIED", has_unqualified.then_some(1)),
    ] {
        text.extend(value.map(|value| format!("#define __FOCAL_{name} {value}u\n")));
    }
    text
}

/// One test in a guarded kernel.
#[derive(Debug)]
pub(crate) struct Site {
    /// A file and a line.
    pub(crate) line: String,
    pub(crate) verb: Verb,
    pub(crate) subject: Subject,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Verb {
    Read,
    Write,
}

/// What a site tests. That decides what a fault's offset means.
#[derive(Debug)]
pub(crate) enum Subject {
    /// The subscript of an array or a vector.
    Array { name: String, count: Option<u64> },
    /// The subscript of a parameter.
    Elements(Object),
    /// The coordinates of a pixel.
    Image { name: String, dimensions: usize },
    /// The bytes from the start of the object that the fault's code names.
    Pointer,
}

/// A buffer or a variable that a pointer may be derived from.
#[derive(Debug)]
pub(crate) struct Object {
    pub(crate) name: String,
    /// The size of its elements, if they have one.
    pub(crate) element: Option<u64>,
    pub(crate) extent: Extent,
}

#[derive(Debug)]
pub(crate) enum Extent {
    /// What the launch gives for this parameter.
    Argument(usize),
    Bytes(u64),
    Unknown,
}

impl Object {
    const NULL: usize = 0;
    const ANY: usize = 1;
    pub(crate) const FIRST: usize = 2;

    fn size(&self, sizes: &[Option<u64>]) -> Option<u64> {
        match self.extent {
            Extent::Argument(param) => *sizes.get(param)?,
            Extent::Bytes(bytes) => Some(bytes),
            Extent::Unknown => None,
        }
    }

    fn index(&self, index: i64, sizes: &[Option<u64>]) -> String {
        let count = self
            .size(sizes)
            .map(|size| size / self.element.unwrap_or(1));
        index_of(index, count, self.element.map_or("byte", |_| "element"))
    }

    /// Describes an access that starts at `offset`. If it starts inside, its end lies outside.
    fn byte(&self, offset: i64, sizes: &[Option<u64>]) -> String {
        let end = self.size(sizes).unwrap_or(0) as i64;
        let first_outside = if offset < 0 { offset } else { offset.max(end) };
        self.index(
            first_outside.div_euclid(self.element.unwrap_or(1) as i64),
            sizes,
        )
    }
}

fn index_of(index: i64, count: Option<u64>, noun: &str) -> String {
    match count {
        None => format!("index {index}"),
        Some(1) => format!("index {index} of 1 {noun}"),
        Some(count) => format!("index {index} of {count} {noun}s"),
    }
}

/// How many bits of each coordinate fit into a fault's offset.
pub(crate) fn pixel_bits(dimensions: usize) -> usize {
    if dimensions == 3 { 21 } else { 32 }
}

fn pixel(offset: i64, dimensions: usize) -> String {
    let bits = pixel_bits(dimensions);
    let coordinate = |dimension: usize| offset << (64 - bits * (dimension + 1)) >> (64 - bits);
    format!(
        "pixel {:?}",
        Vec::from_iter((0..dimensions).map(coordinate))
    )
}

/// What the first work-item with a fault leaves in the device's memory.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    /// The number of the latest launch that had a fault.
    pub launch: u64,
    code: u32,
    offset: i64,
    /// Its global id.
    pub work_item: [u64; 3],
}

impl Record {
    /// Reads the device's bytes.
    pub fn decode(bytes: &[u8; RECORD_BYTES]) -> Self {
        let word = |at: usize| u32::from_ne_bytes(std::array::from_fn(|byte| bytes[at + byte]));
        let number = |at: usize| u64::from_ne_bytes(std::array::from_fn(|byte| bytes[at + byte]));
        Self {
            launch: number(40),
            code: word(4),
            offset: number(8) as i64,
            work_item: [number(16), number(24), number(32)],
        }
    }
}
