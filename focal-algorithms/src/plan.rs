//! Which kernels suit a device, and how they are laid over the elements.

use focal_runtime::{BuildOptions, Device, DeviceKind, NdRange};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Path {
    /// For CPUs. One work-item goes through a tile by itself, in long loops with no barrier.
    Serial,
    /// For any GPU. A work-group shares a tile, and never waits for another group.
    Groups,
    /// As `Groups`, with NVIDIA's warp instructions. Groups wait for earlier ones, so that a scan
    /// needs only one pass.
    Warps,
}

/// What a device offers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pub(crate) path: Path,
    /// The most work-items in a group. Above 32, it is a multiple of 32.
    pub(crate) group: usize,
    /// The local memory that a group's tile may take. Kernels need a few KiB more.
    pub(crate) tile_bytes: usize,
    /// The elements of a tile on the serial path.
    pub(crate) serial_tile: usize,
    /// Whether a CPU's compiler makes vectors of work-items, but not of loops.
    pub(crate) vectorises_only_items: bool,
}

/// How one kernel is laid over the elements. Each group takes a tile of `group * items`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub(crate) path: Path,
    pub(crate) group: usize,
    pub(crate) items: usize,
}

pub(crate) const WARP: usize = 32;

const USUAL_GROUP: usize = 256;

/// The local memory that a sort needs for each work-item.
const LEAST_BYTES_FOR_EACH: usize = 64;

impl Plan {
    pub(crate) const SERIAL: Self = Self {
        path: Path::Serial,
        group: 1,
        tile_bytes: 0,
        serial_tile: Shape::SERIAL.items,
        vectorises_only_items: false,
    };

    pub(crate) fn of(device: &Device) -> Self {
        #[cfg(test)]
        if let Some(plan) = FORCED.get() {
            return plan;
        }
        if device.kind() == DeviceKind::Cpu && device.max_loop_rounds().is_none() {
            Self {
                vectorises_only_items: device.platform().name().starts_with("Intel"),
                ..Self::SERIAL
            }
        } else if device.platform().name() == "NVIDIA CUDA" {
            Self {
                path: Path::Warps,
                group: USUAL_GROUP,
                tile_bytes: 32 << 10,
                ..Self::SERIAL
            }
        } else {
            Self::portable(device, USUAL_GROUP)
        }
    }

    /// rusticl 22 copies some structs wrongly in the filter for groups, so it gets the serial one.
    /// Its tiles are short, to leave the user's function most of the rounds that llvmpipe allows.
    pub(crate) fn for_filter(device: &Device) -> Self {
        let is_rusticl = device.platform().name() == "rusticl";
        if is_rusticl && device.driver_version().starts_with("22.") {
            return Self {
                serial_tile: 512,
                ..Self::SERIAL
            };
        }
        Self::of(device)
    }

    /// The portable path, with groups of at most `group`.
    pub(crate) fn portable(device: &Device, group: usize) -> Self {
        // OpenCL's full profile promises 32 KiB.
        if device.local_memory() < 16 << 10 {
            return Self::SERIAL;
        }
        // Several groups should fit at once. Also, rusticl counts a kernel's local memory twice.
        let tile_bytes = (device.local_memory() / 4).min(16 << 10) as usize;
        let group = group
            .min(device.max_group_size())
            .min(device.max_group_shape()[0])
            .min(tile_bytes / LEAST_BYTES_FOR_EACH);
        Self {
            path: Path::Groups,
            group: whole_warps(group),
            tile_bytes,
            ..Self::SERIAL
        }
    }

    /// The plan to try if a kernel is too large for these groups.
    pub(crate) fn narrower(self) -> Option<Self> {
        (self.group > 1).then(|| Self {
            path: Path::Groups,
            group: whole_warps(self.group / 2),
            ..self
        })
    }

    /// For kernels whose work-items have nothing to do with each other.
    pub(crate) fn elementwise(self) -> Self {
        if self.path == Path::Serial && self.vectorises_only_items {
            return Self {
                path: Path::Groups,
                group: USUAL_GROUP,
                ..self
            };
        }
        self
    }

    /// For kernels that gain from fewer and longer tiles.
    pub(crate) fn wide(self) -> Self {
        match self.path {
            Path::Warps => Self {
                group: 2 * USUAL_GROUP,
                ..self
            },
            Path::Serial | Path::Groups => self,
        }
    }

    fn serial(self) -> Shape {
        Shape {
            items: self.serial_tile,
            ..Shape::SERIAL
        }
    }

    /// For a kernel that keeps no tile in local memory. On a GPU, each work-item takes `items`.
    pub(crate) fn streaming(self, items: usize) -> Shape {
        match self.path {
            Path::Serial => self.serial(),
            path => Shape {
                path,
                group: self.group,
                items,
            },
        }
    }

    /// For a kernel that keeps a tile of elements of `size` bytes in local memory, and one more for
    /// each work-item. `items` is odd, and below 32.
    pub(crate) fn staged(self, size: usize) -> Shape {
        let room_for_each = self.tile_bytes / self.group / size;
        if self.path != Path::Serial && room_for_each >= 4 {
            return self.streaming((room_for_each.min(32) & !1) - 1);
        }
        self.narrower()
            .map_or(self.serial(), |narrower| narrower.staged(size))
    }
}

fn whole_warps(group: usize) -> usize {
    if group > WARP {
        group / WARP * WARP
    } else {
        group
    }
}

impl Shape {
    /// A tile stays in a core's cache.
    pub(crate) const SERIAL: Self = Self {
        path: Path::Serial,
        group: 1,
        items: 1 << 14,
    };

    pub(crate) fn tile(self) -> usize {
        self.group * self.items
    }

    pub(crate) fn tiles(self, len: usize) -> usize {
        len.div_ceil(self.tile())
    }

    /// One group for each tile of `len` elements.
    pub(crate) fn range(self, len: usize) -> NdRange<usize> {
        self.groups(self.tiles(len))
    }

    pub(crate) fn groups(self, count: usize) -> NdRange<usize> {
        NdRange::new(count * self.group).local(self.group)
    }

    /// Adds what `shape.h` needs.
    pub(crate) fn define(self, options: BuildOptions) -> BuildOptions {
        let path = match self.path {
            Path::Serial => "SERIAL",
            Path::Groups => "GROUPS",
            Path::Warps => "WARPS",
        };
        options
            .define("FOCAL_PATH", path)
            .define("FOCAL_GROUP", self.group)
            .define("FOCAL_ITEMS", self.items)
    }
}

#[cfg(test)]
thread_local! {
    /// Lets a test take each path on any device.
    pub(crate) static FORCED: std::cell::Cell<Option<Plan>> = const { std::cell::Cell::new(None) };
}
