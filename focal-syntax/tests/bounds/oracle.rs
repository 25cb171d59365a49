//! Runs a generated kernel by C's rules, one work-item after another.

use focal_syntax::bounds::Grid;

use crate::generated::{Expr, INT, LONG, Stmt, Type, ULONG, USES, VARIABLES};

/// The passes after which a work-item counts as hung.
const MOST_PASSES: u32 = 300;

type Value = (i128, Type);

#[derive(PartialEq)]
enum Flow {
    Next,
    Jump(&'static str),
}

struct Item {
    grid: Grid,
    id: [usize; 3],
    variables: [i128; VARIABLES.len()],
    data: i128,
    /// The bytes by which `a` has moved, and the first and the end of those that were used.
    moved: i128,
    used: (i128, i128),
    passes: u32,
}

/// The elements that `a` needs, or `i128::MAX` if it is used before its start. A launch that
/// overflows, divides by zero or hangs has no answer.
pub fn needed(body: &[Stmt], grid: Grid, [v0, v1, v2, data]: [i128; 4]) -> Option<i128> {
    let ([w, h, d], mut used) = (grid.global, (0, 0));
    for n in 0..w * h * d {
        let place = [n % w, n / w % h, n / w / h];
        let id: [usize; 3] = std::array::from_fn(|d| grid.offset[d] + place[d]);
        let variables = [
            v0,
            v1,
            v2,
            id[0] as i128,
            id[1] as i128,
            id[0] as i128,
            id[0] as i128,
        ];
        let mut item = Item {
            grid,
            id,
            variables,
            data,
            moved: 0,
            used,
            passes: 0,
        };
        item.run(body, false)?;
        used = item.used;
    }
    Some(if used.0 < 0 {
        i128::MAX
    } else {
        (used.1 + 3) / 4
    })
}

fn wrap(value: i128, (_, bits, is_signed): Type) -> i128 {
    let low = value & ((1 << bits) - 1);
    if is_signed && low >> (bits - 1) == 1 {
        low - (1 << bits)
    } else {
        low
    }
}

fn common(a: Type, b: Type) -> Type {
    let rank = |ty: &Type| (ty.1, !ty.2);
    [a, b]
        .into_iter()
        .filter(|ty| ty.1 >= 32)
        .max_by_key(rank)
        .unwrap_or(INT)
}

fn operate(sign: &str, (a, left): Value, (b, right): Value) -> Option<Value> {
    if matches!(sign, "<<" | ">>") {
        let ty = common(left, left);
        let count = b & i128::from(ty.1 - 1);
        return Some((
            wrap(if sign == "<<" { a << count } else { a >> count }, ty),
            ty,
        ));
    }
    let ty = common(left, right);
    let (a, b) = (wrap(a, ty), wrap(b, ty));
    let exact = match sign {
        "+" => a + b,
        "-" => a - b,
        "*" => a.wrapping_mul(b),
        "/" => a.checked_div(b)?,
        "%" => a.checked_rem(b)?,
        "&" => a & b,
        "|" => a | b,
        "^" => a ^ b,
        _ => {
            let outcomes = [
                ("<", a < b),
                ("<=", a <= b),
                (">", a > b),
                (">=", a >= b),
                ("==", a == b),
                ("!=", a != b),
            ];
            return Some((outcomes.contains(&(sign, true)).into(), INT));
        }
    };
    (!ty.2 || wrap(exact, ty) == exact).then_some((wrap(exact, ty), ty))
}

impl Item {
    fn holds(&self, test: &Expr) -> Option<bool> {
        Some(self.value(test)?.0 != 0)
    }

