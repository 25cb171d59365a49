//! Random structs and unions have the same layout in generated Rust as on the device.
//!
//! The test writes a `.cl` file and a program that binds it, and runs that.

use std::env;
use std::fmt::Write;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::Crate;

const RECORDS: usize = 60;
const SCALARS: [&str; 9] = [
    "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float",
];

/// A type, with the way to its first number: in C, and in the text that Rust's `Debug` prints before it.
#[derive(Clone)]
struct Type {
    name: String,
    path: String,
    shown: String,
    depth: usize,
}

struct Generator {
    runner: TestRunner,
    records: Vec<Type>,
    members: usize,
}

impl Generator {
    fn below(&mut self, limit: usize) -> usize {
        (0..limit).new_tree(&mut self.runner).unwrap().current()
    }

    fn member_type(&mut self) -> Type {
        let scalar = SCALARS[self.below(SCALARS.len())];
        let shallow: Vec<Type> = self
            .records
            .iter()
            .filter(|record| record.depth < 3)
            .cloned()
            .collect();
        match self.below(6) {
            0 if !shallow.is_empty() => shallow[self.below(shallow.len())].clone(),
            1 => {
                let name = format!("{scalar}{}", [2, 3, 4, 8][self.below(4)]);
                let shown = format!("{}{}([", name[..1].to_uppercase(), &name[1..]);
                Type {
                    name,
                    path: ".s0".into(),
                    shown,
                    depth: 0,
                }
            }
            _ => Type {
                name: scalar.into(),
                path: String::new(),
                shown: String::new(),
                depth: 0,
            },
        }
    }

    /// Writes some members, and lists each as a type that starts at the record that holds it.
    fn body(&mut self, c: &mut String, members: &mut Vec<Type>, may_nest: bool) {
        for _ in 0..=self.below(4) {
            if may_nest && self.below(8) == 0 {
                *c += ["union { ", "struct { "][self.below(2)];
                self.body(c, members, false);
                *c += "}; ";
                continue;
            }
            let Type {
                name: ty,
                path,
                shown,
                depth,
            } = self.member_type();
            self.members += 1;
            let name = format!("m{}", self.members);
            let (length, index, bracket) = match self.below(4) {
                0 => (format!("[{}]", 1 + self.below(3)), "[0]", "["),
                _ => (String::new(), "", ""),
            };
            let attribute = self.attribute(16);
            write!(c, "{ty} {name}{length}{attribute}; ").unwrap();
            let (path, shown) = (
                format!(".{name}{index}{path}"),
                format!("{name}: {bracket}{shown}"),
            );
            members.push(Type {
                name,
                path,
                shown,
                depth,
            });
        }
    }

    fn attribute(&mut self, one_in: usize) -> String {
        match self.below(one_in) {
            0 => " __attribute__((packed))".into(),
            1 => format!(" __attribute__((aligned({})))", 1 << self.below(7)),
            _ => String::new(),
        }
    }

    /// Writes a record and a kernel that probes it, and returns the line of Rust that checks them.
    fn record(&mut self, c: &mut String) -> String {
        let number = self.records.len();
        let name = format!("S{number}");
        let pack = (self.below(6) == 0).then(|| 1 << self.below(4));
        *c += &pack.map_or(String::new(), |pack| {
            format!("#pragma pack(push, {pack})\n")
        });
        let keyword = if self.below(6) == 0 {
            "union"
        } else {
            "struct"
        };
        write!(c, "typedef {keyword}{} {{ ", self.attribute(6)).unwrap();
        let mut members = Vec::new();
        self.body(c, &mut members, true);
        writeln!(
            c,
            "}} {name};{}",
            pack.map_or("", |_| "\n#pragma pack(pop)")
        )
        .unwrap();

        writeln!(
            c,
            "kernel void probe{number}(global {name}* pair, global ulong* facts, uint member) {{"
        )
        .unwrap();
        writeln!(
            c,
            "    facts[0] = sizeof({name}); facts[1] = __alignof__({name});"
        )
        .unwrap();
        for (index, member) in members.iter().enumerate() {
            writeln!(c, "    if (member == {index}) pair[1]{} = 77;", member.path).unwrap();
        }
        *c += "}\n";

        let depth = members.iter().map(|member| member.depth + 1).max().unwrap();
        let Type { path, shown, .. } = members[0].clone();
        self.records.push(Type {
            shown: format!("{name} {{ {shown}"),
            name: name.clone(),
            path,
            depth,
        });
        let expected: Vec<String> = members
            .iter()
            .map(|member| format!("{}77", member.shown))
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
        let (q, probe) = ($ctx.queue(), kernels::$kernel::new(&$ctx).unwrap());
        for (member, expected) in (0..).zip($expected) {
            let (pair, facts) = (Buffer::zeroed(&q, 2).unwrap(), Buffer::zeroed(&q, 2).unwrap());
            probe.launch(&q, 1, &pair, &facts, member).unwrap();
            let rust = [size_of::<kernels::types::$record>() as u64, align_of::<kernels::types::$record>() as u64];
            assert_eq!(facts.to_vec(&q).unwrap(), rust, stringify!($record));
            let shown = format!("{:?}", pair.to_vec(&q).unwrap()[1]);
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
        records: Vec::new(),
        members: 0,
    };
    let mut c = String::new();
    let checks: String = (0..RECORDS).map(|_| generator.record(&mut c)).collect();

    let user = Crate::new("layouts");
    user.write("layouts.cl", c);
    user.write(
        "src/main.rs",
        format!("{PROGRAM}fn main() {{\n    let ctx = Context::new().unwrap();\n{checks}}}\n"),
    );
    user.cargo("run");
}
