//! Random kernels. `written` gives their source text, and `oracle` runs them.

use proptest::prelude::*;
use proptest::sample::select;

#[derive(Clone, Copy, Debug)]
pub struct Type {
    pub name: &'static str,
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

/// The names and types of the variables: three parameters, the locals, and a lane of a vector.
pub const VARIABLES: [(&str, Type); 8] = [
    ("v0", INT),
    ("v1", UINT),
    ("v2", LONG),
    ("v3", INT),
    ("v4", INT),
    ("v5", UINT),
    ("v6", ULONG),
    ("pair.y", INT),
];

#[derive(Clone, Debug)]
pub enum Expr {
    Number(i128),
    Variable(usize),
    /// A value that the analysis can't know.
    Data,
    /// `size.width`, which shares its memory with `size.sides[0]`.
    Width,
    /// Whether `a` is not null.
    IsGiven,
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
    /// An assignment such as `+=`.
    Step(usize, &'static str, Expr),
    /// One of [`USES`].
    Use(usize, Expr),
    /// An element of `rows`.
    Cell(Expr, Expr),
    /// Adds 8 to `size.sides[0]`, through the pointer that the array becomes.
    Widen,
    /// A block with a variable of its own, which has the name and the type of another.
    Hide(usize, Expr, Vec<Stmt>),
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
    pub form: Form,
    pub counter: usize,
    pub start: Expr,
    /// What the test adds to the counter.
    pub lead: i128,
    pub comparison: &'static str,
    pub end: Expr,
    /// A further condition in the test.
    pub also: Option<Expr>,
    pub operator: &'static str,
    pub stride: Expr,
}

/// In a `while` or a `do`, the step is the body's last statement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    For,
    While,
    Do,
}

/// A way to use memory at the index `#`. The access is between `«` and `»`, or else in a helper.
pub struct Use {
    pub text: &'static str,
    /// The indices that an array allows. It is None for a use of `a`.
    pub array: Option<(i128, i128)>,
    /// The bytes between two indices, the bytes that it uses, and their alignment.
    pub stride: i128,
    pub bytes: i128,
    pub alignment: i128,
}

const fn of_buffer(text: &'static str, stride: i128, bytes: i128, alignment: i128) -> Use {
    Use {
        text,
        array: None,
        stride,
        bytes,
        alignment,
    }
}

const fn of_array(text: &'static str, first: i128, last: i128) -> Use {
    Use {
        array: Some((first, last)),
        ..of_buffer(text, 1, 1, 1)
    }
}

pub const USES: [Use; 18] = [
    of_buffer("«a[#]» = 1;", 4, 4, 4),
    of_buffer("«a[#]» += 1;", 4, 4, 4),
    of_buffer("«*(a + #)» = 1;", 4, 4, 4),
    of_buffer("put(a, #);", 4, 4, 4),
    of_buffer("«vload3(#, a)»;", 12, 12, 4),
    of_buffer("«((global char*)a)[#]» = 1;", 1, 1, 1),
    of_buffer("«((global int2*)a)[#]» = 1;", 8, 8, 8),
    of_buffer("«*(global int*)((global char*)a + #)» = 1;", 1, 4, 4),
    of_buffer("«((global Entry*)a)[#].key» = 1;", 16, 4, 4),
    of_buffer("«atomic_inc(&a[#])»;", 4, 4, 4),
    of_array("«own[#]» = 1;", 0, 7),
    of_array("«TABLE[#]»;", 0, 4),
    of_array("«entry.parts[#]» = 1;", 0, 2),
    of_array("«rows[0][#]» = 1;", 0, 11),
    of_array("«four[#]» = 1;", 0, 3),
    of_array("«vload2(#, own)»;", 0, 3),
    of_array("keep(rows[1], #);", -4, 7),
    of_array("keep(entry.parts, #);", -1, 2),
];

fn work_item(queries: &[&'static str], dimensions: usize) -> BoxedStrategy<Expr> {
    let calls = (select(queries.to_vec()), 0..dimensions);
    calls
        .prop_map(|(query, dimension)| Expr::WorkItem(query, dimension))
        .boxed()
}

fn narrowed_data() -> impl Strategy<Value = Expr> {
    (select(vec!["&", "%"]), 1..8_i128).prop_map(|(sign, limit)| {
        let data = Expr::Cast(UINT, Expr::Data.into());
        Expr::Binary(sign, [data, Expr::Number(limit)].into())
    })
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
        2 => narrowed_data(),
        1 => select(vec![Expr::Width, Expr::Width, Expr::IsGiven]),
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
    let steps = (
        0..VARIABLES.len(),
        select(vec!["+", "+", "-", "<<", "/"]),
        leaf(),
    );
    let jumps = select(vec!["return", "return", "break", "continue"]);
    let guarded = |(test, jump)| Stmt::If(test, vec![Stmt::Jump(jump)], vec![]);
    prop_oneof![
        3 => assignments.prop_map(|(variable, value)| Stmt::Assign(variable, value)),
        2 => steps.prop_map(|(variable, sign, stride)| Stmt::Step(variable, sign, stride)),
        1 => Just(Stmt::Widen),
        1 => (leaf(), expression()).prop_map(|(row, column)| Stmt::Cell(row, column)),
        10 => (0..USES.len(), expression()).prop_map(|(way, index)| Stmt::Use(way, index)),
        2 => prop_oneof![leaf(), expression()].prop_map(Stmt::Advance),
        3 => (condition(), jumps).prop_map(guarded),
    ]
}

/// A comparison, and a step that usually leads to its end.
fn motion() -> impl Strategy<Value = (&'static str, &'static str, Expr)> {
    let linear = vec![
        ("<", "+"),
        ("<", "+"),
        ("<=", "+"),
        (">", "-"),
        (">=", "-"),
        ("!=", "+"),
        ("!=", "-"),
    ];
    let shifting = vec![
        ("<", "<<"),
        ("<=", "*"),
        (">", ">>"),
        (">=", "/"),
        ("!=", ">>"),
    ];
    let stride = prop_oneof![Just(Expr::Number(1)), leaf()];
    let factor = (1..5_i128).prop_map(Expr::Number);
    let flatten = |((comparison, operator), stride)| (comparison, operator, stride);
    prop_oneof![
        3 => (select(linear), stride).prop_map(flatten),
        1 => (select(shifting), factor).prop_map(flatten),
    ]
}

fn loop_heading() -> impl Strategy<Value = For> {
    let form = select(vec![Form::For, Form::For, Form::While, Form::Do]);
    let lead = select(vec![0, 0, 0, 0, 2]);
    let end = prop_oneof![leaf(), expression()];
    let also = prop::option::weighted(0.1, condition());
    let parts = (form, 3..VARIABLES.len(), leaf(), lead, motion(), end, also);
    parts.prop_map(|(form, counter, start, lead, motion, end, also)| For {
        form,
        counter,
        start,
        lead,
        comparison: motion.0,
        end,
        also,
        operator: motion.1,
        stride: motion.2,
    })
}

pub fn statements() -> impl Strategy<Value = Vec<Stmt>> {
    let statement = simple_statement().prop_recursive(2, 6, 2, |inner| {
        let block = || prop::collection::vec(inner.clone(), 0..4);
        let branches = (condition(), block(), block());
        let hidings = (0..VARIABLES.len() - 1, expression(), block());
        let switches = (leaf(), block(), block());
        prop_oneof![
            4 => branches.prop_map(|(test, first, second)| Stmt::If(test, first, second)),
            6 => (loop_heading(), block()).prop_map(|(heading, body)| Stmt::For(heading, body)),
            1 => hidings.prop_map(|(variable, value, body)| Stmt::Hide(variable, value, body)),
            1 => block().prop_map(Stmt::Once),
            1 => switches.prop_map(|(test, first, second)| Stmt::Switch(test, first, second)),
        ]
    });
    prop::collection::vec(statement, 1..4)
}
