//! Runs a generated kernel by C's rules, one work-item after another.
//!
//! It shares no arithmetic with the crate, so that it can find the crate's mistakes.

use focal_syntax::bounds::Grid;

use crate::generated::{Expr, For, INT, LONG, Stmt, Type, ULONG, USES, VARIABLES};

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

struct WorkItem {
    grid: Grid,
    id: [usize; 3],
    variables: [i128; VARIABLES.len()],
    data: i128,
    /// The number of bytes by which `a` has moved.
    moved: i128,
    /// The first byte that was used, and the one after the last.
    first_used: i128,
    end_used: i128,
    passes: u32,
}

/// The number of elements that `a` needs, or `i128::MAX` if it is used before its start. There is
/// no answer for a launch that overflows, divides by zero or hangs.
pub fn needed(body: &[Stmt], grid: Grid, arguments: [i128; 4]) -> Option<i128> {
    let [width, height, depth] = grid.global;
    let mut first_used = 0;
    let mut end_used = 0;
    for index in 0..width * height * depth {
        let place = [
            index % width,
            index / width % height,
            index / width / height,
        ];
        let id = std::array::from_fn(|dimension| grid.offset[dimension] + place[dimension]);
        let mut item = WorkItem::new(grid, id, arguments);
        item.run(body, false)?;
        first_used = first_used.min(item.first_used);
        end_used = end_used.max(item.end_used);
    }
    if first_used < 0 {
        return Some(i128::MAX);
    }
    Some((end_used + ELEMENT_BYTES - 1) / ELEMENT_BYTES)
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

impl WorkItem {
    fn new(grid: Grid, id: [usize; 3], arguments: [i128; 4]) -> Self {
        let [v0, v1, v2, data] = arguments;
        let [column, row, _] = id.map(|id| id as i128);
        Self {
            grid,
            id,
            variables: [v0, v1, v2, column, row, column, column],
            data,
            moved: 0,
            first_used: 0,
            end_used: 0,
            passes: 0,
        }
    }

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
            Expr::Data => int(self.data),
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
        convert(self.variables[index], VARIABLES[index])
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
            Stmt::Use(way, index) => {
                let (_, stride, bytes) = USES[*way];
                let first = self.moved + self.number_as(index, LONG)? * stride;
                self.first_used = self.first_used.min(first);
                self.end_used = self.end_used.max(first + bytes);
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

    fn run_loop(&mut self, heading: &For, body: &[Stmt]) -> Option<Flow> {
        let counter = heading.counter;
        self.variables[counter] = self.value(&heading.start)?.number;
        loop {
            let end = self.value(&heading.end)?;
            if operate(heading.comparison, self.variable(counter), end)?.number == 0 {
                return Some(Flow::Next);
            }
            self.passes += 1;
            if self.passes >= MOST_PASSES {
                return None;
            }
            match self.run(body, true)? {
                RETURN => return Some(RETURN),
                BREAK => return Some(Flow::Next),
                _ => {}
            }
            let stride = self.value(&heading.stride)?;
            let next = operate(heading.direction(), self.variable(counter), stride)?;
            self.variables[counter] = next.number;
        }
    }
}
