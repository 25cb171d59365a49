//! How the device reports a fault: the record, and the sites and objects that it names.

/// The size of a [`Record`] on the device.
pub const RECORD_BYTES: usize = 48;

// A fault's code holds the number of its site from 1, a flag, and the number of its object.
pub(crate) const SITE_SHIFT: u32 = 12;
pub(super) const MISALIGNED: u32 = 1 << 11;
/// It stands for every later object too.
pub(super) const LAST_OBJECT: u32 = MISALIGNED - 1;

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
    pub(super) const NULL: usize = 0;
    pub(super) const ANY: usize = 1;
    pub(crate) const FIRST: usize = 2;
}

/// How many bits of each coordinate fit into a fault's offset.
pub(crate) fn pixel_bits(dimensions: usize) -> usize {
    if dimensions == 3 { 21 } else { 32 }
}

/// What the first work-item with a fault leaves in the device's memory.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    /// The number of the latest launch that had a fault.
    pub launch: u64,
    pub(super) code: u32,
    pub(super) offset: i64,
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