    fn value(&self, expression: &Expr) -> Option<Value> {
        Some(match expression {
            Expr::Number(value) => (*value, INT),
            Expr::Variable(index) => (self.variables[*index], VARIABLES[*index]),
            Expr::Data => (self.data, INT),
            Expr::WorkItem(query, d) => (self.ask(query, *d) as i128, ULONG),
            Expr::Cast(ty, value) => (wrap(self.value(value)?.0, *ty), *ty),
            Expr::Unary("!", value) => ((!self.holds(value)?).into(), INT),
            Expr::Unary("~", value) => operate("^", (-1, INT), self.value(value)?)?,
            Expr::Unary(sign, value) => operate(sign, (0, INT), self.value(value)?)?,
            Expr::Binary("&&", both) => {
                ((self.holds(&both[0])? && self.holds(&both[1])?).into(), INT)
            }
            Expr::Binary("||", both) => {
                ((self.holds(&both[0])? || self.holds(&both[1])?).into(), INT)
            }
            Expr::Binary(sign, both) => {
                operate(sign, self.value(&both[0])?, self.value(&both[1])?)?
            }
            Expr::Call(name, both) => {
                let (a, b) = (
                    wrap(self.value(&both[0])?.0, INT),
                    wrap(self.value(&both[1])?.0, INT),
                );
                match *name {
                    "min" => (a.min(b), INT),
                    "max" => (a.max(b), INT),
                    _ => operate("-", (a.max(b), INT), (a.min(b), INT))?,
                }
            }
            Expr::Choice(all) => {
                let (first, second) = (self.value(&all[1])?, self.value(&all[2])?);
                let ty = common(first.1, second.1);
                (
                    wrap(
                        if self.holds(&all[0])? {
                            first.0
                        } else {
                            second.0
                        },
                        ty,
                    ),
                    ty,
                )
            }
        })
    }

    fn ask(&self, query: &str, d: usize) -> usize {
        let (size, first, side) = (
            self.grid.global[d],
            self.grid.offset[d],
            self.grid.local.unwrap()[d],
        );
        match query {
            "global_id" => self.id[d],
            "local_id" => (self.id[d] - first) % side,
            "group_id" => (self.id[d] - first) / side,
            "global_size" => size,
            "local_size" => side,
            "num_groups" => size / side,
            _ => first,
        }
    }

    fn set(&mut self, variable: usize, (value, _): Value) {
        self.variables[variable] = wrap(value, VARIABLES[variable]);
    }

    fn run(&mut self, statements: &[Stmt], in_loop: bool) -> Option<Flow> {
        for statement in statements {
            if let jump @ Flow::Jump(_) = self.step(statement, in_loop)? {
                return Some(jump);
            }
        }
        Some(Flow::Next)
    }

    fn step(&mut self, statement: &Stmt, in_loop: bool) -> Option<Flow> {
        const RETURN: Flow = Flow::Jump("return");
        const BREAK: Flow = Flow::Jump("break");
        match statement {
            Stmt::Assign(variable, value) => self.set(*variable, self.value(value)?),
            Stmt::Use(way, index) => {
                let first = self.moved + wrap(self.value(index)?.0, LONG) * USES[*way].1;
                self.used = (
                    self.used.0.min(first),
                    self.used.1.max(first + USES[*way].2),
                );
            }
            Stmt::Advance(count) => self.moved += 4 * wrap(self.value(count)?.0, LONG),
            Stmt::If(test, first, second) => {
                return self.run(if self.holds(test)? { first } else { second }, in_loop);
            }
            Stmt::For {
                counter,
                start,
                comparison,
                end,
                stride,
                body,
            } => {
                let current = Expr::Variable(*counter);
                self.set(*counter, self.value(start)?);
                while operate(comparison, self.value(&current)?, self.value(end)?)?.0 == 1 {
                    self.passes = Some(self.passes + 1).filter(|&passes| passes < MOST_PASSES)?;
                    match self.run(body, true)? {
                        RETURN => return Some(RETURN),
                        BREAK => break,
                        _ => {}
                    }
                    let way = if comparison.starts_with('<') {
                        "+"
                    } else {
                        "-"
                    };
                    self.set(
                        *counter,
                        operate(way, self.value(&current)?, self.value(stride)?)?,
                    );
                }
            }
            Stmt::Once(body) if self.run(body, true)? == RETURN => return Some(RETURN),
            Stmt::Once(_) => {}
            Stmt::Switch(test, first, second) => {
                let flow = if self.value(test)?.0 == 1 {
                    self.run(first, in_loop)?
                } else {
                    Flow::Next
                };
                let flow = if flow == Flow::Next {
                    self.run(second, in_loop)?
                } else {
                    flow
                };
                return Some(if flow == BREAK { Flow::Next } else { flow });
            }
            Stmt::Jump(jump) => return Some(if in_loop { Flow::Jump(jump) } else { RETURN }),
        }
        Some(Flow::Next)
    }
}
