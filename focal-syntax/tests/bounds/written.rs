//! The source text of a generated kernel, and where its accesses are.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;

use crate::generated::{Expr, For, Form, Stmt, USES, VARIABLES};

/// Tells one access in the source from the others.
pub type Site = usize;

/// The accesses in the helpers.
const IN_PUT: Site = 0;
const IN_KEEP: Site = 1;

/// The access that `statement` makes.
pub fn site_of(statement: &Stmt) -> Site {
    match statement {
        Stmt::Use(way, _) if USES[*way].text.starts_with("put") => IN_PUT,
        Stmt::Use(way, _) if USES[*way].text.starts_with("keep") => IN_KEEP,
        _ => std::ptr::from_ref(statement).addr(),
    }
}

/// The tokens of each access in `source`, which has no macro.
pub fn sites(source: &str) -> HashMap<Site, Range<usize>> {
    let mut sites = HashMap::new();
    let mut count = 0;
    let mut start = 0;
    // An empty comment begins an access, and a comment with its number ends it.
    for part in source.split("/*") {
        let (mark, code) = part.split_once("*/").unwrap_or(("", part));
        match mark.parse() {
            Ok(site) => _ = sites.insert(site, start..count),
            Err(_) => start = count,
        }
        count += count_tokens(code);
    }
    sites
}

fn count_tokens(code: &str) -> usize {
    const LONG_SIGNS: [&str; 14] = [
        "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=",
    ];
    let mut rest = code.trim_start();
    let mut count = 0;
    while !rest.is_empty() {
        let word = rest.find(|it: char| !it.is_alphanumeric() && it != '_');
        let sign = LONG_SIGNS.iter().find(|&sign| rest.starts_with(sign));
        let len = sign.map_or(word.unwrap_or(rest.len()).max(1), |sign| sign.len());
        rest = rest[len..].trim_start();
        count += 1;
    }
    count
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(value) => write!(f, "{value}"),
            Self::Variable(index) => f.write_str(VARIABLES[*index].0),
            Self::Data => write!(f, "(int)data"),
            Self::Width => write!(f, "size.width"),
            Self::IsGiven => write!(f, "(given != 0)"),
            Self::WorkItem(query, dimension) => write!(f, "get_{query}({dimension})"),
            Self::Cast(ty, value) => write!(f, "({}){value}", ty.name),
            Self::Unary(sign, value) => write!(f, "({sign}{value})"),
            Self::Binary(sign, both) => write!(f, "({} {sign} {})", both[0], both[1]),
            Self::Call(name, both) => write!(f, "{name}((int){}, (int){})", both[0], both[1]),
            Self::Choice(all) => write!(f, "({} ? {} : {})", all[0], all[1], all[2]),
        }
    }
}

fn loop_text(heading: &For, body: &str) -> String {
    let counter = VARIABLES[heading.counter].0;
    let mut test = match heading.lead {
        0 => counter.to_owned(),
        lead => format!("{counter} + {lead}"),
    };
    test += &format!(" {} {}", heading.comparison, heading.end);
    if let Some(also) = &heading.also {
        test += &format!(" && {also}");
    }
    let start = format!("{counter} = {}", heading.start);
    let step = format!("{counter} {}= {}", heading.operator, heading.stride);
    match heading.form {
        Form::For => format!("for ({start}; {test}; {step}) {body}"),
        Form::While => format!("{start}; while ({test}) {{ {body} {step}; }}"),
        Form::Do => format!("{start}; do {{ {body} {step}; }} while ({test});"),
    }
}

/// Outside a loop, each jump is a `return`.
fn text(statements: &[Stmt], in_loop: bool) -> String {
    let marked = |text: &str, statement| {
        let end = format!("/*{}*/", site_of(statement));
        text.replace('«', "/**/").replace('»', &end)
    };
    let one = |statement| match statement {
        &Stmt::Assign(variable, ref value) => format!("{} = {value};", VARIABLES[variable].0),
        Stmt::Step(variable, sign, by) => format!("{} {sign}= {by};", VARIABLES[*variable].0),
        Stmt::Use(way, index) => {
            marked(&USES[*way].text.replace('#', &index.to_string()), statement)
        }
        // A literal 0 would hold the column to the whole array.
        Stmt::Cell(row, column) => marked(&format!("«rows[+{row}][{column}]» = 1;"), statement),
        Stmt::Widen => "widen(size.sides);".into(),
        Stmt::Hide(variable, value, body) => {
            let name = VARIABLES[*variable].0;
            let body = text(body, in_loop);
            format!("{{ __typeof__({name}) new = {value}; __typeof__(new) {name} = new; {body} }}")
        }
        Stmt::Advance(count) => format!("a += {count};"),
        Stmt::If(test, first, second) => {
            format!(
                "if ({test}) {} else {}",
                text(first, in_loop),
                text(second, in_loop)
            )
        }
        Stmt::For(heading, body) => loop_text(heading, &text(body, true)),
        Stmt::Once(body) => format!("do {} while (0);", text(body, true)),
        Stmt::Switch(test, first, second) => {
            format!(
                "switch ({test}) {{ case 1: {} default: {} }}",
                text(first, in_loop),
                text(second, in_loop)
            )
        }
        Stmt::Jump(jump) => format!("{};", if in_loop { jump } else { "return" }),
    };
    format!(
        "{{ {} }}",
        statements.iter().map(one).collect::<Vec<_>>().join("\n")
    )
}

/// Statements that do nothing, and are too many for a basic walk to follow in a call.
pub fn padding() -> String {
    ";".repeat(4000)
}

/// A hint that only some devices see, at which a basic walk stops.
pub const HINT: &str =
    "\n#if __has_builtin(__builtin_assume)\n__builtin_assume((1) > 0);\n#endif\n";

/// The kernel's variables hide the first two lines.
const HELPERS: &str = "constant char v0 = 3, v3 = 1; constant short v1 = 2;
    enum { v2, v5 }; typedef uchar v4;
    constant int TABLE[] = { 1, 2, 3, 4, 5 };
    typedef struct { int key, parts[3]; } Entry;
    typedef union { struct { int width, height; }; int sides[2]; } Size;
    void put(global int* p, long i) { /**/p[i]/*0*/ = 1; }
    void keep(int* p, long i) { /**/p[i]/*1*/ = 1; }
    void widen(int* sides) { sides[0] += 8; }
    int distance_of(int x, int y) { if (x < y) return y - x; return x - y; }";
const PARAMETERS: &str = "int v0, uint v1, long v2, float data, global int* a, Size size";

fn body(statements: &[Stmt]) -> String {
    format!(
        "int v3 = get_global_id(0), v4 = get_global_id(1);
        uint v5 = get_global_id(0); ulong v6 = v5;
        int2 pair = (int2)(1, v3);
        global int* given = a;
        int own[8], rows[3][4]; Entry entry; int4 four;
        {}",
        text(statements, false)
    )
}

pub fn source(statements: &[Stmt]) -> String {
    let body = body(statements);
    format!("{HELPERS}\nkernel void k({PARAMETERS}) {{ {body} }}")
}

/// The same kernel, written so that a basic walk finds none of its uses.
pub fn hidden_source(statements: &[Stmt], is_in_long_call: bool) -> String {
    let body = body(statements);
    if !is_in_long_call {
        return format!("{HELPERS}\nkernel void k({PARAMETERS}) {{ {HINT} {body} }}");
    }
    let padding = padding();
    format!(
        "{HELPERS}\nvoid run({PARAMETERS}) {{ {padding} {body} }}
        kernel void k({PARAMETERS}) {{ run(v0, v1, v2, data, a, size); }}"
    )
}
