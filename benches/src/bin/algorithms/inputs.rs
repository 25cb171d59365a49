//! The inputs, which the peers compute in the same way. Each is made when it is first needed.

use std::cell::OnceCell;

fn hash(index: u32) -> u32 {
    let bits = (u64::from(index) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let bits = (bits ^ (bits >> 32)).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    (bits >> 32) as u32
}

#[derive(Default)]
pub struct Inputs {
    pub length: usize,
    keys: OnceCell<Vec<u32>>,
    indices: OnceCell<Vec<u32>>,
    steps: OnceCell<Vec<f32>>,
    fractions: OnceCell<Vec<f32>>,
}

impl Inputs {
    pub fn new(length: usize) -> Self {
        Self {
            length,
            ..Self::default()
        }
    }

    fn tabulate<T>(&self, element: impl Fn(u32) -> T) -> Vec<T> {
        (0..self.length as u32).map(element).collect()
    }

    /// At large lengths some keys repeat, so a sort of pairs must be stable to be right.
    pub fn keys(&self) -> &[u32] {
        self.keys.get_or_init(|| self.tabulate(hash))
    }

    pub fn indices(&self) -> &[u32] {
        self.indices.get_or_init(|| self.tabulate(|index| index))
    }

    /// Odd numbers from -15 to 15. Their sums stay far below 2^24, so they are exact in any order.
    pub fn steps(&self) -> &[f32] {
        let step = |index| 2.0 * (hash(index) >> 28) as f32 - 15.0;
        self.steps.get_or_init(|| self.tabulate(step))
    }

    /// Multiples of 2^-24 from 0 to below 1.
    pub fn fractions(&self) -> &[f32] {
        let fraction = |index| (hash(index) >> 8) as f32 / 16_777_216.0;
        self.fractions.get_or_init(|| self.tabulate(fraction))
    }
}
