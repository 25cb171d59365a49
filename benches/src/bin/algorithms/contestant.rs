//! The libraries that are compared.

use crate::row::Row;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Contestant {
    Focal,
    Cub,
    Boost,
    Pyopencl,
    Standard,
}

impl Contestant {
    pub const ALL: [Self; 5] = [
        Self::Focal,
        Self::Cub,
        Self::Boost,
        Self::Pyopencl,
        Self::Standard,
    ];

    /// Its name in arguments. A peer's program has this name too.
    pub fn word(self) -> &'static str {
        match self {
            Self::Focal => "focal",
            Self::Cub => "cub",
            Self::Boost => "boost",
            Self::Pyopencl => "pyopencl",
            Self::Standard => "std",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Focal => "Focal",
            Self::Cub => "CUB",
            Self::Boost => "Boost.Compute",
            Self::Pyopencl => "pyopencl",
            Self::Standard => "std, one host thread",
        }
    }

    pub fn enters(self, row: Row) -> bool {
        match self {
            Self::Focal => true,
            Self::Cub | Self::Standard => !matches!(row, Row::Uniform | Row::Normal),
            Self::Boost | Self::Pyopencl => !matches!(row, Row::ScanFloats | Row::Histogram),
        }
    }
}
