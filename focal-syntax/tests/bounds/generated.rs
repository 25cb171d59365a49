//! Random kernels, and their source text.

use std::fmt;

use proptest::prelude::*;
use proptest::sample::select;

#[derive(Clone, Copy, Debug)]
pub struct Type {
    name: &'static str,
    pub bits: u32,
    pub is_signed: bool,
}

const fn integer_type(name: &'static str, bits: u32, is_signed: bool) -> Type {
    Type {
        name,
        bits,
        is_signed,
    }
}

pub const INT: Type = integer_type("int", 32, true);
pub const UINT: Type = integer_type("uint", 32, false);
pub const LONG: Type = integer_type("long", 64, true);
pub const ULONG: Type = integer_type("ulong", 64, false);
const UCHAR: Type = integer_type("uchar", 8, false);
const SHORT: Type = integer_type("short", 16, true);
/// The types of casts. `int` is the most common.
const TYPES: [Type; 7] = [INT, INT, UINT, LONG, ULONG, UCHAR, SHORT];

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
    For(For, Vec<Stmt>),
    /// `do … while (0)`.
    Once(Vec<Stmt>),
    Switch(Expr, Vec<Stmt>, Vec<Stmt>),
    Jump(&'static str),
}

/// The heading of a loop.
#[derive(Clone, Debug)]
pub struct For {
    pub counter: usize,
    pub start: Expr,
    pub comparison: &'static str,
    pub end: Expr,
    pub stride: Expr,
}

impl For {
    /// Whether the stride is added or subtracted.
    pub fn direction(&self) -> &'static str {
        if self.comparison.starts_with('<') {
            "+"
        } else {
            "-"
        }
    }
}

/// Ways to use `a` at the index `#`. Each has the bytes between two indices, and the bytes that it
/// uses.
pub const USES: [(&str, i128, i128); 7] = [
    ("a[#] = 1;", 4, 4),
    ("a[#] += 1;", 4, 4),
    ("*(a + #) = 1;", 4, 4),
    ("put(a, #);", 4, 4),
    ("vload3(#, a);", 12, 12),
    ("((global char*)a)[#] = 1;", 1, 1),
    ("((global int2*)a)[#] = 1;", 8, 8),
];

fn work_item(queries: &[&'static str], dimensions: usize) -> BoxedStrategy<Expr> {
    let calls = (select(queries.to_vec()), 0..dimensions);
    calls
        .prop_map(|(query, dimension)| Expr::WorkItem(query, dimension))
        .boxed()
}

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
        6 => work_item(&["global_id"], 3),
        3 => work_item(&queries, 2),
        1 => Just(Expr::Data),
    ]
}

fn binary(
    operators: &'static str,
    operand: impl Strategy<Value = Expr>,
) -> impl Strategy<Value = Expr> {
    let operators: Vec<&str> = operators.split(' ').collect();
    (select(operators), prop::array::uniform2(operand))
        .prop_map(|(sign, both)| Expr::Binary(sign, both.into()))
}

fn expression() -> BoxedStrategy<Expr> {
    let compound = |inner: BoxedStrategy<Expr>| {
        let casts = (select(TYPES.to_vec()), inner.clone());
        let prefixed = (select(vec!["-", "~", "!"]), inner.clone());
        let calls = (
            select(vec!["min", "max", "distance_of"]),
            [inner.clone(), inner.clone()],
        );
        prop_oneof![
            10 => binary("+ + - *", inner.clone()),
            4 => binary("/ % & | ^ << >> < == && ||", inner.clone()),
            2 => casts.prop_map(|(ty, value)| Expr::Cast(ty, value.into())),
            1 => prefixed.prop_map(|(sign, operand)| Expr::Unary(sign, operand.into())),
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

fn simple_statement() -> impl Strategy<Value = Stmt> {
    let assignments = (0..VARIABLES.len(), expression());
    let jumps = select(vec!["return", "return", "break", "continue"]);
    let guarded = |(test, jump)| Stmt::If(test, vec![Stmt::Jump(jump)], vec![]);
    prop_oneof![
        3 => assignments.prop_map(|(variable, value)| Stmt::Assign(variable, value)),
        8 => (0..USES.len(), expression()).prop_map(|(way, index)| Stmt::Use(way, index)),
        1 => expression().prop_map(Stmt::Advance),
        3 => (condition(), jumps).prop_map(guarded),
    ]
}

fn loop_heading() -> impl Strategy<Value = For> {
    let counter = 3..VARIABLES.len();
    let comparison = select(vec!["<", "<", "<=", ">", ">="]);
    let stride = prop_oneof![Just(Expr::Number(1)), leaf()];
    let parts = (counter, leaf(), comparison, expression(), stride);
    parts.prop_map(|(counter, start, comparison, end, stride)| For {
        counter,
        start,
        comparison,
        end,
        stride,
    })
}

pub fn statements() -> impl Strategy<Value = Vec<Stmt>> {
    let statement = simple_statement().prop_recursive(2, 6, 2, |inner| {
        let block = || prop::collection::vec(inner.clone(), 0..3);
        let branches = (condition(), block(), block());
        let switches = (leaf(), block(), block());
        prop_oneof![
            4 => branches.prop_map(|(test, first, second)| Stmt::If(test, first, second)),
            4 => (loop_heading(), block()).prop_map(|(heading, body)| Stmt::For(heading, body)),
            1 => block().prop_map(Stmt::Once),
            1 => switches.prop_map(|(test, first, second)| Stmt::Switch(test, first, second)),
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
            Self::WorkItem(query, dimension) => write!(f, "get_{query}({dimension})"),
            Self::Cast(ty, value) => write!(f, "({}){value}", ty.name),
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
        Stmt::For(heading, body) => {
            let For {
                counter,
                start,
                comparison,
                end,
                stride,
            } = heading;
            let test = format!("v{counter} {comparison} {end}");
            let step = format!("v{counter} {}= {stride}", heading.direction());
            format!(
                "for (v{counter} = {start}; {test}; {step}) {}",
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

/// Statements that do nothing, and are too many for the first walk to follow in a call.
pub fn padding() -> String {
    ";".repeat(4000)
}

/// A hint that only some devices see, at which the first walk stops.
pub const HINT: &str =
    "\n#if __has_builtin(__builtin_assume)\n__builtin_assume((1) > 0);\n#endif\n";

const HELPERS: &str = "void put(global int* p, long i) { p[i] = 1; }
    int distance_of(int x, int y) { if (x < y) return y - x; return x - y; }";
const PARAMETERS: &str = "int v0, uint v1, long v2, float data, global int* a";

fn body(statements: &[Stmt]) -> String {
    format!(
        "int v3 = get_global_id(0), v4 = get_global_id(1);
        uint v5 = get_global_id(0); ulong v6 = v5;
        {}",
        text(statements, false)
    )
}

pub fn source(statements: &[Stmt]) -> String {
    let body = body(statements);
    format!("{HELPERS}\nkernel void k({PARAMETERS}) {{ {body} }}")
}

/// The same kernel, written so that only the second walk finds its uses.
pub fn hidden_source(statements: &[Stmt], is_in_long_call: bool) -> String {
    let body = body(statements);
    if !is_in_long_call {
        return format!("{HELPERS}\nkernel void k({PARAMETERS}) {{ {HINT} {body} }}");
    }
    let padding = padding();
    format!(
        "{HELPERS}\nvoid run({PARAMETERS}) {{ {padding} {body} }}
        kernel void k({PARAMETERS}) {{ run(v0, v1, v2, data, a); }}"
    )
}
