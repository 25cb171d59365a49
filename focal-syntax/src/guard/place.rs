//! Takes a place that is read or written apart, into its operands, its tests and the bare access.

use super::pointer::{declare_bounds, is_name_or_literal};
use super::rewriter::Rewriter;
use crate::model::guards::{Subject, Verb};
use crate::parse::tree::{Expr, ExprKind, Index, MemberAccess};
use crate::parse::{Shape, Ty};
use crate::token::spell;

/// Ends each branch that a guard adds. `support.cl` says why.
pub(super) const SEAL: &str = "__FOCAL_SEAL";

/// The statements that make an `access` if its tests hold.
pub(super) fn only_if(condition: &str, access: &str) -> String {
    format!("if ({condition}) {access}; {SEAL}")
}

#[derive(Default)]
pub(super) struct Place {
    /// The declarations of the variables that hold its operands.
    pub(super) declarations: String,
    /// The statements that evaluate the operands, each once.
    pub(super) evaluation: String,
    /// The conditions under which it may be accessed.
    pub(super) tests: Vec<String>,
    /// The place in terms of those variables, so that it can be named twice.
    pub(super) text: String,
    through: Option<Through>,
}

/// The pointer that leads to a place, while its test is still to be written.
struct Through {
    bounds: String,
    /// The whole target, which must be aligned.
    target: String,
    /// The smallest part so far that has an address. Only this must lie within the bounds.
    part: String,
}

/// The access that a place is wanted for.
#[derive(Clone, Copy)]
struct Wanted<'e> {
    access: &'e Expr,
    verb: Verb,
    /// Whether the access may go beyond the struct that holds it.
    is_open_ended: bool,
}

impl Place {
    fn named(text: String) -> Self {
        Self {
            text,
            ..Self::default()
        }
    }

    /// Goes on to a member or an element. A vector's lane has no address.
    fn append(&mut self, suffix: &str, has_address: bool) {
        self.text += suffix;
        if let Some(through) = self.through.as_mut().filter(|_| has_address) {
            through.part.clone_from(&self.text);
        }
    }

    /// All its tests as one condition.
    pub(super) fn condition(&self) -> String {
        self.tests.join(" && ")
    }
}

