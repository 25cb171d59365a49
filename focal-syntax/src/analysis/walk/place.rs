//! Subscripts, members and dereferences: what they stand for, and what reading them needs.
//!
//! A direct subscript is held to its own dimension, or after subscripts of a literal 0, to the
//! whole array. A pointer is held only to the buffer or variable that it points into.

use super::value::{Address, Value};
use super::vectors::lane_type;
use super::walker::Walker;
use crate::analysis::term::TermId;
use crate::analysis::uses::{Array, Bytes, Owner, Reach};
use crate::integer::arithmetic::Arithmetic;
use crate::integer::operation::Operation;
use crate::model::Scalar;
use crate::parse::tree::{Expr, ExprKind, Index, MemberAccess, Slot};
use crate::parse::{Shape, Ty};
use crate::symbols::Sym;

/// What an expression stands for, before it is read.
pub(super) enum Place {
    /// A variable or a member of one, which is reached with no pointer and no subscript.
    Named(Named),
    Memory(Box<Location>),
    /// A member of a type that the host supplies. It may be an array, so naming it may not read it.
    HostMember(Box<Location>),
    /// Memory that we can't follow.
    Lost,
    /// A value that is in no memory.
    Other(Value),
}

pub(super) enum Named {
    Local(Slot),
    /// A variable at file scope.
    Shared(Sym),
    /// A member, where it lies, and what is known of its value.
    Part(Option<Box<Location>>, Value),
}

pub(super) struct Location {
    address: Address,
    /// The type of what is read. A vector's lanes have the address of the whole vector.
    ty: Option<Ty>,
    /// The pointer that it was reached through, which must be aligned.
    pointer: Option<Address>,
    /// Each subscript so far that is held to an array's length.
    subscripts: Vec<(TermId, Array)>,
    /// Whether those alone keep it inside its variable.
    is_inside: bool,
    /// Whether `address` covers more than is used.
    is_too_wide: bool,
    /// If it is an array, its name, its rank within the whole, and the bytes that it may reach.
    name: Sym,
    rows: u8,
    room: Room,
}

#[derive(Clone, Copy)]
enum Room {
    Own,
    Bytes(u64),
    /// All of its object.
    Open,
}

impl Location {
    fn of_variable(address: Address) -> Box<Self> {
        Box::new(Self {
            address,
            ty: Some(address.target),
            pointer: None,
            subscripts: vec![],
            is_inside: true,
            is_too_wide: false,
            name: address.object.name,
            rows: 0,
            room: Room::Own,
        })
    }

    fn behind(pointer: Address) -> Box<Self> {
        let mut location = Self::of_variable(pointer);
        location.pointer = Some(pointer);
        location.is_inside = false;
        location.rows = 1;
        location
    }
}

impl Walker<'_, '_> {
    pub(super) fn place(&mut self, expression: &Expr) -> Place {
        if !self.descend() {
            return Place::Lost;
        }
        let place = match &expression.kind {
            ExprKind::Variable(_) | ExprKind::Name(_) => self.named(expression),
            ExprKind::Index(element) => self.element(element),
            ExprKind::Dereference(pointer) => self.pointee(pointer),
            ExprKind::Member(access) => self.member(access),
            _ => Place::Other(self.compute(expression)),
        };
        self.depth -= 1;
        place
    }

    /// The place of a name, or else the value of another expression.
    pub(super) fn named(&mut self, expression: &Expr) -> Place {
        match expression.kind {
            ExprKind::Variable(slot) => Place::Named(Named::Local(slot)),
            ExprKind::Name(name) => Place::Named(Named::Shared(name)),
            _ => Place::Other(self.value(expression)),
        }
    }

