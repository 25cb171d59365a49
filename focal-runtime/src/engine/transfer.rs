//! Transfers between the host and a device.

use std::sync::Arc;

use super::blocking::Blocked;
use super::execute::execute;
use super::request::{Manner, Request, Route};
use super::shared::Engine;
use super::state::is_behind_user_event;
use crate::base::error::{Result, refuse};
use crate::base::sizes::host_vec;
use crate::base::sync::lock;
use crate::command::{Action, HostBytes, Purpose};
use crate::driver::{self, Direction, Lendable, Lent, Loan};
use crate::order::{Horizon, Issued};
use crate::storage::Region;
use crate::timeline::Ticket;

impl Engine {
    /// Blocks until the host's memory, which is as long as the region, has been read or filled.
    pub(crate) fn transfer(
        &self,
        route: Route<'_>,
        region: Region<'_>,
        mut host: HostBytes<'_>,
        purpose: Purpose,
    ) -> Result<()> {
        self.context
            .check_owns(region.view.allocation.context(), "the queue")?;
        if region.place.is_none() {
            return Ok(());
        }
        // A write may return before the commands in front of it have ended.
        let horizon = match host.direction() {
            Direction::ToHost => self.horizon(route, region.used(false).into_iter()),
            Direction::ToDevice => Horizon::default(),
        };
        match self.transfer_quietly(route, &region, &mut host) {
            Some(outcome) => outcome?,
            None => self.transfer_after_admission(route, region, host, purpose)?,
        }
        self.report_faults(&horizon)
    }

    #[inline(never)]
    fn transfer_after_admission(
        &self,
        route: Route<'_>,
        region: Region<'_>,
        host: HostBytes<'_>,
        purpose: Purpose,
    ) -> Result<()> {
        let mut command = Action::BlockingTransfer { region, host }.with_purpose(purpose);
        let request = Request::of(&command, Manner::Blocking);
        let blocked = self.run_blocking(route, &request, command.label(), |steps| {
            execute(steps, &mut command.action, &self.staging)
        })?;
        match (blocked, command.action) {
            (Blocked::Held, Action::BlockingTransfer { region, host }) => {
                self.transfer_through_copy(route, region, host, purpose)
            }
            _ => Ok(()),
        }
    }

    /// A blocking transfer that may take no claim: one in the background, on memory of its own.
    fn transfer_through_copy(
        &self,
        route: Route<'_>,
        region: Region<'_>,
        host: HostBytes<'_>,
        purpose: Purpose,
    ) -> Result<()> {
        let mut copy: Vec<u8> = host_vec(host.bytes().len())?;
        if let HostBytes::Source(data) = host {
            copy.copy_from_slice(data);
        }
        let mut loan = Loan::new(copy);
        let ticket = self.start_transfer(route, region, host.direction(), &mut loan, purpose)?;
        self.wait(&ticket)?;
        if let HostBytes::Destination(out) = host {
            out.copy_from_slice(&reclaim(&mut loan)?);
        }
        Ok(())
    }

    /// Starts a transfer to or from lent memory, which is as long as the region.
    pub(crate) fn start_transfer(
        &self,
        route: Route<'_>,
        region: Region<'_>,
        direction: Direction,
        memory: &mut dyn Lent,
        purpose: Purpose,
    ) -> Result<Arc<Ticket>> {
        self.check_usable()?;
        self.limit_orphans();
        let ticket = self.issue(
            route,
            Action::Transfer {
                region,
                direction,
                memory,
            }
            .with_purpose(purpose),
        )?;
        // The caller means to do something else meanwhile, so the transfer should begin now.
        self.flush(route.queue)?;
        Ok(ticket)
    }

    /// Frees lent memory once its transfer has ended, without waiting for that.
    pub(crate) fn free_later(&self, loan: Loan<impl Lendable>, ticket: Option<&Arc<Ticket>>) {
        if !driver::is_gone() && !loan.has_ended() {
            lock(&self.orphans).add(Box::new(loan), ticket.cloned());
        }
    }

    fn limit_orphans(&self) {
        let mut orphans = lock(&self.orphans);
        orphans.free_oldest();
        let Some(mut tickets) = orphans.excess() else {
            return;
        };
        drop(orphans);

        let mut state = self.state();
        tickets.retain(|ticket| !is_behind_user_event(&mut state.schedule.gates, ticket));
        drop(state);
        for ticket in tickets {
            self.wait_for_backlog(&ticket);
            // The later ones are likely to be behind a stalled one.
            if !ticket.has_ended() {
                break;
            }
        }
        lock(&self.orphans).waited();
    }
}

/// Waits for a loan's transfer, and returns its memory.
pub(crate) fn reclaim<H: Lendable>(loan: &mut Loan<H>) -> Result<H> {
    match loan.reclaim() {
        Some(memory) => Ok(memory),
        None => refuse!(Driver, "the driver can't say whether a transfer has ended"),
    }
}
