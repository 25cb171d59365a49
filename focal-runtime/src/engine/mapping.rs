//! Lending a buffer's bytes to the host.
//!
//! In OpenCL, a map of any part of a buffer covers all of it: no command may use the rest, and some
//! drivers copy it all back. So the driver maps only whole blocks. A slice is copied to the host,
//! and copied back if it was mapped for writing. Either way, a lease refuses the commands that
//! conflict.
//!
//! A scratch buffer is copied too. In place, it could be memory that the driver has allocated and
//! nothing has written. Such bytes may change between two reads, so Rust must not borrow them.
#![allow(unsafe_code)]

use std::sync::Arc;

use super::admit::still_mapped;
use super::request::Route;
use super::shared::Engine;
use crate::base::error::{Result, refuse};
use crate::base::sizes::host_vec;
use crate::command::{Action, HostBytes, Purpose};
use crate::driver::{self, Direction, Loan, Mapping};
use crate::order::Lease;
use crate::storage::{Region, View};
use crate::timeline::DeviceQueue;

/// The bytes of a view, on the host.
pub(crate) struct HostMapping {
    contents: Contents,
    /// None if the view is empty, or once it is unmapped.
    lease: Option<Lease>,
    pub(crate) write: bool,
    view: Arc<View>,
    queue: Arc<DeviceQueue>,
    engine: Arc<Engine>,
}

enum Contents {
    None,
    /// The driver's mapping. Its command has ended by the time that `HostMapping::new` returns.
    InPlace(Mapping),
    /// The bytes begin at `start`, where the vector has the elements' alignment.
    Copy {
        vector: Vec<u8>,
        start: usize,
    },
}

impl HostMapping {
    /// Waits for the bytes. They start at a multiple of `align`.
    pub(crate) fn new(
        engine: &Arc<Engine>,
        route: Route<'_>,
        view: &Arc<View>,
        write: bool,
        align: usize,
    ) -> Result<Self> {
        engine
            .context
            .check_owns(view.allocation.context(), "the queue")?;
        let mut mapping = Self {
            contents: Contents::None,
            lease: None,
            write,
            view: view.clone(),
            queue: route.queue.clone(),
            engine: engine.clone(),
        };
        let Some((block, used)) = view.block().zip(view.used(write)) else {
            return Ok(mapping);
        };
        let lease = engine.state().schedule.start_lease(&used);
        mapping.lease = Some(lease.map_err(|conflict| still_mapped(&used, &conflict))?);

        let may_be_in_place = !view.is_part() && !view.allocation.is_scratch();
        if may_be_in_place && block.open_mapping(route.queue.lane, write) {
            mapping.map_in_place(route, align)?;
        } else {
            mapping.copy_to_host(route, align)?;
        }
        Ok(mapping)
    }

    fn map_in_place(&mut self, route: Route<'_>, align: usize) -> Result<()> {
        let mut made: Option<Mapping> = None;
        let action = Action::Map {
            region: Region::of(&self.view),
            write: self.write,
            mapping: &mut made,
        };
        let issued = self
            .engine
            .issue(route, action.with_purpose(Purpose::BeginMapping));
        let Some(made) = made else {
            if let Some(block) = self.view.block() {
                block.cancel_mapping();
            }
            return issued.map(drop);
        };
        let is_aligned = made.address().is_multiple_of(align);
        // From here on, a failure drops `self`, which unmaps.
        self.contents = Contents::InPlace(made);
        let ticket = issued?;
        self.engine.wait(&ticket)?;
        if !is_aligned {
            refuse!(
                Unsupported,
                "the driver's mapping lacks the elements' alignment of {align} bytes; use `read` \
                 and `write`"
            );
        }
        Ok(())
    }

    fn copy_to_host(&mut self, route: Route<'_>, align: usize) -> Result<()> {
        let size = self.view.bytes.len();
        let mut vector: Vec<u8> = host_vec(size + align)?;
        let address = vector.as_ptr().addr();
        let start = address.next_multiple_of(align) - address;
        vector.truncate(start + size);
        let host = HostBytes::Destination(&mut vector[start..]);
        self.engine
            .transfer(route, Region::of(&self.view), host, Purpose::BeginMapping)?;
        self.contents = Contents::Copy { vector, start };
        Ok(())
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        match &self.contents {
            Contents::None => &[],
            // SAFETY: the map has ended, `view` keeps the buffer alive, and the lease refuses every
            // command and mapping that writes it. Its bytes have been written, because a scratch
            // buffer is never mapped in place.
            Contents::InPlace(mapping) => unsafe { mapping.bytes() },
            Contents::Copy { vector, start } => &vector[*start..],
        }
    }

    /// Empty unless the mapping is for writing.
    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        match &mut self.contents {
            // SAFETY: as in `bytes`. A lease for writing refuses every other use.
            Contents::InPlace(mapping) if self.write => unsafe { mapping.bytes_mut() },
            Contents::Copy { vector, start } if self.write => &mut vector[*start..],
            _ => &mut [],
        }
    }

    /// Starts handing any changes back, and ends the lease.
    pub(crate) fn unmap(&mut self) -> Result<()> {
        let outcome = match std::mem::replace(&mut self.contents, Contents::None) {
            Contents::InPlace(mapping) => self.unmap_in_place(mapping),
            Contents::Copy { vector, start } if self.write => {
                self.copy_back(Loan::skipping(vector, start))
            }
            Contents::Copy { .. } | Contents::None => Ok(()),
        };
        if let Some((lease, used)) = self.lease.take().zip(self.view.used(self.write)) {
            self.engine.state().schedule.end_lease(&used, lease);
        }
        outcome.map_err(|error| error.during("unmapping a buffer"))
    }

    fn unmap_in_place(&self, mapping: Mapping) -> Result<()> {
        let action = Action::Unmap {
            region: Region::of(&self.view),
            write: self.write,
            mapping: &mut Some(mapping),
        };
        let issued = self.engine.issue(
            Route::to(&self.queue),
            action.with_purpose(Purpose::EndMapping),
        );
        // After a failure the driver still has the mapping, so the block gets no other.
        let unmap = issued.inspect_err(|_| self.view.allocation.set_reusable(false))?;
        if let Some(block) = self.view.block() {
            // Any later map conflicts with an unmap that writes, and so waits for it anyway.
            block.close_mapping((!self.write).then_some(unmap));
        }
        Ok(())
    }

    fn copy_back(&self, mut loan: Loan<Vec<u8>>) -> Result<()> {
        let started = self.engine.start_transfer(
            Route::to(&self.queue),
            Region::of(&self.view),
            Direction::ToDevice,
            &mut loan,
            Purpose::EndMapping,
        );
        self.engine.free_later(loan, started.as_ref().ok());
        started.map(drop)
    }
}

impl Drop for HostMapping {
    fn drop(&mut self) {
        if driver::is_gone() {
            return;
        }
        if let Err(error) = self.unmap() {
            tracing::warn!(%error, "a dropped mapping could not be unmapped");
        }
    }
}