    /// Reads or writes `place`, which is written as `site`. Gives the value that it holds.
    pub(super) fn read(&mut self, place: Place, site: &Expr) -> Value {
        match place {
            Place::Other(value) => value,
            Place::Named(named) => match self.type_of(&named) {
                Some(ty) if matches!(ty.shape, Shape::Array(..)) => {
                    let address = self.locate(named).map(|location| location.address);
                    Value::pointer(address.and_then(|address| self.decayed(address)))
                }
                ty => match (self.value_of(&named), ty) {
                    (Value::Unknown, Some(ty)) => self.any_value(ty),
                    (value, _) => value,
                },
            },
            Place::Memory(location) => match self.decayed(location.address) {
                Some(first) => Value::pointer(Some(first)),
                None => self.access(&location, site),
            },
            Place::HostMember(location) => {
                self.uses.lose(location.address.object.owner);
                self.read(Place::Lost, site)
            }
            Place::Lost => {
                self.leave_unproved(site);
                Value::Unknown
            }
        }
    }

    /// An array is not read. It becomes a pointer to its first element.
    fn decayed(&self, address: Address) -> Option<Address> {
        let target = self.scope.array_element(address.target)?;
        Some(Address { target, ..address })
    }

    fn access(&mut self, location: &Location, site: &Expr) -> Value {
        for &(index, array) in &location.subscripts {
            let reach = Reach::Memory(Bytes::element(index, 1));
            self.note_use(Owner::Array(array), reach, site);
        }
        if !location.is_inside {
            let outer_guards = self.guards.len();
            if location.is_too_wide {
                // A device may read the whole vector or only its lanes.
                self.assume_unknown();
            }
            self.touch(&location.address, 1, site);
            self.guards.truncate(outer_guards);
        }
        if let Some(pointer) = &location.pointer {
            self.require_alignment(pointer, 1, site);
        }
        location.ty.map_or(Value::Unknown, |ty| self.any_value(ty))
    }

    pub(super) fn address_of(&mut self, operand: &Expr) -> Value {
        match self.place(operand) {
            Place::Memory(location) => Value::pointer(Some(location.address)),
            Place::Named(named) => Value::pointer(self.locate(named).map(|found| found.address)),
            other => {
                let value = self.read(other, operand);
                self.lose(value)
            }
        }
    }

    fn type_of(&self, named: &Named) -> Option<Ty> {
        match named {
            Named::Local(slot) => Some(self.frame.body.variables[*slot].ty),
            Named::Shared(name) => Some(self.scope.variables.get(name)?.0),
            Named::Part(location, _) => location.as_ref()?.ty,
        }
    }

    fn value_of(&mut self, named: &Named) -> Value {
        match named {
            Named::Local(slot) => self.get(*slot),
            Named::Shared(name) => self.constant(*name),
            Named::Part(_, value) => value.clone(),
        }
    }

    fn locate(&self, named: Named) -> Option<Box<Location>> {
        let ty = self.type_of(&named);
        let name = match named {
            Named::Local(slot) => self.frame.body.variables[slot].name,
            Named::Shared(name) => name,
            Named::Part(location, _) => return location,
        };
        Some(Location::of_variable(self.variable_address(name, ty?)?))
    }

    fn element(&mut self, element: &Index) -> Place {
        let array = match element.array.kind {
            ExprKind::Index(_) | ExprKind::Member(_) | ExprKind::Dereference(_) => {
                self.place(&element.array)
            }
            _ => self.named(&element.array),
        };
        let ty = match &array {
            Place::Named(named) => self.type_of(named),
            Place::Memory(location) => location.ty,
            _ => None,
        };
        let is_direct =
            ty.is_some_and(|ty| matches!(ty.shape, Shape::Array(..) | Shape::Vector(..)));
        if is_direct && self.insight.follows_variables() {
            let location = match array {
                Place::Named(named) => self.locate(named),
                Place::Memory(location) => Some(location),
                _ => None,
            };
            let index = self.value(&element.index);
            let found = location.and_then(|array| self.subscripted(array, index, &element.index));
            return found.map_or(Place::Lost, Place::Memory);
        }
        // C also allows `index[array]`.
        match (self.read(array, &element.array), self.value(&element.index)) {
            (Value::Pointer(address), index) | (index, Value::Pointer(address)) => {
                let Some(moved) = self.moved(&address, Operation::Add, index, 1) else {
                    return Place::Lost;
                };
                let mut location = Location::behind(moved);
                if is_literal_zero(&element.index) {
                    location.room = Room::Open;
                }
                Place::Memory(location)
            }
            _ => Place::Lost,
        }
    }

