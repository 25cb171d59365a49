//! Puts a fault into words.

use super::fault::{
    Extent, LAST_OBJECT, MISALIGNED, Object, Record, SITE_SHIFT, Site, Subject, Verb, pixel_bits,
};
use super::rewriting::Rewriting;
use crate::model::functions::without_prefixes;

impl Rewriting {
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

impl Object {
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

fn pixel(offset: i64, dimensions: usize) -> String {
    let bits = pixel_bits(dimensions);
    let coordinate = |dimension: usize| offset << (64 - bits * (dimension + 1)) >> (64 - bits);
    format!(
        "pixel {:?}",
        Vec::from_iter((0..dimensions).map(coordinate))
    )
}
