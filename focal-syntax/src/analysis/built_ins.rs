//! The built-in functions whose results can't depend on how a launch is divided.

/// Functions of their arguments alone.
const PURE: &str = "abs abs_diff acos acosh acospi add_sat all any asin asinh asinpi atan atan2 atan2pi atanh atanpi
    bitselect cbrt ceil clamp clz copysign cos cosh cospi cross ctz degrees distance dot erf erfc exp exp10 exp2
    expm1 fabs fast_distance fast_length fast_normalize fdim floor fma fmax fmin fmod fract frexp hadd hypot ilogb
    isequal isfinite isgreater isgreaterequal isinf isless islessequal islessgreater isnan isnormal isnotequal
    isordered isunordered ldexp length lgamma lgamma_r log log10 log1p log2 logb mad mad24 mad_hi mad_sat max maxmag
    min minmag mix modf mul24 mul_hi nan nextafter normalize popcount pow pown powr radians remainder remquo rhadd
    rint rootn rotate round rsqrt select shuffle shuffle2 sign signbit sin sincos sinh sinpi smoothstep sqrt step
    sub_sat tan tanh tanpi tgamma trunc upsample";

const ATOMIC: &str = "add sub xchg inc dec cmpxchg min max and or xor init store load exchange
    compare_exchange_strong compare_exchange_weak fetch_add fetch_sub fetch_or fetch_xor fetch_and fetch_min fetch_max";

const IMAGE_QUERIES: &str = "width height depth dim array_size channel_data_type channel_order";

fn lists(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == name)
}

/// Whether `name` is an atomic operation on what its first argument points to.
pub(super) fn is_atomic(name: &str) -> bool {
    let operation = name
        .strip_prefix("atomic_")
        .or_else(|| name.strip_prefix("atom_"));
    operation.is_some_and(|operation| lists(ATOMIC, operation.trim_end_matches("_explicit")))
}

/// Whether `name` computes a value from its arguments alone.
fn is_pure(name: &str) -> bool {
    match name
        .strip_prefix("native_")
        .or_else(|| name.strip_prefix("half_"))
    {
        Some(function) => matches!(function, "divide" | "recip") || lists(PURE, function),
        None => lists(PURE, name),
    }
}

/// The type that `convert_T…` or `as_T` gives, and what follows it in the name.
pub(super) fn conversion(name: &str) -> Option<((crate::Scalar, u8), &str)> {
    let rest = name
        .strip_prefix("convert_")
        .or_else(|| name.strip_prefix("as_"))?;
    let (ty, mode) = rest.split_at(rest.find('_').unwrap_or(rest.len()));
    Some((crate::parse::arithmetic_type(ty)?, mode))
}

/// A `vload` or `vstore`.
pub(super) struct Transfer {
    /// The elements that it moves, and those that each step of its offset passes.
    pub(super) lanes: u8,
    pub(super) stride: u8,
}

pub(super) fn transfer(name: &str) -> Option<Transfer> {
    let rest = name
        .strip_prefix("vload")
        .or_else(|| name.strip_prefix("vstore"))?;
    let rest = ["_rte", "_rtz", "_rtp", "_rtn"]
        .iter()
        .find_map(|mode| rest.strip_suffix(mode))
        .unwrap_or(rest);
    let lanes: u8 = match rest
        .strip_prefix("a_half")
        .or_else(|| rest.strip_prefix("_half"))
        .unwrap_or(rest)
    {
        "" if !rest.is_empty() => 1,
        lanes @ ("2" | "3" | "4" | "8" | "16") => lanes.parse().ok()?,
        _ => return None,
    };
    let stride = if rest.starts_with('a') {
        lanes.next_power_of_two()
    } else {
        lanes
    };
    Some(Transfer { lanes, stride })
}

/// `f`, `i` or `ui`, if `name` reads or writes an image. The `h` functions take the same pixels as the `f` ones.
pub(super) fn pixel_suffix(name: &str) -> Option<&'static str> {
    match name
        .strip_prefix("read_image")
        .or_else(|| name.strip_prefix("write_image"))?
    {
        "f" | "h" => Some("f"),
        "i" => Some("i"),
        "ui" => Some("ui"),
        _ => None,
    }
}

/// Whether `name` is a built-in function that a launch in several parts gives the same answers.
pub(crate) fn is_built_in_function(name: &str) -> bool {
    matches!(
        name,
        "get_global_id" | "get_work_dim" | "printf" | "prefetch"
    ) || is_atomic(name)
        || conversion(name).is_some()
        || transfer(name).is_some()
        || pixel_suffix(name).is_some()
        || name
            .strip_prefix("get_image_")
            .is_some_and(|query| lists(IMAGE_QUERIES, query))
        || is_pure(name)
}
