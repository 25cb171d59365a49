//! Random kernels, and their source text.

use std::fmt;

use proptest::prelude::*;
use proptest::sample::select;

/// An integer type: its name, its bits, and whether it is signed.
pub type Type = (&'static str, u32, bool);
pub const INT: Type = ("int", 32, true);
pub const UINT: Type = ("uint", 32, false);
pub const LONG: Type = ("long", 64, true);
pub const ULONG: Type = ("ulong", 64, false);
const TYPES: [Type; 7] = [
    INT,
    INT,
    UINT,
    LONG,
    ULONG,
    ("uchar", 8, false),
    ("short", 16, true),
];

/// The types of the variables: three parameters, then the locals.
pub const VARIABLES: [Type; 7] = [INT, UINT, LONG, INT, INT, UINT, ULONG];

#[derive(Clone, Debug)]
pub enum Expr {
    Number(i128),
    Variable(usize),
    /// A value that the analysis can't know.
    Data,
    WorkItem(&'static str, usize),
    Cast(Type, Box<Expr>),
    Unary(&'static str, Box<Expr>),
    Binary(&'static str, Box<[Expr; 2]>),
    /// `min`, `max` or the file's own `distance_of`, on `int`s.
    Call(&'static str, Box<[Expr; 2]>),
    Choice(Box<[Expr; 3]>),
}

#[derive(Clone, Debug)]
pub enum Stmt {
    Assign(usize, Expr),
    /// One of [`USES`].
    Use(usize, Expr),
    Advance(Expr),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    For {
        counter: usize,
        start: Expr,
        comparison: &'static str,
        end: Expr,
        stride: Expr,
        body: Vec<Stmt>,
    },
    /// `do … while (0)`.
    Once(Vec<Stmt>),
    Switch(Expr, Vec<Stmt>, Vec<Stmt>),
    Jump(&'static str),
}

/// Ways to use `a` at the index `#`, with the bytes of one step of it and the bytes that are used.
pub const USES: [(&str, i128, i128); 7] = [
    ("a[#] = 1;", 4, 4),
    ("a[#] += 1;", 4, 4),
    ("*(a + #) = 1;", 4, 4),
    ("put(a, #);", 4, 4),
    ("vload3(#, a);", 12, 12),
    ("((global char*)a)[#] = 1;", 1, 1),
    ("((global int2*)a)[#] = 1;", 8, 8),
];

fn leaf() -> impl Strategy<Value = Expr> {
    let queries = [
        "local_id",
        "group_id",
        "global_size",
        "local_size",
        "num_groups",
        "global_offset",
    ];
    prop_oneof![
        8 => (0..6_i128).prop_map(Expr::Number),
        12 => (0..VARIABLES.len()).prop_map(Expr::Variable),
        6 => (0..3_usize).prop_map(|d| Expr::WorkItem("global_id", d)),
        3 => (select(queries.to_vec()), 0..2_usize).prop_map(|(query, d)| Expr::WorkItem(query, d)),
        1 => Just(Expr::Data),
    ]
}

fn binary(operators: &str, operand: impl Strategy<Value = Expr>) -> impl Strategy<Value = Expr> {
    let operators: Vec<&'static str> = operators.to_owned().leak().split(' ').collect();
    (select(operators), prop::array::uniform2(operand))
        .prop_map(|(sign, both)| Expr::Binary(sign, both.into()))
}

fn expression() -> BoxedStrategy<Expr> {
    let compound = |inner: BoxedStrategy<Expr>| {
        let calls = (
            select(vec!["min", "max", "distance_of"]),
            [inner.clone(), inner.clone()],
        );
        prop_oneof![
            10 => binary("+ + - *", inner.clone()),
            4 => binary("/ % & | ^ << >> < == && ||", inner.clone()),
            2 => (select(TYPES.to_vec()), inner.clone()).prop_map(|(ty, value)| Expr::Cast(ty, value.into())),
            1 => (select(vec!["-", "~", "!"]), inner.clone()).prop_map(|(sign, it)| Expr::Unary(sign, it.into())),
            2 => calls.prop_map(|(name, both)| Expr::Call(name, both.into())),
            1 => [inner.clone(), inner.clone(), inner].prop_map(|all| Expr::Choice(all.into())),
        ]
    };
    prop_oneof![leaf(), leaf().prop_recursive(3, 6, 2, compound)].boxed()
}

fn condition() -> impl Strategy<Value = Expr> {
    let comparison = binary("< < <= > >= == !=", expression()).boxed();
    prop_oneof![3 => comparison.clone(), 1 => binary("&& ||", comparison)]
}

pub fn statements() -> impl Strategy<Value = Vec<Stmt>> {
    let simple = prop_oneof![
        3 => (0..VARIABLES.len(), expression()).prop_map(|(variable, value)| Stmt::Assign(variable, value)),
        8 => (0..USES.len(), expression()).prop_map(|(way, index)| Stmt::Use(way, index)),
        1 => expression().prop_map(Stmt::Advance),
        3 => (condition(), select(vec!["return", "return", "break", "continue"]))
            .prop_map(|(test, jump)| Stmt::If(test, vec![Stmt::Jump(jump)], vec![])),
    ];
    let statement = simple.prop_recursive(2, 6, 2, |inner| {
        let block = || prop::collection::vec(inner.clone(), 0..3);
        let stride = prop_oneof![Just(Expr::Number(1)), leaf()];
        let heading = (3..VARIABLES.len(), leaf(), select(vec!["<", "<", "<=", ">", ">="]), expression(), stride);
        prop_oneof![
            4 => (condition(), block(), block()).prop_map(|(test, first, second)| Stmt::If(test, first, second)),
            4 => (heading, block()).prop_map(|((counter, start, comparison, end, stride), body)| {
                Stmt::For { counter, start, comparison, end, stride, body }
            }),
            1 => block().prop_map(Stmt::Once),
            1 => (leaf(), block(), block()).prop_map(|(test, first, second)| Stmt::Switch(test, first, second)),
        ]
    });
    prop::collection::vec(statement, 1..4)
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(value) => write!(f, "{value}"),
            Self::Variable(index) => write!(f, "v{index}"),
            Self::Data => write!(f, "(int)data"),
            Self::WorkItem(query, d) => write!(f, "get_{query}({d})"),
            Self::Cast(ty, value) => write!(f, "({}){value}", ty.0),
            Self::Unary(sign, value) => write!(f, "({sign}{value})"),
            Self::Binary(sign, both) => write!(f, "({} {sign} {})", both[0], both[1]),
            Self::Call(name, both) => write!(f, "{name}((int){}, (int){})", both[0], both[1]),
            Self::Choice(all) => write!(f, "({} ? {} : {})", all[0], all[1], all[2]),
        }
    }
}

/// Outside a loop, each jump is a `return`.
fn text(statements: &[Stmt], in_loop: bool) -> String {
    let one = |statement: &Stmt| match statement {
        Stmt::Assign(variable, value) => format!("v{variable} = {value};"),
        Stmt::Use(way, index) => USES[*way].0.replace('#', &index.to_string()),
        Stmt::Advance(count) => format!("a += {count};"),
        Stmt::If(test, first, second) => {
            format!(
                "if ({test}) {} else {}",
                text(first, in_loop),
                text(second, in_loop)
            )
        }
        Stmt::For {
            counter: v,
            start,
            comparison,
            end,
            stride,
            body,
        } => {
            let way = if comparison.starts_with('<') {
                '+'
            } else {
                '-'
            };
            format!(
                "for (v{v} = {start}; v{v} {comparison} {end}; v{v} {way}= {stride}) {}",
                text(body, true)
            )
        }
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

pub fn source(statements: &[Stmt]) -> String {
    format!(
        "void put(global int* p, long i) {{ p[i] = 1; }}
        int distance_of(int x, int y) {{ if (x < y) return y - x; return x - y; }}
        kernel void k(int v0, uint v1, long v2, float data, global int* a) {{
            int v3 = get_global_id(0), v4 = get_global_id(1); uint v5 = get_global_id(0); ulong v6 = v5;
            {}
        }}",
        text(statements, false)
    )
}
