//! Comparing a candidate's result with the reference's.

use std::ops::Range;

use focal_runtime::{KernelOutput, Queue, Result};

use crate::number::Scalar;

/// The usual magnitude of a member is taken from at most this many elements.
const MOST_SAMPLED: usize = 1 << 14;
/// Larger floats often stand for infinity, so they say nothing of the usual magnitude.
const HUGE: f64 = 1e30;

/// What one output holds.
#[derive(PartialEq)]
pub(crate) struct Contents {
    name: String,
    element_size: usize,
    members: Vec<Member>,
    pub(crate) bytes: Vec<u8>,
}

/// Numbers of one type, and their place in an element.
#[derive(PartialEq)]
struct Member {
    scalar: Scalar,
    place: Range<usize>,
}

impl Contents {
    pub(crate) fn read(q: &Queue, output: &KernelOutput) -> Result<Self> {
        let member = |(name, place): (&str, Range<usize>)| Member {
            scalar: Scalar::named(name),
            place,
        };
        Ok(Self {
            name: output.name().to_owned(),
            element_size: output.element_size(),
            members: output.numbers().into_iter().map(member).collect(),
            bytes: output.to_vec(q)?,
        })
    }

    /// Describes a number in which this differs from `reference`, if there is one.
    pub(crate) fn difference(&self, reference: &Self, tolerance: Option<f64>) -> Option<String> {
        if self.bytes.len() != reference.bytes.len() || self.members != reference.members {
            return Some(format!(
                "`{}` has another length or type than the reference's; `ignore` leaves it out",
                self.name
            ));
        }
        if self.bytes == reference.bytes {
            return None;
        }
        let mut members = self.members.iter();
        members.find_map(|member| self.difference_in(member, reference, tolerance))
    }

    fn difference_in(
        &self,
        member: &Member,
        reference: &Self,
        tolerance: Option<f64>,
    ) -> Option<String> {
        let scalar = member.scalar;
        let tolerance = scalar
            .default_tolerance()
            .map(|default| tolerance.unwrap_or(default));
        let usual = tolerance.map_or(0.0, |_| reference.usual_magnitude(member));
        let agree = |got: &[u8], expected: &[u8]| match tolerance {
            None => scalar.integer(got) == scalar.integer(expected),
            Some(tolerance) => {
                is_close(scalar.float(got), scalar.float(expected), usual, tolerance)
            }
        };

        let size = scalar.size;
        let mut starts = self.starts(member, 1);
        let start = starts.find(|&at| {
            let got = &self.bytes[at..at + size];
            let expected = &reference.bytes[at..at + size];
            got != expected && !agree(got, expected)
        })?;
        let mut place = format!("`{}[{}]`", self.name, start / self.element_size);
        if size < self.element_size {
            place += &format!(" at byte {}", start % self.element_size);
        }
        let got = scalar.show(&self.bytes[start..start + size]);
        let expected = scalar.show(&reference.bytes[start..start + size]);
        let limit = tolerance.map_or(String::new(), |it| format!("; the tolerance is {it:e}"));
        Some(format!(
            "{place} is {got}, where the reference has {expected}{limit}"
        ))
    }

    /// Where the numbers of `member` start, in each `step`th element.
    fn starts(&self, member: &Member, step: usize) -> impl Iterator<Item = usize> {
        let elements = (0..self.bytes.len()).step_by(self.element_size * step);
        elements.flat_map(|element| {
            (element + member.place.start..element + member.place.end).step_by(member.scalar.size)
        })
    }

    /// The lower quartile of a member's magnitudes, without zeros and huge values.
    fn usual_magnitude(&self, member: &Member) -> f64 {
        let scalar = member.scalar;
        // An odd step doesn't stay in one column of the usual grids.
        let step = (self.bytes.len() / self.element_size / MOST_SAMPLED) | 1;
        let mut magnitudes: Vec<f64> = self
            .starts(member, step)
            .map(|at| scalar.float(&self.bytes[at..at + scalar.size]).abs())
            .filter(|&magnitude| magnitude > 0.0 && magnitude < HUGE)
            .collect();
        magnitudes.sort_unstable_by(f64::total_cmp);
        magnitudes.get(magnitudes.len() / 4).copied().unwrap_or(0.0)
    }
}

