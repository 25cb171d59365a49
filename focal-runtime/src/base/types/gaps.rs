//! Finding the members of a union that lie in the gap of a vector of 3, which is its fourth lane.
//! A compiler may take that gap for padding, and leave it out of a copy.

use std::ops::Range;

use super::cl_type::{CField, CRecord, CType};
use super::lanes::has_unused_lane;
use crate::base::sizes::overlap;

fn bytes(field: &CField) -> Range<usize> {
    field.offset..field.offset + field.size
}

fn has_gap(ty: &CType) -> bool {
    match ty {
        CType::Builtin(name) => has_unused_lane(name),
        CType::Array(element, _) => has_gap(element),
        CType::Record(record) => record.fields.iter().any(|field| has_gap(&field.ty)),
    }
}

/// Whether another member of `record` may lie in a gap of `field`.
pub(super) fn shares_gap(field: &CField, record: &CRecord) -> bool {
    let mut may_be_gap = bytes(field);
    if let CType::Builtin(_) = field.ty {
        may_be_gap.start += field.size / 4 * 3;
    }
    let is_in_gap =
        |other: &CField| other.name != field.name && overlap(&bytes(other), &may_be_gap);
    has_gap(&field.ty) && record.fields.iter().any(is_in_gap)
}

/// A member whose gap is shared, and which a compiler lets stand for its union. That is the first of
/// those with the greatest alignment.
pub(crate) fn member_with_lost_gap(ty: &CType) -> Option<&'static str> {
    let record = match *ty {
        CType::Builtin(_) => return None,
        CType::Array(element, _) => return member_with_lost_gap(element),
        CType::Record(record) => record,
    };
    record.fields.iter().enumerate().find_map(|(index, field)| {
        let stands_in = |earlier: &CField| {
            let covers = earlier.offset == field.offset && earlier.size >= field.size;
            covers && earlier.align >= field.align
        };
        if shares_gap(field, record) && !record.fields[..index].iter().any(stands_in) {
            return Some(field.name);
        }
        member_with_lost_gap(&field.ty)
    })
}

#[cfg(test)]
mod tests {
    use super::{CField, CRecord, CType, member_with_lost_gap};
    use crate::base::types::vector::{Float3, Float4};

    const THREE: CField = CField::new::<Float3>("three", 0);
    const FOUR: CField = CField::new::<Float4>("four", 0);
    const Z: CField = CField::new::<f32>("z", 8);
    const W: CField = CField::new::<f32>("w", 12);

    #[test]
    fn a_gap_is_lost_unless_it_is_unused_or_a_whole_vector_comes_first() {
        for (fields, expected) in [
            (&[THREE, FOUR], Some("three")),
            (&[W, THREE], Some("three")),
            (&[FOUR, THREE], None),
            (&[THREE, Z], None),
        ] {
            let record = Box::leak(Box::new(CRecord::new::<Float4>("u", true, fields)));
            assert_eq!(member_with_lost_gap(&CType::Record(record)), expected);
        }
    }
}
