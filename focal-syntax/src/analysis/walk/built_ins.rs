//! The built-in functions that use memory or an image.

use super::value::{Address, Value};
use super::walker::Walker;
use crate::analysis::arithmetic::Integer;
use crate::analysis::term::Term;
use crate::analysis::uses::{Owner, Reach};
use crate::built_in_functions::{has_second_result, is_atomic, pixel_suffix, transfer};
use crate::integer::arithmetic::Arithmetic;
use crate::integer::operation::Operation;
use crate::integer::span::Span;
use crate::model::{ImageShape, Scalar};
use crate::parse::Shape;
use crate::parse::tree::Expr;

impl Walker<'_, '_> {
    /// `arguments` are those after the image.
    pub(super) fn use_image(
        &mut self,
        function: &str,
        param: usize,
        arguments: &[Value],
        site: &Expr,
    ) -> Value {
        if let Some(suffix) = pixel_suffix(function) {
            if self.is_reached() && !self.gave_up {
                let reach = Reach::Pixels(suffix);
                self.uses
                    .add(Owner::Param(param), reach, &self.guards, self.terms);
            }
            match (function.starts_with("write"), arguments) {
                (true, [at, _]) | (false, [at]) => self.use_pixel(param, at, site),
                _ => self.leave_unproved(site),
            }
            return Value::Unknown;
        }
        let mut side = |dimension, name| {
            let sizes = Span::new(1, i32::MAX.into());
            let id = self
                .terms
                .intern(Term::ImageSize { param, dimension }, sizes);
            self.terms.label(id, || format!("image_{name}(…)"));
            Integer::int(id)
        };
        match function {
            "get_image_width" => Value::Integer(side(0, "width")),
            "get_image_height" => Value::Integer(side(1, "height")),
            "get_image_depth" => Value::Integer(side(2, "depth")),
            "get_image_dim" => Value::Lanes([side(0, "width"), side(1, "height")].into()),
            _ => Value::Unknown,
        }
    }

    /// Notes that the coordinates `at` must lie in an image, since no sampler sees to that.
    fn use_pixel(&mut self, param: usize, at: &Value, site: &Expr) {
        let coordinates = match (self.kernel.variables[param].ty.shape, at) {
            _ if !self.insight.follows_all_pointers() => return,
            (Shape::Image(ImageShape::Image1D | ImageShape::Image1DBuffer), Value::Integer(x)) => {
                &[*x][..]
            }
            (Shape::Image(ImageShape::Image2D), Value::Lanes(lanes)) => &lanes[..2],
            (Shape::Image(ImageShape::Image3D), Value::Lanes(lanes)) if lanes.len() > 2 => {
                &lanes[..3]
            }
            _ => return self.leave_unproved(site),
        };
        let outer_guards = self.guards.len();
        // Devices ignore a pixel outside an image, and programs rely on that. So it refuses nothing.
        self.assume_unknown();
        for (dimension, &coordinate) in (0..).zip(coordinates) {
            let index = self.terms.cast(coordinate, Scalar::Int).value;
            let reach = Reach::Coordinate { index, dimension };
            self.note_use(Owner::Param(param), reach, site);
        }
        self.guards.truncate(outer_guards);
    }

    /// Notes what a built-in does with its pointers, as far as that is known, and takes those
    /// pointers out of `arguments`.
    pub(super) fn use_pointers(
        &mut self,
        function: &str,
        arguments: &mut Vec<Value>,
        site: &Expr,
    ) -> Value {
        let knows_all = self.insight.follows_all_pointers();
        if let [.., offset, Value::Pointer(address)] = &**arguments
            && let Some(transfer) = transfer(function)
        {
            let target = address.target;
            match self.moved(address, Operation::Add, offset.clone(), transfer.stride) {
                Some(first) => {
                    self.touch(&first, transfer.lanes, site);
                    self.require_alignment(&first, transfer.alignment, site);
                }
                None => self.leave_unproved(site),
            }
            arguments.pop();
            if let Shape::Scalar(scalar) = target.shape
                && !target.is_unsure
            {
                return self.any_number(scalar, transfer.lanes);
            }
        } else if is_atomic(function) {
            self.use_one(&mut arguments[0], site);
            if function.contains("compare_exchange") && arguments.len() > 1 && knows_all {
                self.use_one(&mut arguments[1], site);
            }
        } else if function == "prefetch" {
            arguments.clear();
        } else if knows_all && has_second_result(function) {
            let last = arguments.len() - 1;
            self.use_one(&mut arguments[last], site);
        } else if knows_all && function.starts_with("async_work_group_") {
            self.copy(function, arguments, site);
        } else {
            self.leave_unproved(site);
        }
        Value::Unknown
    }

    /// Notes a use of the one target of `pointer`, and takes the pointer away.
    fn use_one(&mut self, pointer: &mut Value, site: &Expr) {
        match std::mem::replace(pointer, Value::Unknown) {
            Value::Pointer(address) => self.use_at(&address, site),
            _ => self.leave_unproved(site),
        }
    }

    fn use_at(&mut self, address: &Address, site: &Expr) {
        self.touch(address, 1, site);
        self.require_alignment(address, 1, site);
    }

    /// An asynchronous copy, which is like a loop over its elements.
    fn copy(&mut self, function: &str, arguments: &mut [Value], site: &Expr) {
        let (count, stride) = match (function, &*arguments) {
            ("async_work_group_copy", [_, _, Value::Integer(count), _]) => (*count, None),
            (
                "async_work_group_strided_copy",
                [_, _, Value::Integer(count), Value::Integer(stride), _],
            ) => (*count, Some(*stride)),
            _ => return self.leave_unproved(site),
        };
        let count = self.terms.cast(count, Scalar::ULong).value;
        let outer_guards = self.guards.len();
        let index = self.terms.pass_number(&[count]);
        let is_copied = self.terms.operate(Operation::Less, index, count);
        self.assume(is_copied);
        for pointer in &mut arguments[..2] {
            let Value::Pointer(start) = std::mem::replace(pointer, Value::Unknown) else {
                self.leave_unproved(site);
                continue;
            };
            let mut value = index;
            // The stride applies to the side that is not local.
            if let Some(stride) = stride.filter(|_| !start.object.is_local) {
                let stride = self.terms.cast(stride, Scalar::ULong).value;
                value = self.terms.operate(Operation::Mul, index, stride);
            }
            let scalar = Scalar::ULong;
            let distance = Value::Integer(Integer { value, scalar });
            match self.moved(&start, Operation::Add, distance, 1) {
                Some(address) => self.use_at(&address, site),
                None => self.leave_unproved(site),
            }
        }
        self.guards.truncate(outer_guards);
    }
}
