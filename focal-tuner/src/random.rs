//! Seeded random numbers, and a hash. Results files depend on both, so they must never change.

/// The generator SplitMix64, by Steele, Lea and Flood.
pub(crate) struct Random(u64);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// A number below `end`, which is above 0.
    pub(crate) fn below(&mut self, end: u64) -> u64 {
        self.0 = self.0.wrapping_add(STEP);
        ((u128::from(mix(self.0)) * u128::from(end)) >> 64) as u64
    }

    /// Removes any one of `items`.
    pub(crate) fn take<T>(&mut self, items: &mut Vec<T>) -> Option<T> {
        let len = items.len() as u64;
        (len > 0).then(|| items.swap_remove(self.below(len) as usize))
    }
}

const STEP: u64 = 0x9e37_79b9_7f4a_7c15;

fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// A hash of `numbers`, as 16 hexadecimal digits.
pub(crate) fn digest(numbers: impl IntoIterator<Item = u64>) -> String {
    let add = |hash: u64, number: u64| mix(hash.wrapping_add(STEP) ^ number);
    format!("{:016x}", numbers.into_iter().fold(0, add))
}
