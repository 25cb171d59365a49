//! Which guarded launches a command comes after.

/// For some queues, the number of the latest guarded launch there that a command follows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Horizon(Vec<(u64, u64)>);

impl Horizon {
    /// The latest launch on the queue whose lane has this id. It is 0 if there is none.
    pub(crate) fn on(&self, lane: u64) -> u64 {
        let found = self.0.iter().find(|&&(own, _)| own == lane);
        found.map_or(0, |&(_, launch)| launch)
    }

    pub(crate) fn advance(&mut self, lane: u64, launch: u64) {
        match self.0.iter_mut().find(|(own, _)| *own == lane) {
            Some((_, latest)) => *latest = launch.max(*latest),
            None => self.0.push((lane, launch)),
        }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        for &(lane, launch) in &other.0 {
            self.advance(lane, launch);
        }
    }

    /// Keeps the launches that `matters` accepts, given their lanes and numbers.
    pub(crate) fn retain(&mut self, matters: impl Fn(u64, u64) -> bool) {
        self.0.retain(|&(lane, launch)| matters(lane, launch));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