    /// Element `index`, which is written as `subscript`, of an array or a vector.
    fn subscripted(
        &mut self,
        mut location: Box<Location>,
        index: Value,
        subscript: &Expr,
    ) -> Option<Box<Location>> {
        let whole = location.address;
        let (target, own_length) = match whole.target.shape {
            Shape::Vector(_, lanes) => (lane_type(whole.target, "x")?, Some(lanes.into())),
            Shape::Array(_, length) => (self.scope.target(whole.target)?, length),
            _ => return None,
        };
        let first = Address { target, ..whole };
        location.address = self.moved(&first, Operation::Add, index.clone(), 1)?;
        location.ty = Some(target);

        let size = self.size(target)?;
        let length = match (location.room, whole.target.shape) {
            (Room::Own, _) | (_, Shape::Vector(..)) => own_length,
            (Room::Bytes(bytes), _) => Some(bytes / size),
            (Room::Open, _) => None,
        };
        location.room = match length {
            _ if !is_literal_zero(subscript) => Room::Own,
            Some(length) => Room::Bytes(length * size),
            None => Room::Open,
        };
        location.is_inside &= length.is_some();
        if let Some(length) = length {
            let index = self.terms.convert(index.as_integer()?.value, Scalar::Long);
            let array = Array {
                name: location.name,
                rows: location.rows,
                length,
            };
            location.subscripts.push((index, array));
        }
        location.rows = location.rows.saturating_add(1);
        Some(location)
    }

    fn pointee(&mut self, pointer: &Expr) -> Place {
        match self.value(pointer) {
            Value::Pointer(address) => Place::Memory(Location::behind(*address)),
            _ => Place::Lost,
        }
    }

    fn member(&mut self, access: &MemberAccess) -> Place {
        let whole = if access.is_arrow {
            self.pointee(&access.whole)
        } else {
            self.place(&access.whole)
        };
        match whole {
            Place::Memory(whole) | Place::HostMember(whole) => match whole.address.target.shape {
                Shape::Host(_) => Place::HostMember(whole),
                _ => self
                    .member_at(whole, access.name)
                    .map_or(Place::Lost, Place::Memory),
            },
            Place::Named(whole) => {
                let value = self.value_of(&whole);
                let value = self.member_of(value, access.name);
                let location = self.locate(whole);
                let part = location.and_then(|whole| self.member_at(whole, access.name));
                Place::Named(Named::Part(part, value))
            }
            Place::Other(whole) => Place::Other(self.member_of(whole, access.name)),
            Place::Lost => Place::Lost,
        }
    }

    /// A member of a struct. A vector's lanes count as the whole vector.
    fn member_at(&mut self, mut location: Box<Location>, name: Sym) -> Option<Box<Location>> {
        let whole = location.address;
        if let Some((target, offset)) = self.scope.member(whole.target, name) {
            location.address.skip += offset;
            location.address.target = target;
            location.ty = Some(target);
            location.name = name;
            location.rows = 0;
            let is_open = self.is_open_ended(whole.target, target, offset);
            location.room = if is_open { Room::Open } else { Room::Own };
            return Some(location);
        }
        let is_vector = matches!(whole.target.shape, Shape::Vector(..));
        let size = self.size(whole.target).filter(|_| is_vector);
        location.is_too_wide = !size.is_some_and(|size| self.lies_in_one_element(&whole, size));
        if is_vector && (!location.is_too_wide || self.insight.follows_all_pointers()) {
            let name = self.library.symbols.text(name);
            location.ty = lane_type(whole.target, name);
            return Some(location);
        }
        self.uses.lose(whole.object.owner);
        None
    }

    /// Whether `member` is an array at the end of `record` that stands for any length.
    fn is_open_ended(&self, record: Ty, member: Ty, offset: u64) -> bool {
        let last = self
            .scope
            .record_body(record)
            .and_then(|body| body.members.last());
        matches!(member.shape, Shape::Array(_, None | Some(0 | 1)))
            && last.is_some_and(|last| last.offset <= offset)
    }
}

fn is_literal_zero(subscript: &Expr) -> bool {
    matches!(subscript.kind, ExprKind::Integer(0, _))
}
