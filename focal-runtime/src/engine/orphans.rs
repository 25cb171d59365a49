//! Orphans: the host memory of transfers whose handles were dropped before they ended.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::driver::Lent;
use crate::timeline::Ticket;

/// How many bytes of orphans a context may have, apart from those that gates hold.
const MAX_BYTES: usize = 32 << 20;

struct Orphan {
    loan: Box<dyn Lent>,
    /// None if the driver failed after it had begun the transfer.
    ticket: Option<Arc<Ticket>>,
}

impl Orphan {
    /// Its memory, and roughly what we and the driver keep for any transfer.
    fn size(&self) -> usize {
        self.loan.size() + 1024
    }
}

#[derive(Default)]
pub(super) struct Orphans {
    /// The oldest first.
    all: VecDeque<Orphan>,
    bytes: usize,
    /// The bytes that stayed when we last waited for orphans.
    stayed: usize,
}

impl Orphans {
    pub(super) fn add(&mut self, loan: Box<dyn Lent>, ticket: Option<Arc<Ticket>>) {
        let orphan = Orphan { loan, ticket };
        self.bytes += orphan.size();
        self.all.push_back(orphan);
    }

    /// Frees the oldest for as long as they have ended. That is cheap however many there are.
    pub(super) fn free_oldest(&mut self) {
        while let Some(oldest) = self.all.front().filter(|oldest| oldest.loan.has_ended()) {
            self.bytes -= oldest.size();
            self.all.pop_front();
        }
        self.stayed = self.stayed.min(self.bytes);
    }

    pub(super) fn free_all_ended(&mut self) {
        self.all.retain(|orphan| !orphan.loan.has_ended());
        self.bytes = self.all.iter().map(Orphan::size).sum();
        self.stayed = self.stayed.min(self.bytes);
    }

    /// The transfers to wait for, if there is too much. The newest is left to keep the bus busy.
    pub(super) fn excess(&self) -> Option<Vec<Arc<Ticket>>> {
        // The share of `stayed` keeps the time linear while gates hold most of them.
        if self.bytes <= MAX_BYTES + self.stayed + self.stayed / 8 {
            return None;
        }
        let older = self.all.iter().take(self.all.len() - 1);
        Some(older.filter_map(|orphan| orphan.ticket.clone()).collect())
    }

    /// Call it after waiting for the `excess`.
    pub(super) fn waited(&mut self) {
        self.free_all_ended();
        let newest = self.all.back().map_or(0, Orphan::size);
        self.stayed = self.bytes - newest;
    }

    /// Gives the memory up for good, without waiting.
    pub(super) fn leak(&mut self) {
        std::mem::forget(std::mem::take(self));
    }
}
