//! Writes the OpenCL C declarations of types that the host supplies.

use super::private::{CRecord, CType};

/// Declares each type under its name, with checks that the device lays it out as Rust does.
pub fn declare_types(types: &[(&str, CType)]) -> String {
    let mut out = Declarations::default();
    for (name, ty) in types {
        let declarator = out.declarator(ty, name);
        out.text += &format!("typedef {declarator};\n");
    }
    out.text
}

#[derive(Default)]
struct Declarations {
    text: String,
    /// The records declared so far. A record's position makes its tag unique.
    records: Vec<&'static CRecord>,
    extensions: Vec<&'static str>,
}

impl Declarations {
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
                format!("{} {name}", tag(record, index))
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
            self.text +=
                &format!("#ifdef {extension}\n#pragma OPENCL EXTENSION {extension} : enable\n#endif\n");
        }
    }

    fn declare(&mut self, record: &'static CRecord) -> usize {
        let (mut body, mut end, mut packed) = (String::new(), 0, false);
        for (name, offset, ty) in record.fields {
            let (size, align) = layout(ty);
            if *offset > end {
                body += &format!("    uchar focal_padding_{end}[{}];\n", offset - end);
            }
            body += &format!("    {};\n", self.declarator(ty, name));
            packed |= offset % align != 0 || align > record.align;
            end = end.max(offset + size);
        }
        if record.size > end {
            let len = if record.union { record.size } else { record.size - end };
            body += &format!("    uchar focal_padding_{end}[{len}];\n");
        }
        let index = self.records.len();
        self.records.push(record);
        let tag = tag(record, index);
        let packed = if packed { "packed, " } else { "" };
        self.text += &format!("{tag} {{\n{body}}} __attribute__(({packed}aligned({})));\n", record.align);
        let mut holds = format!("sizeof({tag}) == {}", record.size);
        for (name, offset, _) in record.fields {
            holds += &format!(" && __builtin_offsetof({tag}, {name}) == {offset}");
        }
        self.text += &format!("typedef char focal_layout_of_host_type_{index}[{holds} ? 1 : -1];\n");
        index
    }
}

fn tag(record: &CRecord, index: usize) -> String {
    let name: String = record.name.chars().filter(char::is_ascii_alphanumeric).collect();
    format!("{} focal_{name}_{index}", if record.union { "union" } else { "struct" })
}

/// The size and the alignment of `ty`.
fn layout(ty: &CType) -> (usize, usize) {
    match *ty {
        CType::Builtin(name) => {
            let scalar = name.trim_end_matches(|c: char| c.is_ascii_digit());
            let lanes = name[scalar.len()..].parse().map_or(1, usize::next_power_of_two);
            let lane = match scalar.trim_start_matches('u') {
                "bool" | "char" => 1,
                "short" | "half" => 2,
                "int" | "float" => 4,
                _ => 8,
            };
            (lane * lanes, lane * lanes)
        }
        CType::Array(element, len) => {
            let (size, align) = layout(element);
            (size * len, align)
        }
        CType::Record(record) => (record.size, record.align),
    }
}
