//! The least or the greatest element. The device finds the least of the elements' ranks, which
//! kernels/common/source.h defines.

use focal_runtime::{Buffer, BuildOptions, ClType, Readable, Result};

use crate::call::Call;
use crate::combine::{Combine, in_halves};
use crate::declare::Declare;
use crate::number::Number;
use crate::rank::from_rank;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    Least,
    Greatest,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ClType)]
#[repr(C)]
struct Ranked {
    rank: u64,
    position: u64,
}

impl End {
    fn declare<T: Number>(self, options: BuildOptions) -> BuildOptions {
        options
            .ordered::<T>()
            .define("FOCAL_WANTS_GREATEST", u8::from(self == Self::Greatest))
    }
}

pub(crate) fn value<T: Number>(
    call: &Call<'_>,
    elements: &Buffer<T, impl Readable>,
    end: End,
) -> Result<Option<T>> {
    match size_of::<T>() {
        1 => value_by_rank::<T, u8>(call, elements, end),
        2 => value_by_rank::<T, u16>(call, elements, end),
        4 => value_by_rank::<T, u32>(call, elements, end),
        _ => value_by_rank::<T, u64>(call, elements, end),
    }
}

/// `Rank` is the unsigned integer of the size of `T`.
fn value_by_rank<T: Number, Rank: Number + Ord + Into<u64>>(
    call: &Call<'_>,
    elements: &Buffer<T, impl Readable>,
    end: End,
) -> Result<Option<T>> {
    let least = Combine::new("LEAST", BuildOptions::new().declare_type::<Rank>("Value"))
        .or_on_host(|ranks| in_halves(ranks, Rank::min));
    let ranks = least.over_made("RANK", elements, |options| end.declare::<T>(options));
    let rank = ranks.total(call)?;
    Ok(rank.map(|rank| number_with_rank(rank.into(), end)))
}

pub(crate) fn position<T: Number>(
    call: &Call<'_>,
    elements: &Buffer<T, impl Readable>,
    end: End,
) -> Result<Option<usize>> {
    let pair = BuildOptions::new().declare_type::<Ranked>("Value");
    let first_least =
        Combine::new("FIRST_LEAST", pair).or_on_host(|all| in_halves(all, Ranked::min));
    let ranked = first_least.over_made("RANK_AND_POSITION", elements, |options| {
        end.declare::<T>(options)
    });
    Ok(ranked.total(call)?.map(|found| found.position as usize))
}

/// Undoes `extreme_rank`. The rank 0 of a float becomes a NaN.
fn number_with_rank<T: Number>(rank: u64, end: End) -> T {
    match end {
        End::Least => from_rank(rank),
        End::Greatest => from_rank(!rank),
    }
}
