//! Working out which watched launches a command follows, and passing that on.
//!
//! A horizon is kept by the queue, block or ticket that it belongs to, and goes when that does. It
//! has only launches that its command really waits for, so they have all ended once that has.

use super::request::Route;
use super::watch::Watch;
use crate::base::sync::lock;
use crate::command::Action;
use crate::order::{Fence, Horizon, Link};
use crate::timeline::{DeviceQueue, Use};

/// How `action` is sure to be tied to the other commands of an out-of-order queue.
/// `Action::fence` also counts the ties that it merely may have.
pub(super) fn certain_fence(action: &Action<'_>) -> Fence {
    match action {
        Action::Barrier => Fence::Barrier,
        Action::Marker => Fence::Marker,
        _ => Fence::None,
    }
}

/// It goes by the queue that the user asked for, so that the same call hears on every driver.
fn fence_on(queue: &DeviceQueue, fence: Fence) -> Fence {
    if queue.may_reorder {
        fence
    } else {
        Fence::Barrier
    }
}

impl Watch {
    /// The horizon that a command would have now.
    pub(super) fn horizon<'a>(
        &self,
        route: Route<'_>,
        fence: Fence,
        uses: impl Iterator<Item = Use<'a>>,
    ) -> Horizon {
        let mut horizon = Horizon::default();
        if self.is_idle() {
            return horizon;
        }
        let matters = |link: Link| self.matters(link);
        let fence = fence_on(route.queue, fence);
        lock(&route.queue.horizons).pass_on(fence, &mut horizon, matters);
        for used in uses {
            lock(&used.history.horizons).pass_on(&used.bytes, &mut horizon, matters);
        }
        for ticket in route.wait_list() {
            horizon.merge(&ticket.horizon);
        }
        horizon.retain(matters);
        horizon
    }

    /// Passes the horizon of an enqueued command on to its queue and to what it writes.
    pub(super) fn spread(&self, queue: &DeviceQueue, action: &Action<'_>, horizon: &Horizon) {
        let matters = |link: Link| self.matters(link);
        let fence = fence_on(queue, certain_fence(action));
        lock(&queue.horizons).record(fence, horizon, matters);
        for used in action.uses().filter(|used| used.write) {
            lock(&used.history.horizons).record(&used.bytes, horizon, matters);
        }
    }
}