impl Rewriter<'_> {
    /// Whether `place` could lie outside its memory.
    pub(super) fn needs_guard(&self, access: &Expr) -> bool {
        if self.proved.contains(&access.tokens) {
            return false;
        }
        let mut place = access;
        while let Some((outer, is_through_pointer)) = self.outer_part(place) {
            let is_open =
                matches!(&place.kind, ExprKind::Index(element) if !self.is_within(element));
            if is_through_pointer || is_open {
                return true;
            }
            place = outer;
        }
        false
    }

    /// Whether the subscript is a literal that its array is long enough for.
    fn is_within(&self, element: &Index) -> bool {
        let (array, index) = self.typing().array_and_index(element);
        let ExprKind::Integer(index, _) = index.kind else {
            return false;
        };
        self.length_of(array)
            .is_some_and(|length| (0..length.into()).contains(&index))
    }

    fn length_of(&self, array: &Expr) -> Option<u64> {
        match self.typing().type_of(array)?.shape {
            Shape::Array(_, length) => length,
            Shape::Vector(_, lanes) => Some(lanes.into()),
            _ => None,
        }
    }

    pub(super) fn place(&mut self, access: &Expr, verb: Verb) -> Place {
        let wanted = Wanted {
            access,
            verb,
            is_open_ended: false,
        };
        let mut place = self.part(access, wanted);
        if let Some(Through {
            bounds,
            target,
            part,
        }) = place.through.take()
        {
            let site = self.site(access, verb, Subject::Pointer);
            place.tests.push(format!(
                "__FOCAL_INSIDE({site}, {bounds}, &{part}, sizeof({part}), &{target}, \
                 __alignof__({target}))"
            ));
        }
        place
    }

    fn part(&mut self, part: &Expr, wanted: Wanted) -> Place {
        let found = self.nested(part, |this| match &part.kind {
            ExprKind::Dereference(pointer) => this.target(pointer, None),
            ExprKind::Member(access) => this.member(access, wanted),
            ExprKind::Index(element) => this.element(element, wanted),
            _ => this.root(part),
        });
        found.unwrap_or_else(|| Place::named(format!("({})", self.original(part))))
    }

    /// A variable, or a value whose part is wanted.
    fn root(&mut self, root: &Expr) -> Place {
        if is_name_or_literal(root) {
            return Place::named(self.original(root));
        }
        let value = self.value(root);
        if self.typing().is_array(root) {
            // A compound literal, which no variable can be assigned.
            return Place::named(format!("({value})"));
        }
        let mut place = Place::default();
        place.text = self.hold(&mut place, &self.type_text(root), &value);
        place
    }

    /// Evaluates `value` into a new variable of type `ty`, and gives its name.
    pub(super) fn hold(&mut self, place: &mut Place, ty: &str, value: &str) -> String {
        let name = self.temporary();
        place.declarations += &format!("{ty} {name}; ");
        place.evaluation += &format!("{name} = ({value}); ");
        name
    }

    fn hold_index(&mut self, place: &mut Place, index: &Expr) -> String {
        let value = self.value(index);
        self.hold(place, "long", &value)
    }

    /// Evaluates a pointer, and gives the names of its value and its bounds.
    pub(super) fn hold_pointer(&mut self, place: &mut Place, pointer: &Expr) -> (String, String) {
        let bounds = self.temporary();
        place.declarations += &declare_bounds(&bounds);
        let value = self.pointer(pointer, &bounds);
        (self.hold(place, &self.type_text(pointer), &value), bounds)
    }

    /// `pointer[index]`, or `*pointer`.
    fn target(&mut self, pointer: &Expr, index: Option<&Expr>) -> Place {
        let mut place = Place::default();
        let (name, bounds) = self.hold_pointer(&mut place, pointer);
        let index = index.map_or("0".to_owned(), |index| self.hold_index(&mut place, index));
        place.text = format!("{name}[{index}]");
        place.through = Some(Through {
            bounds,
            target: place.text.clone(),
            part: place.text.clone(),
        });
        place
    }

    fn member(&mut self, access: &MemberAccess, wanted: Wanted) -> Place {
        let typing = self.typing();
        let (mut place, whole) = if access.is_arrow {
            (
                self.target(&access.whole, None),
                typing.pointee(&access.whole),
            )
        } else {
            (
                self.part(&access.whole, wanted),
                typing.type_of(&access.whole),
            )
        };
        let is_record = whole.is_some_and(|whole| matches!(whole.shape, Shape::Record(_)));
        place.append(&format!(".{}", self.file.name(access.name)), is_record);
        place
    }

    fn element(&mut self, element: &Index, mut wanted: Wanted) -> Place {
        let (array, index) = self.typing().array_and_index(element);
        let is_array = self.typing().is_array(array);
        if self.is_pointer(array) && !is_array {
            return match self
                .fixed_parameter(array)
                .filter(|_| !wanted.is_open_ended)
            {
                Some(param) => self.argument_element(param, array, index, wanted),
                None => self.target(array, Some(index)),
            };
        }

        let is_open_ended = self.is_open_ended(array);
        wanted.is_open_ended |= is_open_ended;
        let mut place = self.part(array, wanted);
        let subscript = self.hold_index(&mut place, index);
        let is_left_to_pointer = is_open_ended && place.through.is_some();
        if !is_left_to_pointer && !self.is_within(element) {
            let test = self.subscript_test(array, &subscript, wanted);
            place.tests.push(test);
        }
        place.append(&format!("[{subscript}]"), is_array);
        place
    }

    /// The test of a subscript of an array or a vector.
    fn subscript_test(&mut self, array: &Expr, subscript: &str, wanted: Wanted) -> String {
        let typing = self.typing();
        let text = self.original(array);
        let mut whole = array;
        let mut count = self.length_of(array);
        let length = if typing.is_array(array) {
            // `t[0][k]` is a usual way to go through all of `t`.
            while let Some(outer) = array_of_first_row(whole)
                && typing.is_array(outer)
                && !self.is_open_ended(outer)
            {
                whole = outer;
                count = count
                    .zip(self.length_of(whole))
                    .and_then(|(inner, rows)| inner.checked_mul(rows));
            }
            format!("sizeof({}) / sizeof(({text})[0])", self.original(whole))
        } else {
            count.map_or_else(|| format!("vec_step({text})"), |lanes| lanes.to_string())
        };
        let name = spell(
            &self.file.text.tokens[whole.tokens.clone()],
            self.file.text.symbols,
        );
        let site = self.site(wanted.access, wanted.verb, Subject::Array { name, count });
        format!("__focal_index(__focal_g, {site}, {subscript}, {length})")
    }

    /// Whether `array` is a struct's last member, and is declared too short to mean its length.
    fn is_open_ended(&self, array: &Expr) -> bool {
        let typing = self.typing();
        let ExprKind::Member(access) = &array.kind else {
            return false;
        };
        let record: Option<Ty> = if access.is_arrow {
            typing.pointee(&access.whole)
        } else {
            typing.type_of(&access.whole)
        };
        let body = record.and_then(|record| self.file.scope.record_body(record));
        let last = body.and_then(|body| body.members.last());
        last.is_some_and(|last| {
            last.name == access.name && matches!(last.ty.shape, Shape::Array(_, None | Some(0 | 1)))
        })
    }

    /// The parameter of the kernel that `expression` is, if that keeps the launch's argument.
    pub(super) fn fixed_parameter(&self, expression: &Expr) -> Option<usize> {
        let ExprKind::Variable(slot) = expression.kind else {
            return None;
        };
        let body = self.body();
        let is_parameter = self.function == self.kernel && slot < body.parameter_count;
        (is_parameter && body.variables[slot].is_private && !self.is_assigned[slot]).then_some(slot)
    }

    /// An element of a pointer that is such a parameter. One comparison of the index is enough.
    fn argument_element(
        &mut self,
        param: usize,
        pointer: &Expr,
        index: &Expr,
        wanted: Wanted,
    ) -> Place {
        let mut place = Place::default();
        let name = self.original(pointer);
        let subscript = self.hold_index(&mut place, index);
        let subject = Subject::Elements(self.describe_argument(param));
        let site = self.site(wanted.access, wanted.verb, subject);
        place.tests.push(format!(
            "__focal_index(__focal_g, {site}, {subscript}, __focal_size_{param} / sizeof(*{name}))"
        ));
        place.text = format!("{name}[{subscript}]");
        place
    }
}

/// The `t` of `t[0]` or `*t`.
fn array_of_first_row(row: &Expr) -> Option<&Expr> {
    match &row.kind {
        ExprKind::Index(row) if matches!(row.index.kind, ExprKind::Integer(0, _)) => {
            Some(&row.array)
        }
        ExprKind::Dereference(array) => Some(array),
        _ => None,
    }
}
