//! Comparing a candidate's result with the reference's.

use std::ops::Range;

use focal_runtime::{KernelOutput, Queue, Result};

use crate::number::Scalar;

/// The usual magnitude of a member is taken from about this many elements, and its usual change too.
const MOST_SAMPLED: usize = 1 << 14;
/// Larger floats often stand for infinity, so they say nothing of the usual magnitude.
const HUGE: f64 = 1e30;

/// What one output holds.
#[derive(Clone)]
pub(crate) struct Contents {
    name: String,
    element_size: usize,
    members: Vec<Member>,
    bytes: Vec<u8>,
}

/// Numbers of one type, and their place in an element.
#[derive(Clone)]
struct Member {
    scalar: Scalar,
    place: Range<usize>,
}

/// What a launch has done to an output.
pub(crate) struct Change {
    /// Whether some number has changed by more than the tolerance, and not to NaN.
    pub(crate) is_visible: bool,
    /// Whether most of the changed numbers have not.
    pub(crate) is_mostly_hidden: bool,
}

/// A number whose bytes differ from the reference's.
struct Unequal {
    scalar: Scalar,
    bytes: Range<usize>,
    /// None for an integer.
    tolerance: Option<f64>,
    is_close: bool,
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

    pub(crate) fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub(crate) fn zeroed(&self) -> Self {
        let mut zeroed = self.clone();
        zeroed.bytes.fill(0);
        zeroed
    }

    /// Describes a number in which this differs from `reference`, if there is one. The types are
    /// the reference's, because a variant may take the same bytes as wider vectors.
    pub(crate) fn difference(&self, reference: &Self, tolerance: Option<f64>) -> Option<String> {
        let name = &reference.name;
        if self.bytes.len() != reference.bytes.len() {
            return Some(format!(
                "`{name}` has another length than the reference's; `ignore` it, and check it with \
                 `verify`"
            ));
        }
        if self.bytes == reference.bytes {
            return None;
        }
        let Unequal {
            scalar,
            bytes,
            tolerance,
            ..
        } = self.unequal(reference, tolerance).find(|it| !it.is_close)?;
        let mut place = format!("`{name}[{}]`", bytes.start / reference.element_size);
        if bytes.len() < reference.element_size {
            place += &format!(" at byte {}", bytes.start % reference.element_size);
        }
        let got = scalar.show(&self.bytes[bytes.clone()]);
        let expected = scalar.show(&reference.bytes[bytes]);
        let limit = tolerance.map_or(String::new(), |it| format!("; the tolerance is {it:e}"));
        Some(format!(
            "{place} is {got}, where the reference has {expected}{limit}"
        ))
    }

    /// `before` is the same output.
    pub(crate) fn change(&self, before: &Self, tolerance: Option<f64>) -> Change {
        let is_visible = |it: &Unequal| {
            let is_nan =
                it.scalar.is_float() && it.scalar.float(&self.bytes[it.bytes.clone()]).is_nan();
            !it.is_close && !is_nan
        };
        let is_mostly_hidden = |member: &Member| {
            let sample = before.unequal_in(member, self, tolerance, self.sampling_step());
            let (visible, hidden): (Vec<Unequal>, Vec<Unequal>) = sample.partition(is_visible);
            hidden.len() > visible.len()
        };
        Change {
            is_visible: before.unequal(self, tolerance).any(|it| is_visible(&it)),
            is_mostly_hidden: self.members.iter().any(is_mostly_hidden),
        }
    }

    /// `reference` has just as many bytes.
    fn unequal(&self, reference: &Self, tolerance: Option<f64>) -> impl Iterator<Item = Unequal> {
        let members = reference.members.iter();
        members.flat_map(move |member| self.unequal_in(member, reference, tolerance, 1))
    }

    /// The same for one of the reference's members, in each `step`th element.
    fn unequal_in(
        &self,
        member: &Member,
        reference: &Self,
        tolerance: Option<f64>,
        step: usize,
    ) -> impl Iterator<Item = Unequal> {
        let scalar = member.scalar;
        let tolerance = scalar
            .default_tolerance()
            .map(|default| tolerance.unwrap_or(default));
        let usual = tolerance.map_or(0.0, |_| reference.usual_magnitude(member));
        reference.starts(member, step).filter_map(move |start| {
            let bytes = start..start + scalar.size;
            let got = &self.bytes[bytes.clone()];
            let expected = &reference.bytes[bytes.clone()];
            (got != expected).then(|| Unequal {
                scalar,
                bytes,
                tolerance,
                is_close: match tolerance {
                    None => scalar.integer(got) == scalar.integer(expected),
                    Some(share) => {
                        is_close(scalar.float(got), scalar.float(expected), usual, share)
                    }
                },
            })
        })
    }

    /// An odd step doesn't stay in one column of the usual grids.
    fn sampling_step(&self) -> usize {
        (self.bytes.len() / self.element_size / MOST_SAMPLED) | 1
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
        let mut magnitudes: Vec<f64> = self
            .starts(member, self.sampling_step())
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
