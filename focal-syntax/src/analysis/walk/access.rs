//! What a read or a write needs of the memory that it reaches.

use super::memory::greatest_common_divisor;
use super::value::Address;
use super::walker::Walker;
use crate::analysis::estimate;
use crate::analysis::term::{TermId, ZERO};
use crate::analysis::uses::{Bytes, Owner, Reach};
use crate::integer::arithmetic::Arithmetic;
use crate::integer::operation::Operation;
use crate::parse::Shape;
use crate::parse::tree::Expr;

impl Walker<'_, '_> {
    /// Notes one thing that the access at `site` needs.
    pub(super) fn note_use(&mut self, owner: Owner, reach: Reach, site: &Expr) {
        let is_settled = !self.is_reached()
            || self.gave_up
            || estimate::always_holds(owner, reach, &self.guards, self.terms);
        let needs = (!is_settled).then(|| self.uses.add(owner, reach, &self.guards, self.terms));
        self.sites.add(site, needs);
    }

    pub(super) fn leave_unproved(&mut self, site: &Expr) {
        if self.is_reached() {
            self.sites.add_unproved(site);
        }
    }

    /// Notes that `count` targets at `address` are read or written.
    pub(super) fn touch(&mut self, address: &Address, count: u8, site: &Expr) {
        let owner = address.object.owner;
        if let Some(bytes) = self.reach(address, count) {
            return self.note_use(owner, Reach::Memory(bytes), site);
        }
        self.uses.lose(owner);
        self.leave_unproved(site);
    }

    /// Notes that `address` must be aligned for `count` of its targets.
    pub(super) fn require_alignment(&mut self, address: &Address, count: u8, site: &Expr) {
        if !self.insight.follows_all_pointers() {
            return;
        }
        let object = address.object;
        let alignment = self.alignment(address.target) * u64::from(count);
        if alignment > object.alignment {
            self.uses.lose(object.owner);
            return self.leave_unproved(site);
        }
        let is_whole = |bytes: u64| bytes.is_multiple_of(alignment);
        if is_whole(address.skip) && (address.index == ZERO || is_whole(address.unit)) {
            return;
        }
        let offset = self.offset_in(address, 1);
        let mask = self.terms.number((alignment - 1).into());
        let reach = Reach::Aligned {
            excess: self.terms.operate(Operation::And, offset, mask),
            alignment,
            name: object.name,
        };
        self.note_use(object.owner, reach, site);
    }

    pub(super) fn lies_in_one_element(&self, address: &Address, bytes: u64) -> bool {
        let element = address.object.element;
        address.unit == element && address.skip + bytes <= element
    }

    /// The bytes that `count` targets at `address` cover, if that is certain.
    fn reach(&mut self, address: &Address, count: u8) -> Option<Bytes> {
        let element = address.object.element;
        let count = self.size(address.target)? * u64::from(count);
        if self.lies_in_one_element(address, count) {
            return Some(Bytes::element(address.index, element));
        }
        // A vector of three has room for a fourth lane, which a device may touch or not.
        if let Shape::Vector(_, 3) = address.target.shape {
            return None;
        }
        let unit = greatest_common_divisor(address.unit, address.skip);
        Some(Bytes {
            index: self.offset_in(address, unit),
            unit,
            count,
            element,
        })
    }

    /// How far `address` lies into its object, in a `unit` that divides its own and its skip.
    fn offset_in(&mut self, address: &Address, unit: u64) -> TermId {
        let start = self.scaled(address.index, address.unit / unit);
        let skipped = self.terms.number((address.skip / unit).into());
        self.terms.operate(Operation::Add, start, skipped)
    }
}