/// A sum whose terms cancel has the rounding error of its terms. `usual` stands in for their size.
fn is_close(got: f64, expected: f64, usual: f64, tolerance: f64) -> bool {
    if got.is_finite() && expected.is_finite() {
        (got - expected).abs() <= tolerance * expected.abs().max(usual)
    } else {
        got == expected || (got.is_nan() && expected.is_nan())
    }
}

#[cfg(test)]
mod tests {
    use super::{Contents, Member, Scalar};

    fn contents<const N: usize>(scalar: &str, numbers: impl Iterator<Item = [u8; N]>) -> Contents {
        let member = Member {
            scalar: Scalar::named(scalar),
            place: 0..N,
        };
        Contents {
            name: "out".into(),
            element_size: N,
            members: vec![member],
            bytes: numbers.flatten().collect(),
        }
    }

    fn differ(got: &[f32], expected: &[f32]) -> bool {
        let floats = |all: &[f32]| contents("float", all.iter().map(|it| it.to_le_bytes()));
        floats(got).difference(&floats(expected), None).is_some()
    }

    #[test]
    fn floats_may_differ_by_rounding_at_any_scale() {
        for scale in [1e-20, 1.0, 1e20] {
            let scaled = |all: [f32; 5]| all.map(|it| it * scale);
            let expected = scaled([1.0, 2.0, 3.0, 4.0, 0.0]);
            assert!(!differ(&scaled([1.00001, 2.0, 3.0, 4.0, 1e-5]), &expected));
            assert!(differ(&scaled([1.001, 2.0, 3.0, 4.0, 0.0]), &expected));
            assert!(differ(&scaled([1.0, 2.0, 3.0, 4.0, 1e-3]), &expected));
        }
    }

    #[test]
    fn huge_values_loosen_nothing() {
        let mut expected = [f32::MAX; 20];
        expected[7] = 1.0;
        let mut got = expected;
        got[7] = 2.0;
        assert!(differ(&got, &expected));
    }

    #[test]
    fn nan_and_infinity_agree_only_with_themselves() {
        let special = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, 0.0];
        for (row, got) in special.into_iter().enumerate() {
            for (column, expected) in special.into_iter().enumerate() {
                assert_eq!(differ(&[got], &[expected]), row != column);
            }
        }
        assert!(!differ(&[-f32::NAN, -0.0], &[f32::NAN, 0.0]));
    }

    #[test]
    fn integers_must_be_equal_whatever_the_tolerance() {
        let longs = |value: i64| contents("long", [0, value].into_iter().map(i64::to_le_bytes));
        assert_eq!(
            longs(-i64::MAX).difference(&longs(i64::MIN), Some(0.5)),
            Some(format!(
                "`out[1]` is {}, where the reference has {}",
                -i64::MAX,
                i64::MIN
            ))
        );
    }

    #[test]
    fn halves_and_doubles_have_their_own_tolerances() {
        let half = |bits: u16| contents("half", [bits.to_le_bytes()].into_iter());
        assert_eq!(half(0x3c02).difference(&half(0x3c00), None), None);
        assert_eq!(
            half(0xc100).difference(&half(0x3c00), None).unwrap(),
            "`out[0]` is -2.5, where the reference has 1.0; the tolerance is 1e-2"
        );
        let double = |value: f64| contents("double", [value.to_le_bytes()].into_iter());
        let near = double(1.0 + 1e-7);
        assert!(near.difference(&double(1.0), None).is_some());
        assert!(near.difference(&double(1.0), Some(1e-6)).is_none());
    }
}
