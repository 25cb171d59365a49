//! Whether a device is of the sort that our layouts, proofs and calls assume.

use super::description::Device;
use super::quirks::version_in;
use crate::base::error::{Result, refuse};

/// How much of Focal works on a device. The best sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fitness {
    Whole,
    /// Whatever depends on the width of `size_t` is refused.
    NarrowAddresses,
    Unusable,
}

impl Device {
    /// Whether `size_t` and pointers have 32 bits in its kernels. Our layouts and proofs take them
    /// to have 64.
    pub(crate) fn has_narrow_addresses(&self) -> bool {
        self.0.address_bits < 64
    }

    /// Refuses a device on which no program could run correctly.
    pub(super) fn check_usable(&self) -> Result<()> {
        let version = self.version();
        if ((1, 0)..(1, 2)).contains(&version_in(version)) {
            refuse!(
                Unsupported,
                "{self} has only {version}, and Focal needs OpenCL 1.2 or later"
            );
        }
        if !self.0.is_little_endian {
            refuse!(
                Unsupported,
                "{self} is big-endian, so it would misread the host's numbers"
            );
        }
        Ok(())
    }

    pub(super) fn fitness(&self) -> Fitness {
        if self.check_usable().is_err() {
            Fitness::Unusable
        } else if self.has_narrow_addresses() {
            Fitness::NarrowAddresses
        } else {
            Fitness::Whole
        }
    }
}
