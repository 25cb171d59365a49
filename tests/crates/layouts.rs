//! Random structs and unions have the same layout in generated Rust as on the device.
//!
//! The test writes a `.cl` file and a program that binds it, and runs that.

use std::env;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::Crate;

const RECORDS: usize = 60;
const SCALARS: [&str; 9] = [
    "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float",
];

/// A type, and how to find the first number in a value of it.
#[derive(Clone)]
struct Type {
    name: String,
    /// What follows the value in a C expression for that number, such as `.m1[0].s0`.
    c_path: String,
    /// What Rust's `Debug` prints before that number.
    debug_prefix: String,
    /// How many levels of records it has.
    depth: usize,
}

/// A member of a record. The path and the prefix start at the record.
struct Member {
    c_path: String,
    debug_prefix: String,
    depth: usize,
}

struct Generator {
    runner: TestRunner,
    /// The `.cl` file so far.
    source: String,
    records: Vec<Type>,
    member_count: usize,
}

impl Generator {
    fn below(&mut self, limit: usize) -> usize {
        (0..limit).new_tree(&mut self.runner).unwrap().current()
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn member_type(&mut self) -> Type {
        let scalar = self.pick(&SCALARS);
        let shallow: Vec<Type> = self
            .records
            .iter()
            .filter(|record| record.depth < 3)
            .cloned()
            .collect();
        match self.below(6) {
            0 if !shallow.is_empty() => self.pick(&shallow),
            1 => {
                let name = format!("{scalar}{}", self.pick(&[2, 3, 4, 8]));
                let (initial, rest) = name.split_at(1);
                Type {
                    debug_prefix: format!("{}{rest}([", initial.to_uppercase()),
                    name,
                    c_path: ".s0".into(),
                    depth: 0,
                }
            }
            _ => Type {
                name: scalar.into(),
                c_path: String::new(),
                debug_prefix: String::new(),
                depth: 0,
            },
        }
    }

    /// Writes some members, and adds them to `members`.
    fn write_members(&mut self, members: &mut Vec<Member>, may_nest: bool) {
        for _ in 0..=self.below(4) {
            if may_nest && self.one_in(8) {
                let opening = self.pick(&["union { ", "struct { "]);
                self.source += opening;
                self.write_members(members, false);
                self.source += "}; ";
            } else {
                members.push(self.write_member());
            }
        }
    }

    fn write_member(&mut self) -> Member {
        let ty = self.member_type();
        self.member_count += 1;
        let name = format!("m{}", self.member_count);
        let mut declaration = format!("{} {name}", ty.name);
        let mut c_path = format!(".{name}");
        let mut debug_prefix = format!("{name}: ");
        if self.one_in(4) {
            declaration += &format!("[{}]", 1 + self.below(3));
            c_path += "[0]";
            debug_prefix += "[";
        }
        let attribute = self.attribute(16);
        self.source += &format!("{declaration}{attribute}; ");
        Member {
            c_path: c_path + &ty.c_path,
            debug_prefix: debug_prefix + &ty.debug_prefix,
            depth: ty.depth,
        }
    }

    /// `packed`, `aligned` or nothing. Each attribute has a chance of one in `rarity`.
    fn attribute(&mut self, rarity: usize) -> String {
        match self.below(rarity) {
            0 => " __attribute__((packed))".into(),
            1 => format!(" __attribute__((aligned({})))", 1 << self.below(7)),
            _ => String::new(),
        }
    }

    /// Writes a struct or a union, and returns its members.
    fn write_record(&mut self, name: &str) -> Vec<Member> {
        let has_pragma = self.one_in(6);
        if has_pragma {
            let limit = 1 << self.below(4);
            self.source += &format!("#pragma pack(push, {limit})\n");
        }
        let keyword = if self.one_in(6) { "union" } else { "struct" };
        let attribute = self.attribute(6);
        self.source += &format!("typedef {keyword}{attribute} {{ ");
        let mut members = Vec::new();
        self.write_members(&mut members, true);
        self.source += &format!("}} {name};\n");
        if has_pragma {
            self.source += "#pragma pack(pop)\n";
        }
        members
    }

    /// Writes a kernel that reports a record's size and alignment, and sets one member to 77.
    fn write_probe(&mut self, number: usize, record: &str, members: &[Member]) {
        self.source += &format!(
            "kernel void probe{number}(global {record}* pair, global ulong* layout, uint member) {{
                layout[0] = sizeof({record});
                layout[1] = __alignof__({record});\n"
        );
        for (index, member) in members.iter().enumerate() {
            self.source += &format!("if (member == {index}) pair[1]{} = 77;\n", member.c_path);
        }
        self.source += "}\n";
    }

    /// Writes a record and its probe, and returns the line of Rust that checks them.
    fn add_case(&mut self) -> String {
        let number = self.records.len();
        let name = format!("S{number}");
        let members = self.write_record(&name);
        self.write_probe(number, &name, &members);
        self.records.push(Type {
            name: name.clone(),
            c_path: members[0].c_path.clone(),
            debug_prefix: format!("{name} {{ {}", members[0].debug_prefix),
            depth: members.iter().map(|member| member.depth + 1).max().unwrap(),
        });
        let expected: Vec<String> = members
            .iter()
            .map(|member| format!("{}77", member.debug_prefix))
            .collect();
        format!("    check!(ctx, Probe{number}, {name}, {expected:?});\n")
    }
}

const PROGRAM: &str = r#"
use focal_runtime::{Buffer, Context, cl_kernels};

#[cl_kernels("layouts.cl")]
mod kernels {}

macro_rules! check {
    ($ctx:ident, $kernel:ident, $record:ident, $expected:expr) => {
        let queue = $ctx.queue();
        let probe = kernels::$kernel::new(&$ctx).unwrap();
        let size = size_of::<kernels::types::$record>() as u64;
        let align = align_of::<kernels::types::$record>() as u64;
        for (member, expected) in (0..).zip($expected) {
            let pair = Buffer::zeroed(&queue, 2).unwrap();
            let layout = Buffer::zeroed(&queue, 2).unwrap();
            probe.launch(&queue, 1, &pair, &layout, member).unwrap();
            assert_eq!(layout.to_vec(&queue).unwrap(), [size, align], stringify!($record));
            let shown = format!("{:?}", pair.to_vec(&queue).unwrap()[1]);
            assert!(shown.contains(expected), "{expected} is not in {shown}");
        }
    };
}
"#;

/// Set `LAYOUT_SEED` to try other structs.
#[test]
fn random_layouts_agree_with_the_device() {
    let seed = env::var("LAYOUT_SEED").map_or(1, |seed| seed.parse().unwrap());
    let runner = TestRunner::new(Config {
        rng_seed: RngSeed::Fixed(seed),
        ..Config::default()
    });
    let mut generator = Generator {
        runner,
        source: String::new(),
        records: Vec::new(),
        member_count: 0,
    };
    let checks: String = (0..RECORDS).map(|_| generator.add_case()).collect();

    let user = Crate::new("layouts");
    user.write("layouts.cl", generator.source);
    user.write(
        "src/main.rs",
        format!("{PROGRAM}fn main() {{\n    let ctx = Context::new().unwrap();\n{checks}}}\n"),
    );
    user.cargo("run");
}
