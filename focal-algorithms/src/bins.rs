//! Turns a range and a number of bins into the constants with which `bins.h` finds a number's bin.

use std::any::type_name;
use std::ops::{Bound, RangeBounds};

use focal_runtime::{BuildOptions, Error, ErrorKind, Result};

use crate::declare::Declare;
use crate::format::Format;
use crate::number::{Kind, Number};
use crate::rank::to_rank;
use crate::scale::Scale;

const MOST_BINS: usize = 1 << 30;

/// With more, the rounding errors of an `f32` could add up to a whole bin.
const MOST_BINS_OF_F32: usize = 1 << 21;

pub(crate) struct Bins {
    pub(crate) count: usize,
    /// The rank of the least number that is counted. An integer's rank is its bits here.
    pub(crate) first: u64,
    /// How far the rank of the greatest is from that.
    pub(crate) last_offset: u64,
    pub(crate) rule: Rule,
}

pub(crate) enum Rule {
    /// The bins for each value, rounded up, in fixed point. The fraction has two words as wide as
    /// the integers. So an offset times the error is less than `1 / span`, and reaches no edge.
    Integer {
        whole: u64,
        fraction: [u64; 2],
    },
    Float(Scale),
}

impl Bins {
    pub(crate) fn new<T: Number>(range: &impl RangeBounds<T>, count: usize) -> Result<Self> {
        check_count::<T>(count)?;
        let start = range.start_bound().cloned();
        let end = range.end_bound().cloned();
        let bins = match (value_of(start), value_of(end)) {
            (Some(low), Some(high)) if low > high => Err("is reversed"),
            _ if T::KIND == Kind::Float => Self::of_floats(start, end, count),
            _ => Self::of_integers(start, end, count),
        };
        bins.map_err(|flaw| {
            let message = format!("the range `{}` {flaw}", describe(start, end));
            Error::new(ErrorKind::InvalidInput, message)
        })
    }

    /// What `bins.h` needs for elements of type `T`.
    pub(crate) fn options<T: Number>(&self) -> BuildOptions {
        let options = BuildOptions::new().define("FOCAL_BYTES", size_of::<T>());
        match &self.rule {
            // An offset wraps in the same way whether or not the type has a sign.
            Rule::Integer { .. } => options
                .unsigned("Bits", size_of::<T>())
                .define("FOCAL_KIND", "UNSIGNED"),
            Rule::Float(scale) => options
                .ordered::<T>()
                .arithmetic::<T>("Real")
                .define("FOCAL_SHIFTS", u8::from(scale.shift.is_some())),
        }
    }

    fn of_integers<T: Number>(start: Bound<T>, end: Bound<T>, count: usize) -> OrFlaw<Self> {
        let width = 8 * size_of::<T>();
        let values = 1i128 << width;
        let least = match T::KIND {
            Kind::Signed => -values / 2,
            _ => 0,
        };
        let widen = |value: T| (i128::from(bits_of(value)) - least) % values + least;
        let first = match start.map(widen) {
            Bound::Included(first) => first,
            Bound::Excluded(before) => before + 1,
            Bound::Unbounded => least,
        };
        let end = match end.map(widen) {
            Bound::Included(last) => last + 1,
            Bound::Excluded(end) => end,
            Bound::Unbounded => least + values,
        };
        if first >= end {
            return Err("is empty");
        }

        // A long division, one word at a time.
        let span = (end - first) as u128;
        let count_wide = count as u128;
        let for_high = (count_wide % span) << width;
        let for_low = (for_high % span) << width;
        Ok(Self {
            count,
            first: first as u64,
            last_offset: (span - 1) as u64,
            rule: Rule::Integer {
                whole: (count_wide / span) as u64,
                fraction: [(for_high / span) as u64, for_low.div_ceil(span) as u64],
            },
        })
    }

    fn of_floats<T: Number>(start: Bound<T>, end: Bound<T>, count: usize) -> OrFlaw<Self> {
        let format = Format::of::<T>();
        let finite = |bound: Bound<T>| match value_of(bound).map(|x| format.value(bits_of(x))) {
            Some(value) if value.is_finite() => Ok(value),
            Some(value) if value.is_nan() => Err("has a NaN as a bound"),
            _ => Err("is infinite, but floats need two finite bounds"),
        };
        let low = finite(start)?;
        let high = finite(end)?;

        let rank = |value: f64| to_rank::<T>(format.bits(value));
        // The two zeros are equal, but have different ranks.
        let least_rank = |value: f64| rank(if value == 0.0 { -0.0 } else { value });
        let greatest_rank = |value: f64| rank(if value == 0.0 { 0.0 } else { value });
        let first = match start {
            Bound::Included(_) => least_rank(low),
            _ => greatest_rank(low) + 1,
        };
        let last = match end {
            Bound::Included(_) => greatest_rank(high),
            _ => least_rank(high) - 1,
        };
        Ok(Self {
            count,
            first,
            last_offset: last.checked_sub(first).ok_or("is empty")?,
            rule: Rule::Float(Scale::new(format, low, high, count)),
        })
    }
}

/// A result, or the words that say what is wrong with the range.
type OrFlaw<T> = std::result::Result<T, &'static str>;

fn check_count<T: Number>(count: usize) -> Result<()> {
    let is_f32 = T::KIND == Kind::Float && size_of::<T>() == 4;
    let most = if is_f32 { MOST_BINS_OF_F32 } else { MOST_BINS };
    let message = if count == 0 {
        "there are no bins; ask for at least one".to_owned()
    } else if count > most {
        let name = type_name::<T>();
        format!("{count} bins are too many; a histogram of `{name}` can have {most}")
    } else {
        return Ok(());
    };
    Err(Error::new(ErrorKind::InvalidInput, message))
}

fn value_of<T>(bound: Bound<T>) -> Option<T> {
    match bound {
        Bound::Included(value) | Bound::Excluded(value) => Some(value),
        Bound::Unbounded => None,
    }
}

fn bits_of<T: Number>(value: T) -> u64 {
    let mut bytes = [0; 8];
    bytes[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
    u64::from_le_bytes(bytes)
}

/// The range as a user would write it.
fn describe<T: Number>(start: Bound<T>, end: Bound<T>) -> String {
    let low = match start {
        Bound::Included(low) => format!("{low:?}"),
        Bound::Excluded(_) => return format!("{:?}", (start, end)),
        Bound::Unbounded => String::new(),
    };
    match end {
        Bound::Included(high) => format!("{low}..={high:?}"),
        Bound::Excluded(high) => format!("{low}..{high:?}"),
        Bound::Unbounded => format!("{low}.."),
    }
}
