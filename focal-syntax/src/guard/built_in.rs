//! Calls of the built-in functions that use memory.

use super::place::{Place, only_if};
use super::pointer::{is_name_or_literal, is_null, with_bounds};
use super::rewriter::Rewriter;
use super::text::Edit;
use crate::built_in_functions::{Transfer, is_atomic, pixel_suffix, synchronizes, transfer};
use crate::model::ImageShape;
use crate::model::guards::{Subject, Verb, pixel_bits};
use crate::parse::Shape;
use crate::parse::tree::Expr;
use crate::symbols::Sym;

/// The functions that store a second result through their last argument.
const WITH_SECOND_RESULT: [&str; 6] = ["fract", "frexp", "lgamma_r", "modf", "remquo", "sincos"];
/// The functions that take a pointer, but don't follow it. `printf` takes only literal strings.
const HARMLESS: [&str; 5] = [
    "printf",
    "prefetch",
    "get_fence",
    "__builtin_prefetch",
    "__builtin_assume",
];
/// The functions that return their pointer in another address space.
const CONVERSIONS: [&str; 3] = ["to_global", "to_local", "to_private"];

/// Whether some built-in function of this name takes a pointer.
pub(super) fn takes_pointer(name: &str) -> bool {
    let is_listed = WITH_SECOND_RESULT.contains(&name) || HARMLESS.contains(&name);
    is_listed || is_atomic(name) || transfer(name).is_some()
}

/// A call whose arguments are being evaluated into variables.
struct Call<'e> {
    whole: &'e Expr,
    arguments: &'e [Expr],
    operands: Place,
    /// What stands for each argument, and for a pointer, its bounds.
    held: Vec<(String, String)>,
}

