//! Numbers distinct keys, and is fast when the keys come again in the same order.

use std::collections::HashMap;
use std::hash::Hash;

/// Gives each distinct key an index, counting from 0.
///
/// Every file that includes a header asks for the header's declarations in the same order. So a
/// lookup first compares with the key after the one found last, and rarely needs a hash, which is
/// slow in an unoptimised build.
pub(super) struct Indices<K> {
    keys: Vec<K>,
    by_key: HashMap<K, usize>,
    expected: usize,
}

impl<K> Default for Indices<K> {
    fn default() -> Self {
        Self {
            keys: Vec::new(),
            by_key: HashMap::new(),
            expected: 0,
        }
    }
}

impl<K: Clone + Eq + Hash> Indices<K> {
    pub(super) fn find(&mut self, key: &K) -> Option<usize> {
        let index = if self.keys.get(self.expected) == Some(key) {
            self.expected
        } else {
            *self.by_key.get(key)?
        };
        self.expected = index + 1;
        Some(index)
    }

    /// Adds a key that `find` didn't find, and returns its index.
    pub(super) fn add(&mut self, key: K) -> usize {
        let index = self.keys.len();
        self.by_key.insert(key.clone(), index);
        self.keys.push(key);
        index
    }

    /// The keys, in the order of their indices.
    pub(super) fn keys(&self) -> &[K] {
        &self.keys
    }
}
