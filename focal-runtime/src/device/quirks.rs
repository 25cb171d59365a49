//! The one table of what only some drivers need.

/// How a device's driver differs from the others.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Quirks {
    /// Asking for a program's binary compiles each of its kernels again. That takes a lock which
    /// launches need, and it can abort the process if one of those kernels is running.
    pub(crate) export_compiles: bool,
    /// The driver crashes if a sub-buffer is released before a newer one that overlaps it.
    pub(crate) releases_sub_buffers_in_order: bool,
    /// The driver transfers ordinary host memory on one thread, far below the speed of the bus.
    pub(crate) slow_unpinned_transfers: bool,
}

impl Quirks {
    /// The quirks of the driver whose platform has this name.
    pub(super) fn of(platform: &str) -> Self {
        match platform {
            "Portable Computing Language" => Self {
                export_compiles: true,
                ..Self::default()
            },
            "NVIDIA CUDA" => Self {
                releases_sub_buffers_in_order: true,
                slow_unpinned_transfers: true,
                ..Self::default()
            },
            _ => Self::default(),
        }
    }
}
