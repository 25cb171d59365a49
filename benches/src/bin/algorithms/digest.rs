//! Short forms of results, by which they are checked.

#[derive(Debug)]
pub enum Digest {
    /// A checksum for each array of the result.
    Checksums(Vec<u64>),
    /// The means of random numbers, of their squares, and of the products of neighbours.
    Moments([f64; 3]),
}

/// What one contestant did in one row.
pub struct Measurement {
    pub seconds: f64,
    pub digest: Digest,
}

/// Each position has its own weight, so the sum changes if two different words change places.
pub fn checksum(words: impl IntoIterator<Item = u32>) -> u64 {
    let weights = (1u64..).step_by(2);
    let terms = words.into_iter().zip(weights);
    terms
        .map(|(word, weight)| (u64::from(word) + 1).wrapping_mul(weight))
        .fold(0, u64::wrapping_add)
}

impl Digest {
    pub fn of_words(words: &[u32]) -> Self {
        Self::Checksums(vec![checksum(words.iter().copied())])
    }

    pub fn of_floats(floats: &[f32]) -> Self {
        Self::Checksums(vec![checksum(floats.iter().map(|float| float.to_bits()))])
    }

    pub fn of_pairs(pairs: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let keys = checksum(pairs.clone().map(|(key, _)| key));
        let values = checksum(pairs.map(|(_, value)| value));
        Self::Checksums(vec![keys, values])
    }

    pub fn of_random(numbers: &[f32]) -> Self {
        let mut sums = [0.0; 3];
        let mut previous = numbers.last().copied().map_or(0.0, f64::from);
        for number in numbers.iter().copied().map(f64::from) {
            sums[0] += number;
            sums[1] += number * number;
            sums[2] += number * previous;
            previous = number;
        }
        Self::Moments(sums.map(|sum| sum / numbers.len() as f64))
    }

    /// Checksums must be equal. Moments may be off by at least seven standard errors, because
    /// each library has its own generator.
    pub fn agrees_with(&self, expected: &Self, length: usize) -> bool {
        match (self, expected) {
            (Self::Checksums(found), Self::Checksums(expected)) => found == expected,
            (Self::Moments(found), Self::Moments(expected)) => {
                let tolerance = 10.0 / (length as f64).sqrt();
                let mut pairs = found.iter().zip(expected);
                pairs.all(|(found, expected)| (found - expected).abs() < tolerance)
            }
            _ => false,
        }
    }
}
