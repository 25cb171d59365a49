//! Copying within the device. The two ends may overlap, as for `memmove`.

use super::steps::Steps;
use crate::base::error::Result;
use crate::base::sizes::overlap;
use crate::driver::{Area, Place};
use crate::storage::Region;

pub(super) fn copy(steps: &mut Steps<'_>, source: &Region<'_>, target: &Region<'_>) -> Result<()> {
    let Some((from, to)) = source.place.zip(target.place) else {
        return Ok(());
    };
    if !driver_refuses(source, target) {
        return steps.run(|queue| queue.copy(from, to));
    }

    let len = from.bytes();
    let mem = &steps.scratch(len)?;
    let scratch = match from {
        Place::Rect { area, .. } => {
            let [width, height, _] = area.size;
            let packed = Area {
                origin: [0; 3],
                size: area.size,
                row_pitch: width,
                slice_pitch: width * height,
            };
            Place::Rect { mem, area: packed }
        }
        _ => Place::Bytes { mem, start: 0, len },
    };
    steps.run(|queue| queue.copy(from, scratch))?;
    steps.run(|queue| queue.copy(scratch, to))
}

/// OpenCL refuses a copy whose ends overlap. Within one block, drivers also refuse rectangles that
/// only interleave, or have different pitches.
fn driver_refuses(source: &Region<'_>, target: &Region<'_>) -> bool {
    let Some((read, written)) = source.used(false).zip(target.used(true)) else {
        return false;
    };
    let is_rect = matches!(target.place, Some(Place::Rect { .. }));
    read.history.id == written.history.id && (is_rect || overlap(&read.bytes, &written.bytes))
}