impl Rewriter<'_> {
    pub(super) fn built_in(
        &mut self,
        whole: &Expr,
        name: Sym,
        arguments: &[Expr],
        bounds: Option<&str>,
    ) -> String {
        let name = self.file.name(name);
        self.synchronizations += usize::from(synchronizes(name));
        if CONVERSIONS.contains(&name) {
            return self.with_operands(whole, |this, pointer| {
                this.pointer_or_value(pointer, bounds)
            });
        }
        let is_safe = self.proved.contains(&whole.tokens) || HARMLESS.contains(&name);
        let guarded = if is_safe {
            None
        } else {
            self.guarded_built_in(whole, name, arguments)
        };
        let text = guarded.unwrap_or_else(|| self.with_operands(whole, Self::value));
        if bounds.is_some() {
            self.gap(
                whole.tokens.start,
                &format!("a pointer that `{name}` returns"),
            );
        }
        with_bounds(bounds, "__FOCAL_UNTESTED", text)
    }

    /// None if the call has nothing that can be tested.
    fn guarded_built_in(&mut self, whole: &Expr, name: &str, arguments: &[Expr]) -> Option<String> {
        let call = Call {
            whole,
            arguments,
            operands: Place::default(),
            held: vec![],
        };
        let count = arguments.len();
        let guarded = match name {
            "async_work_group_copy" if count == 4 => self.copy(call),
            "async_work_group_strided_copy" if count == 5 => self.copy(call),
            "wait_group_events" if count == 2 => self.wait_for_events(call),
            _ if pixel_suffix(name).is_some() => return self.pixel(call, name),
            _ if count == 0 => return None,
            _ if WITH_SECOND_RESULT.contains(&name) => self.whole_targets(call, Verb::Write, true),
            _ if is_atomic(name) || name.starts_with("atomic_flag_") => {
                let has_result = !["store", "init", "clear"]
                    .iter()
                    .any(|word| name.contains(word));
                let verb = if name.contains("load") {
                    Verb::Read
                } else {
                    Verb::Write
                };
                self.whole_targets(call, verb, has_result)
            }
            _ => match transfer(name).filter(|_| count >= 2) {
                Some(transfer) => self.transfer(call, name, &transfer),
                None if arguments
                    .iter()
                    .any(|argument| self.may_be_pointer(argument)) =>
                {
                    None
                }
                None => return None,
            },
        };
        if guarded.is_none() {
            self.gap(
                whole.tokens.start,
                &format!("a pointer that is passed to `{name}`"),
            );
        }
        guarded
    }

    fn may_be_pointer(&self, argument: &Expr) -> bool {
        self.is_pointer(argument) && !is_null(argument)
    }

    /// Evaluates the arguments in order. The one at `kept` stays in the call.
    fn hold_arguments(&mut self, call: &mut Call, kept: Option<usize>) {
        for (position, argument) in call.arguments.iter().enumerate() {
            let held = if self.is_pointer(argument) {
                self.hold_pointer(&mut call.operands, argument)
            } else if kept == Some(position) || is_name_or_literal(argument) {
                (self.value(argument), String::new())
            } else {
                let value = self.value(argument);
                let ty = self.type_text(argument);
                (self.hold(&mut call.operands, &ty, &value), String::new())
            };
            call.held.push(held);
        }
    }

    /// The call on the variables that hold its arguments.
    fn bare(&self, call: &Call) -> String {
        let arguments = call.arguments.iter().zip(&call.held);
        let edits: Vec<Edit> = arguments
            .map(|(argument, (text, _))| (argument.tokens.clone(), text.clone()))
            .collect();
        self.file.text.edited(call.whole.tokens.clone(), edits)
    }

    /// Makes the call only if its tests hold. Its result is otherwise zero.
    fn conditional(&mut self, call: &Call, has_result: bool) -> String {
        let bare = self.bare(call);
        let condition = call.operands.condition();
        let rest = if has_result {
            let result = self.temporary();
            let ty = self.type_text(call.whole);
            let access = only_if(&condition, &format!("{result} = {bare}"));
            format!("{ty} {result} = 0; {access} {result};")
        } else {
            only_if(&condition, &bare) + ";"
        };
        format!(
            "({{ {}{}{rest} }})",
            call.operands.declarations, call.operands.evaluation
        )
    }

    /// The test of `bytes` bytes at `start`, which is derived from the argument at `position`.
    fn test_bytes(
        &mut self,
        call: &Call,
        position: usize,
        verb: Verb,
        [start, bytes, alignment]: [&str; 3],
    ) -> String {
        let site = self.site(call.whole, verb, Subject::Pointer);
        let (_, bounds) = &call.held[position];
        format!("__FOCAL_INSIDE({site}, {bounds}, {start}, {bytes}, {start}, {alignment})")
    }

    /// A function that uses one target of each of its pointers.
    fn whole_targets(&mut self, mut call: Call, verb: Verb, has_result: bool) -> Option<String> {
        let mut positions: Vec<usize> = (0..call.arguments.len()).collect();
        positions.retain(|&position| self.is_pointer(&call.arguments[position]));
        if positions.is_empty() {
            return None;
        }
        self.hold_arguments(&mut call, None);
        for position in positions {
            let (pointer, _) = &call.held[position];
            let size = format!("sizeof(*{pointer})");
            let alignment = format!("__alignof__(*{pointer})");
            let test = self.test_bytes(&call, position, verb, [pointer, &size, &alignment]);
            call.operands.tests.push(test);
        }
        Some(self.conditional(&call, has_result))
    }

    /// A `vload` or a `vstore`.
    fn transfer(&mut self, mut call: Call, name: &str, transfer: &Transfer) -> Option<String> {
        let position = call.arguments.len() - 1;
        if !self.is_pointer(&call.arguments[position]) {
            return None;
        }
        self.hold_arguments(&mut call, None);
        let (pointer, _) = &call.held[position];
        let (offset, _) = &call.held[position - 1];
        // A pointer to `void` may be given for one to `half`.
        let element = if name.contains("half") {
            "2".to_owned()
        } else {
            format!("sizeof(*{pointer})")
        };
        let start = format!(
            "({pointer} + (size_t)({offset}) * {} * {element} / sizeof(*{pointer}))",
            transfer.stride
        );
        let bytes = format!("{} * {element}", transfer.lanes);
        let alignment = if name.contains("a_half") {
            format!("{} * {element}", transfer.stride)
        } else {
            element
        };
        let is_load = name.starts_with("vload");
        let verb = if is_load { Verb::Read } else { Verb::Write };
        let test = self.test_bytes(&call, position, verb, [&start, &bytes, &alignment]);
        call.operands.tests.push(test);
        Some(self.conditional(&call, is_load))
    }

    /// Every work-item must make the call, so one that would stray is made with a count of zero.
    fn with_count_or_zero(&mut self, mut call: Call, count_at: usize) -> String {
        let condition = call.operands.condition();
        let allowed = self.temporary();
        let count = std::mem::replace(&mut call.held[count_at].0, allowed.clone());
        let choice = only_if(
            &format!("{count} != 0 && {condition}"),
            &format!("{allowed} = {count}"),
        );
        let bare = self.bare(&call);
        format!(
            "({{ {}{}size_t {allowed} = 0; {choice} {bare}; }})",
            call.operands.declarations, call.operands.evaluation
        )
    }

    /// An asynchronous copy. The stride, if it has one, is that of the global side.
    fn copy(&mut self, mut call: Call) -> Option<String> {
        if !call.arguments[..2]
            .iter()
            .all(|argument| self.is_pointer(argument))
        {
            return None;
        }
        let event_at = call.arguments.len() - 1;
        self.hold_arguments(&mut call, Some(event_at));
        let (count, _) = &call.held[2];
        for (position, verb) in [(0, Verb::Write), (1, Verb::Read)] {
            let (pointer, _) = &call.held[position];
            let target = self.typing().pointee(&call.arguments[position]);
            let is_local = target.is_some_and(|target| target.is_local());
            let stride = if is_local || event_at == 3 {
                "1"
            } else {
                &call.held[3].0
            };
            let bytes = format!("__focal_extent({count}, {stride}, sizeof(*{pointer}))");
            let alignment = format!("__alignof__(*{pointer})");
            let test = self.test_bytes(&call, position, verb, [pointer, &bytes, &alignment]);
            call.operands.tests.push(test);
        }
        Some(self.with_count_or_zero(call, 2))
    }

    fn wait_for_events(&mut self, mut call: Call) -> Option<String> {
        if !self.is_pointer(&call.arguments[1]) {
            return None;
        }
        self.hold_arguments(&mut call, None);
        let (count, _) = &call.held[0];
        let (events, _) = &call.held[1];
        let bytes = format!("__focal_extent({count}, 1, sizeof(*{events}))");
        let test = self.test_bytes(&call, 1, Verb::Read, [events, &bytes, "1"]);
        call.operands.tests.push(test);
        Some(self.with_count_or_zero(call, 0))
    }

    /// A write of a pixel, or a read with no sampler. A sampler says itself what lies outside.
    fn pixel(&mut self, mut call: Call, name: &str) -> Option<String> {
        let is_read = name.starts_with("read");
        let count = call.arguments.len();
        if is_read && count != 2 {
            return None;
        }
        let image = call.arguments.first()?;
        let shape = match self.typing().type_of(image).map(|ty| ty.shape) {
            Some(Shape::Image(shape)) if is_read || count == 3 => shape,
            _ => {
                self.gap(call.whole.tokens.start, &format!("this form of `{name}`"));
                return None;
            }
        };
        self.hold_arguments(&mut call, Some(0));
        let image = self.original(image);
        let sides = sides_of(shape);
        let (given, _) = &call.held[1];
        let ty = ["int", "int2", "int4"][sides.len() - 1];
        let pixel = self.hold(&mut call.operands, ty, given);

        let mut coordinates = ["0"; 3].map(String::from);
        let mut limits = ["1"; 3].map(String::from);
        for (dimension, side) in sides.iter().enumerate() {
            let lane = if sides.len() == 1 {
                ""
            } else {
                [".x", ".y", ".z"][dimension]
            };
            coordinates[dimension] = format!("{pixel}{lane}");
            limits[dimension] = format!("(uint)get_image_{side}({image})");
        }
        let subject = Subject::Image {
            name: image.trim_end().to_owned(),
            dimensions: sides.len(),
        };
        let site = self.site(
            call.whole,
            if is_read { Verb::Read } else { Verb::Write },
            subject,
        );
        call.operands.tests.push(format!(
            "__focal_pixel(__focal_g, {site}, {}, (uint4)({}, 1), {})",
            coordinates.join(", "),
            limits.join(", "),
            pixel_bits(sides.len())
        ));
        Some(self.conditional(&call, is_read))
    }
}

/// The queries that give the limit of each coordinate.
fn sides_of(shape: ImageShape) -> &'static [&'static str] {
    match shape {
        ImageShape::Image1D | ImageShape::Image1DBuffer => &["width"],
        ImageShape::Image1DArray => &["width", "array_size"],
        ImageShape::Image2D | ImageShape::Image2DDepth => &["width", "height"],
        ImageShape::Image2DArray | ImageShape::Image2DArrayDepth => {
            &["width", "height", "array_size"]
        }
        ImageShape::Image3D => &["width", "height", "depth"],
    }
}
