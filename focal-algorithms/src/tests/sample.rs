//! Seeded data of each type, and the standard library's view of it.

use std::cmp::Ordering;

use crate::Number;

/// A SplitMix64 generator. `FOCAL_ALGORITHMS_SEED` changes all the tests' data.
pub struct Seeded(u64);

impl Seeded {
    pub fn new(seed: usize) -> Self {
        let chosen = std::env::var("FOCAL_ALGORITHMS_SEED").map_or(0, |text| text.parse().unwrap());
        Self(seed as u64 ^ u64::rotate_left(chosen, 32))
    }

    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.next() % limit as u64) as usize
    }
}

pub trait Sample: Number + Default {
    /// The values at which an order or a sum is most likely to go wrong.
    const AWKWARD: &[Self];

    fn from_random_bits(bits: u64) -> Self;
    /// Any integer, or a float so small and whole that sums are exact in any order.
    fn summable(bits: u64) -> Self;
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn order(&self, other: &Self) -> Ordering;

    fn is_nan(&self) -> bool {
        self.partial_cmp(self).is_none()
    }
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Sample for $integer {
            const AWKWARD: &[Self] = &[Self::MIN, Self::MAX, 0, 1, !0];

            fn from_random_bits(bits: u64) -> Self { bits as Self }
            fn summable(bits: u64) -> Self { bits as Self }
            fn plus(self, other: Self) -> Self { self.wrapping_add(other) }
            fn times(self, other: Self) -> Self { self.wrapping_mul(other) }
            fn order(&self, other: &Self) -> Ordering { self.cmp(other) }
        }
    )*};
}

macro_rules! floats {
    ($($float:ty)*) => {$(
        impl Sample for $float {
            const AWKWARD: &[Self] = &[
                0.0, -0.0, Self::NAN, -Self::NAN, Self::INFINITY, Self::NEG_INFINITY, Self::MAX,
                Self::MIN_POSITIVE / 4.0, -Self::MIN_POSITIVE / 4.0,
            ];

            fn from_random_bits(bits: u64) -> Self { Self::from_bits(bits as _) }
            fn summable(bits: u64) -> Self { [-2.0, -1.0, 1.0, 2.0][bits as usize % 4] }
            fn plus(self, other: Self) -> Self { self + other }
            fn times(self, other: Self) -> Self { self * other }
            fn order(&self, other: &Self) -> Ordering { self.total_cmp(other) }
        }
    )*};
}

integers!(u8 i8 u16 i16 u32 i32 u64 i64);
floats!(f32 f64);

/// Any bits, with awkward values and repeats among them.
pub fn mixed<T: Sample>(len: usize) -> Vec<T> {
    let mut seeded = Seeded::new(len);
    let mut all: Vec<T> = Vec::with_capacity(len);
    for at in 0..len {
        all.push(match seeded.below(8) {
            0 => T::AWKWARD[seeded.below(T::AWKWARD.len())],
            1 if at > 0 => all[seeded.below(at)],
            _ => T::from_random_bits(seeded.next()),
        });
    }
    all
}

pub fn summable<T: Sample>(len: usize, seed: usize) -> Vec<T> {
    let mut seeded = Seeded::new(len + seed);
    (0..len).map(|_| T::summable(seeded.next())).collect()
}
