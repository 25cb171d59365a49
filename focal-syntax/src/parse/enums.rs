//! Enums: their constants, and the integer type that holds them.

use super::attributes::Attributes;
use super::literal::range;
use super::scope::Meaning;
use super::ty::{EnumDef, Enumerator, Heading, Shape, Ty};
use super::value::{Value, wrap};
use super::{Parsed, Parser};
use crate::Scalar;
use crate::source::Fault;
use crate::symbols as s;
use crate::token::{DEVICE, GAP, closing};

impl Parser<'_> {
    pub(super) fn enumeration(&mut self, start: usize) -> Parsed<Ty> {
        let mut attributes = Attributes::default();
        let heading = self.heading(start, &mut attributes)?;
        let mut fixed = None;
        if self.sym() == s::COLON && self.starts_type(self.ahead(1)) {
            self.at += 1;
            let ty = self.specifiers()?.ty;
            fixed = self.scope.scalar(ty).filter(|scalar| !scalar.is_float());
        }
        let is_definition = self.sym() == s::LBRACE;
        if is_definition && self.is_local {
            return Err(Fault::new(heading.pos, "this enum is local to a function"));
        }
        let index = match self.scope.tags.get(&heading.tag) {
            Some(&Shape::Enum(index))
                if !is_definition || self.scope.enums[index as usize].body.is_none() =>
            {
                index
            }
            _ => {
                let index = self.scope.enums.len() as u32;
                self.declare_tag(heading.tag, Shape::Enum(index));
                self.scope.enums.push(EnumDef {
                    heading: heading.clone(),
                    body: None,
                });
                index
            }
        };
        let mut ty = Ty::new(Shape::Enum(index));
        if is_definition {
            let close = closing(self.tokens, self.at)
                .ok_or_else(|| self.unexpected("a brace that is closed"))?;
            let enumerators = self.enumerators(close);
            self.at = close + 1;
            self.attributes(&mut attributes)?;
            let body = enumerators.map(|mut enumerators| {
                let scalar = fixed.unwrap_or_else(|| holder(&enumerators, attributes.is_packed));
                enumerators
                    .iter_mut()
                    .for_each(|enumerator| enumerator.value = wrap(enumerator.value, scalar));
                (scalar, enumerators)
            });
            ty.align = attributes
                .align
                .checked_ilog2()
                .map(|logarithm| logarithm as u8);
            let definition = &mut self.scope.enums[index as usize];
            let typedefs = std::mem::take(&mut definition.heading.typedefs);
            *definition = EnumDef {
                heading: Heading {
                    typedefs,
                    ..heading
                },
                body: Some(body),
            };
        }
        Ok(ty)
    }

    fn enumerators(&mut self, close: usize) -> Parsed<Vec<Enumerator>> {
        let is_open_to_devices = self.tokens[self.at..=close]
            .iter()
            .any(|token| token.flags & (DEVICE | GAP) != 0);
        let (mut enumerators, mut value) = (vec![], 0);
        self.at += 1;
        while self.at < close {
            if !self.peek().is_identifier() {
                return Err(self.unexpected("a name"));
            }
            let name = self.next();
            self.attributes(&mut Attributes::default())?;
            if self.eat(s::ASSIGN) {
                value = self.integer()?;
            }
            let fits = |scalar: &Scalar| wrap(value, *scalar) == value;
            let scalar = [Scalar::Int, Scalar::UInt, Scalar::Long]
                .into_iter()
                .find(fits)
                .unwrap_or(Scalar::ULong);
            // One beyond `int` takes the enum's own type, which the analyses don't follow.
            let is_unsure = is_open_to_devices || self.doubt & DEVICE != 0 || scalar != Scalar::Int;
            self.scope.declare(
                name.sym,
                Meaning::Constant {
                    value: Value::int(value, scalar),
                    is_unsure,
                },
            );
            enumerators.push(Enumerator {
                name: name.sym,
                value,
                start: name.pos,
                end: self.last_pos(),
            });
            value += 1;
            if self.at != close {
                self.expect(s::COMMA)?;
            }
        }
        Ok(enumerators)
    }
}

/// The type that clang gives an enum: the first from `int` on, or from `char` if packed, that holds its values.
fn holder(enumerators: &[Enumerator], is_packed: bool) -> Scalar {
    use Scalar::*;
    let values = || enumerators.iter().map(|enumerator| enumerator.value);
    let (least, greatest) = (values().min().unwrap_or(0), values().max().unwrap_or(0));
    let ladder = if least < 0 {
        [Char, Short, Int, Long]
    } else {
        [UChar, UShort, UInt, ULong]
    };
    let holds = |scalar: &Scalar| range(*scalar).0 <= least && greatest <= range(*scalar).1;
    ladder
        .into_iter()
        .skip(if is_packed { 0 } else { 2 })
        .find(holds)
        .unwrap_or(ladder[3])
}
