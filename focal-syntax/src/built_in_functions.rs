//! What is known about OpenCL's built-in functions, by their names.

use crate::model::Scalar;
use crate::parse::arithmetic_type;

/// The functions whose results depend only on their arguments.
const PURE: &str = "
    abs abs_diff acos acosh acospi add_sat all any asin asinh asinpi atan atan2 atan2pi atanh
    atanpi bitselect cbrt ceil clamp clz copysign cos cosh cospi cross ctz degrees distance dot
    erf erfc exp exp10 exp2 expm1 fabs fast_distance fast_length fast_normalize fdim floor fma
    fmax fmin fmod fract frexp hadd hypot ilogb isequal isfinite isgreater isgreaterequal isinf
    isless islessequal islessgreater isnan isnormal isnotequal isordered isunordered ldexp length
    lgamma lgamma_r log log10 log1p log2 logb mad mad24 mad_hi mad_sat max maxmag min minmag mix
    modf mul24 mul_hi nan nextafter normalize popcount pow pown powr radians remainder remquo
    rhadd rint rootn rotate round rsqrt select shuffle shuffle2 sign signbit sin sincos sinh
    sinpi smoothstep sqrt step sub_sat tan tanh tanpi tgamma trunc upsample";

const ATOMIC: &str = "
    add sub xchg inc dec cmpxchg min max and or xor init store load exchange
    compare_exchange_strong compare_exchange_weak fetch_add fetch_sub fetch_or fetch_xor
    fetch_and fetch_min fetch_max";

const IMAGE_QUERIES: &str = "width height depth dim array_size channel_data_type channel_order";

const OTHERS_SAFE_TO_SPLIT: &str = "get_global_id get_work_dim printf prefetch";

fn without_either_prefix<'n>(name: &'n str, first: &str, second: &str) -> Option<&'n str> {
    name.strip_prefix(first)
        .or_else(|| name.strip_prefix(second))
}

fn is_listed(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == name)
}

/// Whether `name` is an atomic operation on what its first argument points to.
pub(crate) fn is_atomic(name: &str) -> bool {
    let operation = without_either_prefix(name, "atomic_", "atom_");
    operation.is_some_and(|operation| is_listed(ATOMIC, operation.trim_end_matches("_explicit")))
}

/// Whether `name` writes a second result to what its last argument points to.
pub(crate) fn has_second_result(name: &str) -> bool {
    is_listed("fract frexp lgamma_r modf remquo sincos", name)
}

/// Whether `name` computes a value from its arguments alone.
fn is_pure(name: &str) -> bool {
    match without_either_prefix(name, "native_", "half_") {
        Some(function) => matches!(function, "divide" | "recip") || is_listed(PURE, function),
        None => is_listed(PURE, name),
    }
}

/// A function such as `convert_int4_sat` or `as_float`.
pub(crate) struct Conversion {
    pub(crate) scalar: Scalar,
    pub(crate) lanes: u8,
    /// Whether its name asks for saturation or a way of rounding.
    pub(crate) has_mode: bool,
}

pub(crate) fn conversion(name: &str) -> Option<Conversion> {
    let rest = without_either_prefix(name, "convert_", "as_")?;
    let type_name = rest.split_once('_').map_or(rest, |(before, _)| before);
    let (scalar, lanes) = arithmetic_type(type_name)?;
    Some(Conversion {
        scalar,
        lanes,
        has_mode: type_name.len() < rest.len(),
    })
}

/// A `vload` or `vstore`.
pub(crate) struct Transfer {
    /// The number of elements that it moves.
    pub(crate) lanes: u8,
    /// The number of elements between one offset and the next.
    pub(crate) stride: u8,
    /// The number of elements that its address must be a multiple of.
    pub(crate) alignment: u8,
}

pub(crate) fn transfer(name: &str) -> Option<Transfer> {
    let rest = without_either_prefix(name, "vload", "vstore")?;
    let rest = ["_rte", "_rtz", "_rtp", "_rtn"]
        .iter()
        .find_map(|rounding| rest.strip_suffix(rounding))
        .unwrap_or(rest);
    let after_half = without_either_prefix(rest, "a_half", "_half");
    let lanes: u8 = match after_half.unwrap_or(rest) {
        "" if after_half.is_some() => 1,
        lanes @ ("2" | "3" | "4" | "8" | "16") => lanes.parse().ok()?,
        _ => return None,
    };
    let is_aligned = rest.starts_with('a');
    let stride = if is_aligned && lanes == 3 { 4 } else { lanes };
    Some(Transfer {
        lanes,
        stride,
        alignment: if is_aligned { stride } else { 1 },
    })
}

/// `f`, `i` or `ui`, if `name` reads or writes an image.
pub(crate) fn pixel_suffix(name: &str) -> Option<&'static str> {
    match without_either_prefix(name, "read_image", "write_image")? {
        // The functions for `half` take the same pixels as those for `float`.
        "f" | "h" => Some("f"),
        "i" => Some("i"),
        "ui" => Some("ui"),
        _ => None,
    }
}

fn is_image_query(name: &str) -> bool {
    let query = name.strip_prefix("get_image_");
    query.is_some_and(|query| is_listed(IMAGE_QUERIES, query))
}

/// Whether `name` is a built-in function that behaves the same when a launch is divided.
pub(crate) fn is_safe_to_split(name: &str) -> bool {
    // The lists are slow to search, and most macros' names begin with a capital.
    if !matches!(name.as_bytes(), [b'a'..=b'z', ..]) {
        return false;
    }
    is_listed(OTHERS_SAFE_TO_SPLIT, name)
        || is_atomic(name)
        || conversion(name).is_some()
        || transfer(name).is_some()
        || pixel_suffix(name).is_some()
        || is_image_query(name)
        || is_pure(name)
}

/// Whether `name` may be a built-in function that waits for other work-items.
pub(crate) fn synchronizes(name: &str) -> bool {
    let is_collective = name.contains("_group_") && !name.starts_with("get_");
    is_collective || name.contains("barrier")
}

/// Whether `name` may be a built-in function that depends on how a kernel is launched.
pub(crate) fn depends_on_launch(name: &str) -> bool {
    const QUERIES: [&str; 8] = [
        "global_",
        "local_",
        "group_",
        "num_",
        "work_dim",
        "enqueued_",
        "sub_group_",
        "max_sub_group_",
    ];
    let is_query = |what: &str| QUERIES.iter().any(|start| what.starts_with(start));
    name.strip_prefix("get_").is_some_and(is_query) || synchronizes(name)
}
