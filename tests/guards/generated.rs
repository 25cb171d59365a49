//! Random kernels, each of whose lines makes one access at an index that the launch chooses.

use crate::random::Random;

/// The work-items of a launch, which are one group.
pub const ITEMS: usize = 4;
/// Each object has this many elements for each work-item, which no other one touches.
pub const SHARE: usize = 4;
pub const LEN: usize = ITEMS * SHARE;
pub const ACCESSES: usize = 10;
/// The line of the first access.
pub const FIRST_LINE: usize = 1 + count_lines(HEAD);

const fn count_lines(text: &str) -> usize {
    let mut count = 0;
    let mut at = 0;
    while at < text.len() {
        count += (text.as_bytes()[at] == b'\n') as usize;
        at += 1;
    }
    count
}

const HEAD: &str = "\
#define HELPERS(S) \\
    typedef struct { int tag; S int* data; } Holder_##S; \\
    S int* same_##S(S int* p) { return p; } \\
    S int* either_##S(int first, S int* p, S int* r) { if (first) return p; return same_##S(r); } \\
    int get_##S(S int* p, int i) { return p[i]; } \\
    void aim_##S(S int** p, S int* at) { *p = at; }
HELPERS(global) HELPERS(local) HELPERS(private) HELPERS(constant)
constant int table[16] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3};
typedef struct { int before; int cells[16]; } Block;
kernel void k(global const int* at, global int* a, global int* b, local int* given, global int* sums, int which, int bad) {
    local int tile[16]; int own[16]; Block block; int sum = 0, evaluations = 0, id = get_local_id(0), one = at[0] != 123456;
    for (int n = 0; n < 16; n++) own[n] = block.cells[n] = n;
    for (int n = id * 4; n < id * 4 + 4; n++) tile[n] = given[n] = 2 * n;
";

const TAIL: &str = "\
    for (int n = id * 4; n < id * 4 + 4; n++) sum = sum * 3 % 1009 + tile[n] + given[n] + own[n] + block.cells[n];
    sums[id] = sum + 1009 * evaluations;
}
";

/// Each object, and its address space.
const OBJECTS: [(&str, &str); 7] = [
    ("a", "global"),
    ("b", "global"),
    ("given", "local"),
    ("tile", "local"),
    ("own", "private"),
    ("block.cells", "private"),
    ("table", "constant"),
];

/// Ways to a pointer to the start of the object `X` in the space `S`: statements, an expression, and
/// whether the pointer keeps its bounds.
const ROUTES: [(&str, &str, bool); 15] = [
    ("", "X", true),
    ("", "X", true),
    ("", "(&X[3] - 3)", true),
    ("S int* p = X + 2; p -= 2;", "p", true),
    (
        "S int* p = 0; for (int n = 0; n < 2; n++) p = n ? X : p;",
        "p",
        true,
    ),
    ("S int* p; S int* r = p = X;", "(one ? r : NULL)", true),
    ("", "same_S(X)", true),
    ("", "either_S(!one, 0, X)", true),
    ("", "((S int*)((S char*)X + 4) - 1)", true),
    ("", "(evaluations++, X)", true),
    ("", "({ S int* p = X; p; })", true),
    ("Holder_S h = {1, X};", "h.data", false),
    ("S int* all[2]; all[one] = X;", "all[one]", false),
    ("S int* p; aim_S(&p, X);", "p", false),
    ("size_t number = (size_t)X;", "((S int*)number)", false),
];

/// Uses of the pointer `P` at the index `I`. Those of two elements also use the one after it.
const READS: [&str; 4] = [
    "sum += P[I];",
    "sum += *(P + I) > 4 ? 2 : 1;",
    "sum += get_S(P, I);",
    "sum += vload2(0, P + I).y;",
];
const WRITES: [&str; 5] = [
    "P[I] = sum % 100;",
    "sum += P[I] += 7;",
    "sum += P[I]++;",
    "--*(I + P);",
    "vstore2((int2)(5, sum % 100), 0, &P[I]);",
];
const ATOMICS: [&str; 2] = ["sum += atomic_add(P + I, 3);", "atomic_xchg(&P[I], 11);"];

/// Statements that run `BODY` at least once. `L` is a label.
const WRAPPERS: [&str; 9] = [
    "{ BODY }",
    "{ BODY }",
    "if (one) { BODY }",
    "for (int m = 0; m < 2; m++) { BODY }",
    "{ int m = 2; while (m--) { BODY if (one) break; } }",
    "switch (one) { case 0: sum = 0; break; case 1: { BODY } default: sum++; }",
    "{ int m = 0; L: { BODY } if (!m++) goto L; }",
    "{ barrier(CLK_LOCAL_MEM_FENCE); BODY barrier(CLK_LOCAL_MEM_FENCE); }",
    "do { BODY } while (0);",
];

pub struct Access {
    /// Whether its index is `bad` if `which` is its number. Otherwise the index comes from `at`.
    pub is_by_argument: bool,
    pub keeps_bounds: bool,
}

pub struct Generated {
    pub source: String,
    pub accesses: Vec<Access>,
}

pub fn kernel(random: &mut Random) -> Generated {
    let mut source = HEAD.to_owned();
    let mut accesses = vec![];
    // A `goto` ends the proofs, so half of the kernels have none.
    let may_jump = random.one_in(2);
    for number in 0..ACCESSES {
        let (object, space) = random.choose(&OBJECTS).unwrap();
        let (setup, pointer, keeps_bounds) = random.choose(&ROUTES).unwrap();
        let uses = match space {
            "constant" => READS.to_vec(),
            "private" => [&READS[..], &WRITES].concat(),
            _ => [&READS[..], &WRITES, &ATOMICS].concat(),
        };
        let is_by_argument = random.one_in(2);
        let index = if is_by_argument {
            format!(
                "(which == {number} ? bad : id * {SHARE} + {})",
                random.within(0..SHARE - 1)
            )
        } else {
            format!("at[{number} * {ITEMS} + id]")
        };
        let used = random
            .choose(&uses)
            .unwrap()
            .replace('I', &index)
            .replace('P', pointer);
        // Intel's CPU runtime miscompiles a choice between a declared local array and null.
        let null = if object == "tile" { "r + 1" } else { "0" };
        let body = format!("{setup} {used}")
            .replace("NULL", null)
            .replace('X', object)
            .replace('S', space);
        let wrappers = Vec::from_iter(
            WRAPPERS
                .into_iter()
                .filter(|text| may_jump || !text.contains("goto")),
        );
        let wrapper = random.choose(&wrappers).unwrap();
        let label = format!("again_{number}");
        source += &wrapper
            .replace("L:", &format!("{label}:"))
            .replace("L;", &format!("{label};"))
            .replace("BODY", &body);
        source.push('\n');
        accesses.push(Access {
            is_by_argument,
            keeps_bounds,
        });
    }
    Generated {
        source: source + TAIL,
        accesses,
    }
}
