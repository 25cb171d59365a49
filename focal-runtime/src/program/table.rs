//! The programs that a context has built, so that it builds each only once.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex};

use crate::base::error::Result;
use crate::base::sync::{lock, unique_id};

/// How many variants stay after an eviction, of those that no kernel uses. As many again may be
/// added before the next.
const IDLE_VARIANTS: usize = 32;

/// Locked while its program is built, so that other threads wait for that and for nothing else.
type Slot<V> = Arc<Mutex<Option<Arc<V>>>>;

/// How long a program stays in the table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stay {
    /// For the context's life. There is only one such program for each file.
    Always,
    /// While a kernel uses it, and until newer variants push it out.
    Variant,
}

pub(super) struct Table<K, V>(Mutex<Entries<K, V>>);

struct Entries<K, V> {
    by_key: HashMap<K, Entry<V>>,
    evict_at: usize,
}

struct Entry<V> {
    slot: Slot<V>,
    stay: Stay,
    last_used: u64,
}

impl<V> Entry<V> {
    /// Call it under the table's lock. No other thread has the slot then, so this never waits.
    fn is_idle_variant(&self) -> bool {
        self.stay == Stay::Variant
            && Arc::strong_count(&self.slot) == 1
            && lock(&self.slot)
                .as_ref()
                .is_none_or(|program| Arc::strong_count(program) == 1)
    }
}

impl<K: Eq + Hash, V> Table<K, V> {
    pub(super) fn new() -> Self {
        Self(Mutex::new(Entries {
            by_key: HashMap::new(),
            evict_at: 2 * IDLE_VARIANTS,
        }))
    }

    pub(super) fn get_or_build(
        &self,
        key: K,
        stay: Stay,
        build: impl FnOnce() -> Result<Arc<V>>,
    ) -> Result<Arc<V>> {
        let slot = self.slot(key, stay);
        let mut program = lock(&slot);
        match &*program {
            Some(built) => Ok(built.clone()),
            None => Ok(program.insert(build()?).clone()),
        }
    }

    fn slot(&self, key: K, stay: Stay) -> Slot<V> {
        let mut entries = lock(&self.0);
        let entry = entries.by_key.entry(key).or_insert_with(|| Entry {
            slot: Slot::default(),
            stay,
            last_used: 0,
        });
        entry.last_used = unique_id();
        let slot = entry.slot.clone();
        let evicted = entries.evict();
        // Releasing a program can take long, so other threads need not wait for it.
        drop(entries);
        drop(evicted);
        slot
    }
}

impl<K: Eq + Hash, V> Entries<K, V> {
    fn evict(&mut self) -> Vec<(K, Entry<V>)> {
        if self.by_key.len() <= self.evict_at {
            return Vec::new();
        }
        let idle = self.by_key.values().filter(|entry| entry.is_idle_variant());
        let mut last_uses: Vec<u64> = idle.map(|entry| entry.last_used).collect();
        last_uses.sort_unstable();
        last_uses.truncate(last_uses.len().saturating_sub(IDLE_VARIANTS));
        let is_stale = |entry: &Entry<V>| last_uses.binary_search(&entry.last_used).is_ok();
        let evicted = self.by_key.extract_if(|_, entry| is_stale(entry)).collect();
        self.evict_at = self.by_key.len() + IDLE_VARIANTS;
        evicted
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::{IDLE_VARIANTS, Stay, Table};
    use crate::base::error::{Error, ErrorKind};

    #[test]
    fn idle_variants_go_and_all_else_stays() {
        let table = Table::new();
        let get = |key: usize, stay| table.get_or_build(key, stay, || Ok(Arc::new(key))).unwrap();
        let plain = Arc::downgrade(&get(0, Stay::Always));
        let in_use = get(1, Stay::Variant);
        let favourite = Arc::downgrade(&get(2, Stay::Variant));

        let mut variants = Vec::new();
        for key in 3..5000 {
            variants.push(Arc::downgrade(&get(key, Stay::Variant)));
            get(2, Stay::Variant);
        }

        let alive = variants
            .iter()
            .filter(|variant| variant.strong_count() > 0)
            .count();
        assert!(
            (IDLE_VARIANTS - 1..=2 * IDLE_VARIANTS).contains(&alive),
            "{alive}"
        );
        assert_eq!(plain.strong_count(), 1);
        assert_eq!(favourite.strong_count(), 1);
        assert!(Arc::ptr_eq(&in_use, &get(1, Stay::Variant)));
    }

    #[test]
    fn failed_builds_leave_no_lasting_entries() {
        let table = Table::<usize, ()>::new();
        for key in 0..5000 {
            let fail = || Err(Error::new(ErrorKind::Build, "no"));
            assert!(table.get_or_build(key, Stay::Variant, fail).is_err());
        }
        assert!(table.0.lock().unwrap().by_key.len() <= 2 * IDLE_VARIANTS + 1);
    }
}
