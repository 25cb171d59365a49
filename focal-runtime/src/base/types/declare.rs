//! Writes the OpenCL C declarations of types that the host supplies.

use super::cl_type::{CField, CRecord, CType};
use super::gaps::shares_gap;

/// Declares each type under its name, with checks that the device lays it out as Rust does.
pub fn declare_types(types: &[(&str, CType)]) -> String {
    Declarations::new("focal").of(types)
}

/// As [`declare_types`], for kernels that pass the types on by value. So no byte may be lost in a
/// copy. The names that it makes up differ, so one program can have both texts.
pub(crate) fn declare_with_all_bytes(types: &[(&str, CType)]) -> String {
    let declarations = Declarations {
        keeps_all_bytes: true,
        ..Declarations::new("focal_declared")
    };
    declarations.of(types)
}

#[derive(Default)]
struct Declarations {
    prefix: &'static str,
    keeps_all_bytes: bool,
    text: String,
    /// The records declared so far. A record's position makes its tag unique.
    records: Vec<&'static CRecord>,
    extensions: Vec<&'static str>,
}

impl Declarations {
    fn new(prefix: &'static str) -> Self {
        Self {
            prefix,
            ..Self::default()
        }
    }

    fn of(mut self, types: &[(&str, CType)]) -> String {
        for (name, ty) in types {
            let declarator = self.declarator(ty, name);
            self.text += &format!("typedef {declarator};\n");
        }
        self.text
    }

    /// The text that gives `name` the type `ty`, after declaring whatever that type needs.
    fn declarator(&mut self, ty: &CType, name: &str) -> String {
        match *ty {
            CType::Builtin(builtin) => {
                self.enable(builtin);
                format!("{builtin} {name}")
            }
            CType::Array(element, len) => self.declarator(element, &format!("{name}[{len}]")),
            CType::Record(record) => {
                let index = self.records.iter().position(|known| *known == record);
                let index = index.unwrap_or_else(|| self.declare(record));
                format!("{} {name}", tag(self.prefix, record, index))
            }
        }
    }

    fn enable(&mut self, builtin: &str) {
        let extension = match builtin.trim_end_matches(|c: char| c.is_ascii_digit()) {
            "double" => "cl_khr_fp64",
            "half" => "cl_khr_fp16",
            _ => return,
        };
        if !self.extensions.contains(&extension) {
            self.extensions.push(extension);
            self.text += &format!(
                "#ifdef {extension}\n#pragma OPENCL EXTENSION {extension} : enable\n#endif\n"
            );
        }
    }

    fn declare(&mut self, record: &'static CRecord) -> usize {
        let mut body = String::new();
        // Where the members so far end.
        let mut end: usize = 0;
        let mut packed = false;
        let mut offsets: Vec<(String, usize)> = Vec::new();
        for field in record.fields {
            // The members of anonymous structs and unions are in the same list as the others. C
            // can't declare overlapping ones like that, so they are left out.
            let overlaps = if record.union {
                field.offset != 0
            } else {
                field.offset < end
            };
            if overlaps {
                continue;
            }
            if field.offset > end {
                body += &format!("    uchar focal_padding_{end}[{}];\n", field.offset - end);
            }
            let name = member_name(field);
            if self.keeps_all_bytes && shares_gap(field, record) {
                body += &format!("    uchar {name}[{}];\n", field.size);
            } else {
                body += &format!("    {};\n", self.declarator(&field.ty, &name));
            }
            packed |= field.offset % field.align != 0 || field.align > record.align;
            end = end.max(field.offset + field.size);
            offsets.push((name, field.offset));
        }
        if record.size > end {
            let len = if record.union {
                record.size
            } else {
                record.size - end
            };
            body += &format!("    uchar focal_padding_{end}[{len}];\n");
        }
        let index = self.records.len();
        self.records.push(record);
        let tag = tag(self.prefix, record, index);
        let packed = if packed { "packed, " } else { "" };
        self.text += &format!(
            "{tag} {{\n{body}}} __attribute__(({packed}aligned({})));\n",
            record.align
        );
        // With `&&`, compilers warn of constant operands.
        let mut holds = format!("(sizeof({tag}) == {})", record.size);
        for (name, offset) in offsets {
            holds += &format!(" & (__builtin_offsetof({tag}, {name}) == {offset})");
        }
        let prefix = self.prefix;
        self.text +=
            &format!("typedef char {prefix}_layout_of_host_type_{index}[({holds}) ? 1 : -1];\n");
        index
    }
}

fn tag(prefix: &str, record: &CRecord, index: usize) -> String {
    let name: String = record
        .name
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .collect();
    format!(
        "{} {prefix}_{name}_{index}",
        if record.union { "union" } else { "struct" }
    )
}

/// A field's name in OpenCL C, which reserves words that Rust leaves free.
fn member_name(field: &CField) -> String {
    const RESERVED: &str = "auto bool break case char const constant continue default do double \
        else enum extern false float for generic global goto half if inline int kernel local long \
        pipe private read_only read_write register restrict return short signed sizeof static \
        struct switch true typedef union unsigned void volatile while write_only";
    let suffix = if RESERVED.split(' ').any(|word| word == field.name) {
        "_"
    } else {
        ""
    };
    format!("{}{suffix}", field.name)
}
