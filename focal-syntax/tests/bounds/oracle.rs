//! Runs a generated kernel by C's rules, one work-item after another.
//!
//! It shares no arithmetic with the crate, so that it can find the crate's mistakes.

use std::collections::BTreeSet;

use focal_syntax::bounds::Grid;

use crate::generated::{Expr, For, Form, INT, LONG, Stmt, Type, ULONG, USES, VARIABLES};
use crate::written::{Site, site_of};

/// The number of passes after which a work-item counts as hung.
const MOST_PASSES: u32 = 300;
/// The size of an element of `a`.
const ELEMENT_BYTES: i128 = 4;

#[derive(Clone, Copy)]
struct Value {
    number: i128,
    ty: Type,
}

#[derive(PartialEq)]
enum Flow {
    Next,
    Jump(&'static str),
}

const RETURN: Flow = Flow::Jump("return");
const BREAK: Flow = Flow::Jump("break");

/// The values of the kernel's parameters, but for the length of `a`.
#[derive(Clone, Copy, Debug)]
pub struct Arguments {
    pub variables: [i128; 3],
    pub data: i128,
    pub width: i128,
}

impl Arguments {
    /// A number for each parameter.
    pub fn with_len(self, len: i128) -> [i128; 6] {
        let [v0, v1, v2] = self.variables;
        [v0, v1, v2, self.data, len, self.width]
    }
}

/// What the work-items of one launch did.
#[derive(Default)]
pub struct Trace {
    /// Whether one of them overflowed, divided by zero or hung, which ended the run.
    pub is_undefined: bool,
    /// Each access to `a`, with the number of elements that it needs. That is `i128::MAX` before
    /// the start.
    pub needs: BTreeSet<(Site, i128)>,
    pub outside_arrays: BTreeSet<Site>,
    pub misaligned: BTreeSet<Site>,
}

impl Trace {
    pub fn needed(&self) -> i128 {
        self.needs.iter().map(|need| need.1).max().unwrap_or(0)
    }

    /// The accesses that leave an `a` of `len` elements.
    pub fn outside_buffer(&self, len: i128) -> impl Iterator<Item = Site> {
        let too_far = self.needs.iter().filter(move |need| need.1 > len);
        too_far.map(|need| need.0)
    }
}

struct WorkItem<'a> {
    grid: Grid,
    id: [usize; 3],
    variables: [i128; VARIABLES.len()],
    arguments: Arguments,
    is_given: bool,
    /// The number of bytes by which `a` has moved.
    moved: i128,
    passes: u32,
    trace: &'a mut Trace,
}

/// Runs every work-item. `is_given` says whether `a` has any element.
pub fn run(body: &[Stmt], grid: Grid, arguments: Arguments, is_given: bool) -> Trace {
    let [width, height, depth] = grid.global;
    let mut trace = Trace::default();
    for index in 0..width * height * depth {
        let place = [
            index % width,
            index / width % height,
            index / width / height,
        ];
        let id = std::array::from_fn(|dimension| grid.offset[dimension] + place[dimension]);
        let [v0, v1, v2] = arguments.variables;
        let [column, row, _] = id.map(|id| id as i128);
        let mut item = WorkItem {
            grid,
            id,
            variables: [v0, v1, v2, column, row, column, column, column],
            arguments,
            is_given,
            moved: 0,
            passes: 0,
            trace: &mut trace,
        };
        if item.run(body, false).is_none() {
            trace.is_undefined = true;
            break;
        }
    }
    trace
}

/// `number`, converted to `ty`.
fn convert(number: i128, ty: Type) -> Value {
    let mut number = number & ((1 << ty.bits) - 1);
    if ty.is_signed && number >> (ty.bits - 1) == 1 {
        number -= 1 << ty.bits;
    }
    Value { number, ty }
}

fn int(number: impl Into<i128>) -> Value {
    convert(number.into(), INT)
}

fn common_type(left: Type, right: Type) -> Type {
    let rank = |ty: &Type| (ty.bits, !ty.is_signed);
    [left, right, INT].into_iter().max_by_key(rank).unwrap()
}

