//! Enums: their constants, and the integer type that holds them.

use super::attributes::Attributes;
use super::parser::Parser;
use super::scope::Meaning;
use super::ty::{EnumBody, EnumDef, Enumerator, Heading, Parsed, Shape, Ty};
use super::value::Value;
use crate::integer::span::Span;
use crate::integer::types::{range, wrap};
use crate::model::Scalar;
use crate::source::Fault;
use crate::symbols as sym;
use crate::token::{DEVICE, GAP};

impl Parser<'_> {
    /// Reads an `enum`, in a declaration that began at token `start`.
    pub(super) fn enumeration(&mut self, start: usize) -> Parsed<Ty> {
        let mut attributes = Attributes::default();
        let heading = self.heading(start, &mut attributes)?;
        let stated_type = self.stated_enum_type()?;
        let is_definition = self.sym() == sym::LBRACE;
        if is_definition && !self.is_file && !self.locals.exist() {
            return Err(Fault::new(heading.pos, "this enum is local to a function"));
        }
        let index = self.find_or_declare_enum(&heading, is_definition);
        let mut ty = Ty::new(Shape::Enum(index));
        if !is_definition {
            return Ok(ty);
        }
        let close = self.closing_brace()?;
        let enumerators = self.enumerators(close);
        self.at = close + 1;
        self.attributes(&mut attributes)?;
        ty.align_log2 = attributes.align_log2();
        let definition = &mut self.scope.enums[index as usize];
        definition.heading = Heading {
            typedefs: std::mem::take(&mut definition.heading.typedefs),
            ..heading
        };
        definition.body = Some(enumerators.map(|mut enumerators| {
            let scalar =
                stated_type.unwrap_or_else(|| smallest_type(&enumerators, attributes.is_packed));
            for enumerator in &mut enumerators {
                enumerator.value = wrap(enumerator.value, scalar);
            }
            EnumBody {
                scalar,
                enumerators,
            }
        }));
        Ok(ty)
    }

    /// The type after the colon in `enum tag : uchar`.
    fn stated_enum_type(&mut self) -> Parsed<Option<Scalar>> {
        if self.sym() != sym::COLON || !self.starts_type(self.ahead(1)) {
            return Ok(None);
        }
        self.at += 1;
        let ty = self.specifiers()?.ty;
        Ok(self.scope.scalar(ty).filter(|scalar| !scalar.is_float()))
    }

    /// The index of the enum that `heading` names. A second definition of a tag is a new enum.
    fn find_or_declare_enum(&mut self, heading: &Heading, is_definition: bool) -> u32 {
        if let Some(&Shape::Enum(index)) = self.scope.tags.get(&heading.tag)
            && (!is_definition || self.scope.enums[index as usize].body.is_none())
        {
            return index;
        }
        let index = self.scope.enums.len() as u32;
        self.declare_tag(heading.tag, Shape::Enum(index));
        self.scope.enums.push(EnumDef {
            heading: heading.clone(),
            body: None,
        });
        index
    }

    /// Reads and declares the constants between the current `{` and token `close`.
    fn enumerators(&mut self, close: usize) -> Parsed<Vec<Enumerator>> {
        let depends_on_device = self.tokens[self.at..=close]
            .iter()
            .any(|token| token.flags & (DEVICE | GAP) != 0);
        let mut enumerators = vec![];
        let mut value = 0;
        self.at += 1;
        while self.at < close {
            if !self.peek().is_identifier() {
                return Err(self.unexpected("a name"));
            }
            let name = self.next();
            self.attributes(&mut Attributes::default())?;
            if self.eat(sym::ASSIGN) {
                value = self.integer()?;
            }
            let scalar = [Scalar::Int, Scalar::UInt, Scalar::Long]
                .into_iter()
                .find(|&scalar| wrap(value, scalar) == value)
                .unwrap_or(Scalar::ULong);
            // A constant beyond `int` takes the enum's own type, which the analysis doesn't follow.
            let is_unsure = depends_on_device || self.used_unsure_name || scalar != Scalar::Int;
            let meaning = Meaning::Constant {
                value: Value::int(value, scalar),
                is_unsure,
            };
            if self.is_file {
                self.scope.declare(name.sym, meaning);
            } else {
                self.locals.declare_meaning(name.sym, meaning, self.scope);
            }
            enumerators.push(Enumerator {
                name: name.sym,
                value,
                start: name.pos,
                end: self.last_pos(),
            });
            value += 1;
            if self.at != close {
                self.expect(sym::COMMA)?;
            }
        }
        Ok(enumerators)
    }
}

/// The type that clang gives an enum: the smallest that holds its values. Only a packed enum can
/// be smaller than `int`.
fn smallest_type(enumerators: &[Enumerator], is_packed: bool) -> Scalar {
    let mut values = Span::point(0);
    for enumerator in enumerators {
        values = values.hull(Span::point(enumerator.value));
    }
    let [char, short, int, long] = if values.low < 0 {
        [Scalar::Char, Scalar::Short, Scalar::Int, Scalar::Long]
    } else {
        [Scalar::UChar, Scalar::UShort, Scalar::UInt, Scalar::ULong]
    };
    let candidates: &[Scalar] = if is_packed {
        &[char, short, int]
    } else {
        &[int]
    };
    let mut candidates = candidates.iter().copied();
    candidates
        .find(|&scalar| values.lies_in(range(scalar)))
        .unwrap_or(long)
}
