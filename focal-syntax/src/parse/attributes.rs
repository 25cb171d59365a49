//! `__attribute__((…))` and `_Alignas`. Those that change no type or launch are skipped.

use super::ty::{Shape, Ty};
use super::{Parsed, Parser};
use crate::Space;
use crate::source::Fault;
use crate::symbols as s;
use crate::token::{Pos, closing};

#[derive(Clone, Default)]
pub(crate) struct Attributes {
    /// 0 if there is none.
    pub(super) align: u64,
    pub(super) is_packed: bool,
    pub(super) space: Option<Space>,
    lanes: Option<(i128, Pos)>,
    /// Why one that changes a type couldn't be read.
    pub(super) fault: Option<Box<Fault>>,
    pub(crate) required_size: Option<[u64; 3]>,
    /// Whether it asks for a certain shape of work-group or sub-group, whether or not that could be read.
    pub(crate) fixes_shape: bool,
    pub(crate) is_overloadable: bool,
}

impl Parser<'_> {
    /// Adds the attributes at hand, if there are any, to `found`.
    pub(super) fn attributes(&mut self, found: &mut Attributes) -> Parsed<()> {
        while matches!(self.sym(), s::ATTRIBUTE_..=s::ALIGNAS) {
            if self.next().sym == s::ALIGNAS {
                self.attribute("aligned", found);
                continue;
            }
            self.expect(s::LPAREN)?;
            self.expect(s::LPAREN)?;
            while !self.eat(s::RPAREN) {
                if self.peek().is_name() {
                    let name = self.symbols.text(self.next().sym);
                    self.attribute(name.trim_matches('_'), found);
                } else if !self.eat(s::COMMA) {
                    return Err(self.unexpected("an attribute"));
                }
            }
            self.expect(s::RPAREN)?;
        }
        Ok(())
    }

    /// Reads the arguments, if any, of the attribute `name`.
    fn attribute(&mut self, name: &str, found: &mut Attributes) {
        let close = if self.sym() == s::LPAREN {
            closing(self.tokens, self.at)
        } else {
            None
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
            "aligned" => {
                found.align = found
                    .align
                    .max(if has_arguments { self.alignment()? } else { 16 })
            }
            "packed" => found.is_packed = true,
            "overloadable" => found.is_overloadable = true,
            "opencl_global" => found.space = Some(Space::Global),
            "opencl_constant" => found.space = Some(Space::Constant),
            "opencl_local" => found.space = Some(Space::Local),
            "ext_vector_type" => found.lanes = Some((self.arguments::<1>()?[0], pos)),
            "vector_size" | "mode" | "address_space" | "matrix_type" => {
                return Err(Fault::new(
                    pos,
                    format!("the attribute `{name}` is no part of OpenCL C"),
                ));
            }
            "reqd_work_group_size" => {
                // The device reads it for itself, so one that we can't read stops nothing.
                let size = self
                    .arguments()
                    .ok()
                    .filter(|size| size.iter().all(|side| (1..1 << 32).contains(side)));
                (found.required_size, found.fixes_shape) =
                    (size.map(|size| size.map(|side| side as u64)), true);
            }
            _ => found.fixes_shape |= name.contains("reqd") || name.contains("max_work_group"),
        }
        Ok(())
    }

    fn arguments<const N: usize>(&mut self) -> Parsed<[i128; N]> {
        let mut values = [0; N];
        for (index, value) in values.iter_mut().enumerate() {
            self.expect(if index == 0 { s::LPAREN } else { s::COMMA })?;
            *value = self.integer()?;
        }
        self.expect(s::RPAREN).map(|()| values)
    }

    fn alignment(&mut self) -> Parsed<u64> {
        let pos = self.last_pos();
        if self.starts_type(self.ahead(1)) {
            let ty = self.type_of()?;
            return Ok(self.scope.layout(ty, pos)?.1);
        }
        let [align] = self.arguments()?;
        let align = u64::try_from(align)
            .ok()
            .filter(|&align| align.count_ones() <= 1 && align <= 1 << 28);
        align.ok_or_else(|| Fault::new(pos, "an alignment must be a power of two, up to 2^28"))
    }

    /// The type that a typedef with these attributes names.
    pub(crate) fn attributed(&mut self, mut ty: Ty, attributes: &Attributes) -> Ty {
        if let Some(fault) = &attributes.fault {
            return self.scope.broken(Fault::clone(fault));
        }
        match (attributes.lanes, ty.shape) {
            (None, _) => {}
            (Some((lanes @ (2 | 3 | 4 | 8 | 16), _)), Shape::Scalar(scalar))
                if scalar != crate::Scalar::Bool =>
            {
                (ty.shape, ty.generic, ty.exact) = (Shape::Vector(scalar, lanes as u8), 0, None);
            }
            (Some((_, pos)), _) => {
                return self
                    .scope
                    .broken(Fault::new(pos, "OpenCL C has no such vector"));
            }
        }
        if attributes.align > 0 {
            ty.align = Some(attributes.align.ilog2() as u8);
        }
        ty
    }
}
