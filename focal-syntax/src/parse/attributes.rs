//! `__attribute__((…))` and `_Alignas`. Those that change no type or launch are skipped.

use super::parser::Parser;
use super::ty::{Parsed, Shape, Ty};
use crate::model::{Scalar, Space};
use crate::source::Fault;
use crate::symbols as sym;
use crate::token::{Pos, closing};

/// What `aligned` asks for when it has no argument.
const DEFAULT_ALIGNMENT: u64 = 16;
const LARGEST_ALIGNMENT: u64 = 1 << 28;

#[derive(Clone, Default)]
pub(crate) struct Attributes {
    /// 0 if no alignment is asked for.
    pub(super) align: u64,
    pub(super) is_packed: bool,
    pub(super) space: Option<Space>,
    /// The argument of `ext_vector_type`, and its place.
    lanes: Option<(i128, Pos)>,
    /// Why an attribute that changes a type couldn't be read.
    pub(super) fault: Option<Box<Fault>>,
    pub(crate) required_size: Option<[u64; 3]>,
    /// Whether one asks for a shape of work-group or sub-group, even if we couldn't read that.
    pub(crate) fixes_shape: bool,
    pub(super) is_overloadable: bool,
}

impl Attributes {
    pub(super) fn align_log2(&self) -> Option<u8> {
        (self.align > 0).then(|| self.align.ilog2() as u8)
    }
}

impl Parser<'_> {
    /// Reads any attributes that come next, and adds them to `found`.
    pub(super) fn attributes(&mut self, found: &mut Attributes) -> Parsed<()> {
        while matches!(self.sym(), sym::ATTRIBUTE_..=sym::ALIGNAS) {
            if self.next().sym == sym::ALIGNAS {
                self.attribute("aligned", found);
                continue;
            }
            self.expect(sym::LPAREN)?;
            self.expect(sym::LPAREN)?;
            while !self.eat(sym::RPAREN) {
                if self.peek().is_name() {
                    let name = self.symbols.text(self.next().sym);
                    self.attribute(name.trim_matches('_'), found);
                } else if !self.eat(sym::COMMA) {
                    return Err(self.unexpected("an attribute"));
                }
            }
            self.expect(sym::RPAREN)?;
        }
        Ok(())
    }

    /// Reads the arguments, if any, of the attribute `name`.
    fn attribute(&mut self, name: &str, found: &mut Attributes) {
        let close = match self.sym() {
            sym::LPAREN => closing(self.tokens, self.at),
            _ => None,
        };
        if let Err(fault) = self.apply_attribute(name, close.is_some(), found) {
            found.fault = Some(Box::new(fault));
        }
        if let Some(close) = close {
            self.at = close + 1;
        }
    }

    fn apply_attribute(
        &mut self,
        name: &str,
        has_arguments: bool,
        found: &mut Attributes,
    ) -> Parsed<()> {
        let pos = self.last_pos();
        match name {
            "aligned" if has_arguments => found.align = found.align.max(self.alignment()?),
            "aligned" => found.align = found.align.max(DEFAULT_ALIGNMENT),
            "packed" => found.is_packed = true,
            "overloadable" => found.is_overloadable = true,
            "opencl_global" => found.space = Some(Space::Global),
            "opencl_constant" => found.space = Some(Space::Constant),
            "opencl_local" => found.space = Some(Space::Local),
            "ext_vector_type" => {
                let [lanes] = self.integer_arguments()?;
                found.lanes = Some((lanes, pos));
            }
            "vector_size" | "mode" | "address_space" | "matrix_type" => {
                let message = format!("the attribute `{name}` is no part of OpenCL C");
                return Err(Fault::new(pos, message));
            }
            "reqd_work_group_size" => {
                // The device reads this attribute itself, so it is no fault if we can't.
                found.required_size = self.group_size();
                found.fixes_shape = true;
            }
            _ => found.fixes_shape |= name.contains("reqd") || name.contains("max_work_group"),
        }
        Ok(())
    }

    fn integer_arguments<const COUNT: usize>(&mut self) -> Parsed<[i128; COUNT]> {
        let mut values = [0; COUNT];
        for (index, value) in values.iter_mut().enumerate() {
            self.expect(if index == 0 { sym::LPAREN } else { sym::COMMA })?;
            *value = self.integer()?;
        }
        self.expect(sym::RPAREN)?;
        Ok(values)
    }

    fn group_size(&mut self) -> Option<[u64; 3]> {
        let sides = self.integer_arguments().ok()?;
        let is_valid = sides.iter().all(|side| (1..1 << 32).contains(side));
        is_valid.then(|| sides.map(|side| side as u64))
    }

    /// Reads the argument of `aligned` or `_Alignas`, which is a type or a number.
    fn alignment(&mut self) -> Parsed<u64> {
        let pos = self.last_pos();
        if self.is_at_type_in_parentheses() {
            let ty = self.type_of_operand()?;
            return Ok(self.scope.layout(ty, pos)?.align);
        }
        let [align] = self.integer_arguments()?;
        match u64::try_from(align) {
            // 0 is allowed, and has no effect.
            Ok(align) if align.count_ones() <= 1 && align <= LARGEST_ALIGNMENT => Ok(align),
            _ => Err(Fault::new(
                pos,
                "an alignment must be a power of two, up to 2^28",
            )),
        }
    }

    /// The type of a typedef or variable that is declared as `ty` with `attributes`.
    pub(super) fn with_attributes(&mut self, mut ty: Ty, attributes: &Attributes) -> Ty {
        if let Some(fault) = &attributes.fault {
            return self.scope.broken(Fault::clone(fault));
        }
        if let Some((lanes, pos)) = attributes.lanes {
            let is_lane_count = matches!(lanes, 2 | 3 | 4 | 8 | 16);
            match ty.shape {
                Shape::Scalar(scalar) if is_lane_count && scalar != Scalar::Bool => {
                    ty.shape = Shape::Vector(scalar, lanes as u8);
                    ty.generic = sym::NONE;
                    ty.distinct_name = None;
                }
                _ => {
                    let fault = Fault::new(pos, "OpenCL C has no such vector");
                    return self.scope.broken(fault);
                }
            }
        }
        if attributes.align > 0 {
            ty.align_log2 = attributes.align_log2();
        }
        ty
    }
}