fn operate(sign: &str, left: Value, right: Value) -> Option<Value> {
    if matches!(sign, "<<" | ">>") {
        let ty = common_type(left.ty, INT);
        let count = right.number & i128::from(ty.bits - 1);
        return Some(match sign {
            "<<" => convert(left.number << count, ty),
            _ => convert(left.number >> count, ty),
        });
    }
    let ty = common_type(left.ty, right.ty);
    let left = convert(left.number, ty).number;
    let right = convert(right.number, ty).number;
    let exact = match sign {
        "+" => left + right,
        "-" => left - right,
        "*" => left.wrapping_mul(right),
        "/" => left.checked_div(right)?,
        "%" => left.checked_rem(right)?,
        "&" => left & right,
        "|" => left | right,
        "^" => left ^ right,
        "<" => return Some(int(left < right)),
        "<=" => return Some(int(left <= right)),
        ">" => return Some(int(left > right)),
        ">=" => return Some(int(left >= right)),
        "==" => return Some(int(left == right)),
        "!=" => return Some(int(left != right)),
        _ => panic!("unknown operator {sign}"),
    };
    let result = convert(exact, ty);
    let overflows = ty.is_signed && result.number != exact;
    (!overflows).then_some(result)
}

impl WorkItem<'_> {
    fn holds(&self, test: &Expr) -> Option<bool> {
        Some(self.value(test)?.number != 0)
    }

    fn number_as(&self, expression: &Expr, ty: Type) -> Option<i128> {
        Some(convert(self.value(expression)?.number, ty).number)
    }

    fn value(&self, expression: &Expr) -> Option<Value> {
        Some(match expression {
            Expr::Number(number) => int(*number),
            Expr::Variable(index) => self.variable(*index),
            Expr::Data => int(self.arguments.data),
            Expr::Width => int(self.arguments.width),
            Expr::IsGiven => int(self.is_given),
            Expr::WorkItem(query, dimension) => convert(self.ask(query, *dimension) as i128, ULONG),
            Expr::Cast(ty, operand) => convert(self.value(operand)?.number, *ty),
            Expr::Unary("!", operand) => int(!self.holds(operand)?),
            Expr::Unary("~", operand) => operate("^", int(-1), self.value(operand)?)?,
            Expr::Unary(sign, operand) => operate(sign, int(0), self.value(operand)?)?,
            Expr::Binary("&&", both) => int(self.holds(&both[0])? && self.holds(&both[1])?),
            Expr::Binary("||", both) => int(self.holds(&both[0])? || self.holds(&both[1])?),
            Expr::Binary(sign, both) => {
                operate(sign, self.value(&both[0])?, self.value(&both[1])?)?
            }
            Expr::Call(name, both) => {
                let first = self.number_as(&both[0], INT)?;
                let second = self.number_as(&both[1], INT)?;
                match *name {
                    "min" => int(first.min(second)),
                    "max" => int(first.max(second)),
                    _ => operate("-", int(first.max(second)), int(first.min(second)))?,
                }
            }
            Expr::Choice(all) => {
                let [test, first, second] = &**all;
                let first = self.value(first)?;
                let second = self.value(second)?;
                let chosen = if self.holds(test)? { first } else { second };
                convert(chosen.number, common_type(first.ty, second.ty))
            }
        })
    }

    fn ask(&self, query: &str, dimension: usize) -> usize {
        let id = self.id[dimension];
        let global_size = self.grid.global[dimension];
        let offset = self.grid.offset[dimension];
        let local_size = self.grid.local.unwrap()[dimension];
        match query {
            "global_id" => id,
            "local_id" => (id - offset) % local_size,
            "group_id" => (id - offset) / local_size,
            "global_size" => global_size,
            "local_size" => local_size,
            "num_groups" => global_size / local_size,
            _ => offset,
        }
    }

    fn variable(&self, index: usize) -> Value {
        convert(self.variables[index], VARIABLES[index].1)
    }

    fn run(&mut self, statements: &[Stmt], in_loop: bool) -> Option<Flow> {
        for statement in statements {
            let flow = self.step(statement, in_loop)?;
            if flow != Flow::Next {
                return Some(flow);
            }
        }
        Some(Flow::Next)
    }

    fn step(&mut self, statement: &Stmt, in_loop: bool) -> Option<Flow> {
        match statement {
            Stmt::Assign(variable, value) => self.variables[*variable] = self.value(value)?.number,
            Stmt::Step(variable, sign, stride) => self.advance(*variable, sign, stride)?,
            Stmt::Use(way, index) => self.use_memory(*way, index, site_of(statement))?,
            Stmt::Cell(row, column) => {
                let row = self.number_as(row, LONG)?;
                let column = self.number_as(column, LONG)?;
                if !(0..3).contains(&row) || !(0..4).contains(&column) {
                    self.trace.outside_arrays.insert(site_of(statement));
                }
            }
            Stmt::Widen => self.arguments.width += 8,
            Stmt::Hide(variable, value, body) => {
                let value = self.value(value)?.number;
                let hidden = std::mem::replace(&mut self.variables[*variable], value);
                let flow = self.run(body, in_loop);
                self.variables[*variable] = hidden;
                return flow;
            }
            Stmt::Advance(count) => self.moved += ELEMENT_BYTES * self.number_as(count, LONG)?,
            Stmt::If(test, first, second) => {
                return self.run(if self.holds(test)? { first } else { second }, in_loop);
            }
            Stmt::For(heading, body) => return self.run_loop(heading, body),
            Stmt::Once(body) => {
                if self.run(body, true)? == RETURN {
                    return Some(RETURN);
                }
            }
            Stmt::Switch(test, first, second) => {
                let mut flow = Flow::Next;
                if self.value(test)?.number == 1 {
                    flow = self.run(first, in_loop)?;
                }
                if flow == Flow::Next {
                    flow = self.run(second, in_loop)?;
                }
                if flow != BREAK {
                    return Some(flow);
                }
            }
            Stmt::Jump(jump) => return Some(if in_loop { Flow::Jump(jump) } else { RETURN }),
        }
        Some(Flow::Next)
    }

    fn advance(&mut self, variable: usize, sign: &str, stride: &Expr) -> Option<()> {
        let next = operate(sign, self.variable(variable), self.value(stride)?)?;
        self.variables[variable] = next.number;
        Some(())
    }

    fn use_memory(&mut self, way: usize, index: &Expr, site: Site) -> Option<()> {
        let used = &USES[way];
        let index = self.number_as(index, LONG)?;
        if let Some((first, last)) = used.array {
            if !(first..=last).contains(&index) {
                self.trace.outside_arrays.insert(site);
            }
            return Some(());
        }
        let first = self.moved + index * used.stride;
        let needed = match first {
            ..0 => i128::MAX,
            _ => (first + used.bytes + ELEMENT_BYTES - 1) / ELEMENT_BYTES,
        };
        self.trace.needs.insert((site, needed));
        if first % used.alignment != 0 {
            self.trace.misaligned.insert(site);
        }
        Some(())
    }

    fn goes_on(&self, heading: &For) -> Option<bool> {
        let led = operate("+", self.variable(heading.counter), int(heading.lead))?;
        let is_within = operate(heading.comparison, led, self.value(&heading.end)?)?.number != 0;
        Some(
            is_within
                && heading
                    .also
                    .as_ref()
                    .map_or(Some(true), |it| self.holds(it))?,
        )
    }

    fn run_loop(&mut self, heading: &For, body: &[Stmt]) -> Option<Flow> {
        self.variables[heading.counter] = self.value(&heading.start)?.number;
        let mut skips_test = heading.form == Form::Do;
        while std::mem::take(&mut skips_test) || self.goes_on(heading)? {
            self.passes += 1;
            if self.passes >= MOST_PASSES {
                return None;
            }
            match self.run(body, true)? {
                RETURN => return Some(RETURN),
                BREAK => break,
                Flow::Jump(_) if heading.form != Form::For => {}
                _ => self.advance(heading.counter, heading.operator, &heading.stride)?,
            }
        }
        Some(Flow::Next)
    }
}
