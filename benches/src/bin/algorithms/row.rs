//! The kinds of work that are timed.

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Row {
    Copy,
    Sum,
    Scan,
    ScanFloats,
    Filter,
    Histogram,
    Sort,
    SortPairs,
    Assign,
    Uniform,
    Normal,
}

/// The histogram's bins, which divide the range from 0 to 1.
pub const BINS: usize = 256;
/// The `a` of `y = a * x + y`.
pub const FACTOR: f32 = 2.0;

impl Row {
    pub const ALL: [Self; 11] = [
        Self::Copy,
        Self::Sum,
        Self::Scan,
        Self::ScanFloats,
        Self::Filter,
        Self::Histogram,
        Self::Sort,
        Self::SortPairs,
        Self::Assign,
        Self::Uniform,
        Self::Normal,
    ];

    /// Its name in arguments, ours and the peers'.
    pub fn word(self) -> &'static str {
        match self {
            Self::Copy => "copy",
            Self::Sum => "sum",
            Self::Scan => "scan",
            Self::ScanFloats => "scan-floats",
            Self::Filter => "filter",
            Self::Histogram => "histogram",
            Self::Sort => "sort",
            Self::SortPairs => "sort-pairs",
            Self::Assign => "assign",
            Self::Uniform => "uniform",
            Self::Normal => "normal",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Copy => "Copy",
            Self::Sum => "Sum, to the host",
            Self::Scan => "Scan",
            Self::ScanFloats => "Scan of floats",
            Self::Filter => "Filter, half kept",
            Self::Histogram => "Histogram, 256 bins",
            Self::Sort => "Sort",
            Self::SortPairs => "Sort pairs",
            Self::Assign => "Assign, axpy",
            Self::Uniform => "Uniform floats",
            Self::Normal => "Normal floats",
        }
    }

    /// The bytes read and written for each element, if the row is held to the speed of memory.
    pub fn traffic(self) -> Option<usize> {
        match self {
            Self::Copy => Some(8),
            Self::Assign => Some(12),
            Self::Uniform => Some(4),
            _ => None,
        }
    }
}
