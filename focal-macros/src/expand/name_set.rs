//! A set of names that is filled again for each file, without hashing the names again.

use std::collections::HashMap;

/// Stands for a name in one [`NameSet`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct NameId(usize);

#[derive(Default)]
pub(super) struct NameSet {
    ids: HashMap<String, NameId>,
    /// Whether each name is in the set.
    is_member: Vec<bool>,
    members: Vec<NameId>,
}

impl NameSet {
    /// The id of `name`, which stays valid after `clear`. The name is not inserted.
    pub(super) fn id(&mut self, name: &str) -> NameId {
        *self.ids.entry(name.to_owned()).or_insert_with(|| {
            self.is_member.push(false);
            NameId(self.is_member.len() - 1)
        })
    }

    /// Inserts a name, and returns whether it was absent.
    pub(super) fn insert(&mut self, name: NameId) -> bool {
        if self.is_member[name.0] {
            return false;
        }
        self.is_member[name.0] = true;
        self.members.push(name);
        true
    }

    pub(super) fn clear(&mut self) {
        for name in &self.members {
            self.is_member[name.0] = false;
        }
        self.members.clear();
    }
}
