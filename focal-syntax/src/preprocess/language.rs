//! The macros that OpenCL C defines, and the names that a device's compiler may define.

use crate::built_in_functions::is_safe_to_split;

/// The name of the made-up file that defines them.
pub(super) const BUILT_IN: &str = "<built-in>";

/// The macros that are the same on every device, each as `NAME=BODY`.
pub(super) const FIXED: &str = "
    CL_VERSION_1_0=100 CL_VERSION_1_1=110 CL_VERSION_1_2=120 __STDC__=1 __STDC_VERSION__=199901L
    NULL=((void*)0) CHAR_BIT=8 CHAR_MAX=127 CHAR_MIN=(-127-1) SCHAR_MAX=127 SCHAR_MIN=(-127-1)
    UCHAR_MAX=255 SHRT_MAX=32767 SHRT_MIN=(-32767-1) USHRT_MAX=65535 INT_MAX=2147483647
    INT_MIN=(-2147483647-1) UINT_MAX=0xffffffff LONG_MAX=0x7fffffffffffffffL
    LONG_MIN=(-0x7fffffffffffffffL-1) ULONG_MAX=0xffffffffffffffffUL FLT_DIG=6 FLT_MANT_DIG=24
    FLT_MAX_10_EXP=38 FLT_MAX_EXP=128 FLT_MIN_10_EXP=-37 FLT_MIN_EXP=-125 FLT_RADIX=2
    FLT_MAX=0x1.fffffep127f FLT_MIN=0x1.0p-126f FLT_EPSILON=0x1.0p-23f MAXFLOAT=0x1.fffffep127f
    HUGE_VALF=1.0e999f INFINITY=1.0e999f NAN=(0.0f/0.0f) DBL_RADIX=2 DBL_DIG=15 DBL_MANT_DIG=53
    DBL_MAX_10_EXP=308 DBL_MAX_EXP=1024 DBL_MIN_10_EXP=-307 DBL_MIN_EXP=-1021
    DBL_MAX=0x1.fffffffffffffp1023 DBL_MIN=0x1.0p-1022 DBL_EPSILON=0x1.0p-52 HUGE_VAL=1.0e999";

/// The macros whose presence or value the device chooses, with our guesses.
pub(super) const OF_THE_DEVICE: &str = "
    __ENDIAN_LITTLE__=1 __IMAGE_SUPPORT__=1 CL_VERSION_2_0=200 CL_VERSION_3_0=300
    __opencl_c_int64=1 cl_khr_fp64=1 cl_khr_byte_addressable_store=1
    cl_khr_global_int32_base_atomics=1 cl_khr_global_int32_extended_atomics=1
    cl_khr_local_int32_base_atomics=1 cl_khr_local_int32_extended_atomics=1
    FP_ILOGB0=(-2147483647-1) FP_ILOGBNAN=2147483647";

/// The macros whose values the specification leaves open. Here they expand to themselves.
pub(super) const UNSPECIFIED: &str = "
    CLK_LOCAL_MEM_FENCE CLK_GLOBAL_MEM_FENCE CLK_NORMALIZED_COORDS_TRUE
    CLK_NORMALIZED_COORDS_FALSE CLK_ADDRESS_NONE CLK_ADDRESS_CLAMP CLK_ADDRESS_CLAMP_TO_EDGE
    CLK_ADDRESS_REPEAT CLK_ADDRESS_MIRRORED_REPEAT CLK_FILTER_NEAREST CLK_FILTER_LINEAR CLK_R
    CLK_A CLK_RG CLK_RA CLK_RGB CLK_RGBA CLK_BGRA CLK_ARGB CLK_INTENSITY CLK_LUMINANCE
    CLK_SNORM_INT8 CLK_SNORM_INT16 CLK_UNORM_INT8 CLK_UNORM_INT16 CLK_SIGNED_INT8 CLK_SIGNED_INT16
    CLK_SIGNED_INT32 CLK_UNSIGNED_INT8 CLK_UNSIGNED_INT16 CLK_UNSIGNED_INT32 CLK_HALF_FLOAT
    CLK_FLOAT";

/// Further guesses for OpenCL C 2.0.
pub(super) const OF_VERSION_2: &str = "
    cl_khr_3d_image_writes=1 cl_khr_depth_images=1 __opencl_c_atomic_order_acq_rel=1
    __opencl_c_atomic_order_seq_cst=1 __opencl_c_atomic_scope_device=1
    __opencl_c_atomic_scope_all_devices=1 __opencl_c_generic_address_space=1
    __opencl_c_program_scope_global_variables=1 __opencl_c_images=1 __opencl_c_read_write_images=1
    __opencl_c_work_group_collective_functions=1";

/// Further guesses for OpenCL C 3.0.
pub(super) const OF_VERSION_3: &str = "__opencl_c_fp64=1 __opencl_c_images=1";

/// The values of `M_E`, `M_E_F` and so on.
pub(super) const MATHS: [(&str, f64); 13] = {
    use std::f64::consts::*;
    [
        ("E", E),
        ("LOG2E", LOG2_E),
        ("LOG10E", LOG10_E),
        ("LN2", LN_2),
        ("LN10", LN_10),
        ("PI", PI),
        ("PI_2", FRAC_PI_2),
        ("PI_4", FRAC_PI_4),
        ("1_PI", FRAC_1_PI),
        ("2_PI", FRAC_2_PI),
        ("2_SQRTPI", FRAC_2_SQRT_PI),
        ("SQRT2", SQRT_2),
        ("SQRT1_2", FRAC_1_SQRT_2),
    ]
};

/// Whether a device's compiler may define `name`, because the language reserves it or a known
/// driver uses its prefix.
pub(super) fn is_device_macro(name: &str) -> bool {
    const PREFIXES: &str = "
        _ cl_ cles_ CL_ CLK_ FP_FAST_ HALF_MAX HALF_MIN HALF_EPSILON HALF_DIG HALF_MANT_
        HALF_RADIX M_PI M_E_H M_LN M_LOG M_SQRT M_1_PI M_2_ ATOMIC_FLAG_INIT ATOMIC_VAR_INIT
        MAX_WORK_DIM POCL pocl LLVM CLANG IMG_RO_AQ IMG_WO_AQ IMG_RW_AQ NV_ AMD_ INTEL_ OCLGRIND";
    if name.starts_with("__focal_") {
        return false;
    }
    // Drivers also implement built-in functions as macros.
    PREFIXES
        .split_ascii_whitespace()
        .any(|prefix| name.starts_with(prefix))
        || is_safe_to_split(name)
}

/// Whether to ask a device about `name`. This takes in more built-in functions, and other names in
/// PoCL's headers. A file's own macros have such names too, so they raise no doubt at compile time.
pub(super) fn is_worth_asking_about(name: &str) -> bool {
    const PREFIXES: &str = "
        async_work_group_ atomic_flag_ atomic_work_item_fence fmax_common fmin_common get_enqueued_
        get_max_sub_group_ get_num_sub_groups get_sub_group_ inline intel_sub_group_ INTTYPE
        mem_fence read_mem_fence sub_group_ wait_group_events work_group_ write_mem_fence";
    let mut prefixes = PREFIXES.split_ascii_whitespace();
    is_device_macro(name) || prefixes.any(|prefix| name.starts_with(prefix))
}

/// Whether `name` marks another language, with which a file may be shared.
pub(super) fn is_never_defined(name: &str) -> bool {
    matches!(
        name,
        "__cplusplus" | "__CUDACC__" | "__HIPCC__" | "__METAL_VERSION__" | "__OPENCL_CPP_VERSION__"
    )
}

/// Whether `name` is one of the [`FIXED`] macros that no literal can stand for exactly.
pub(super) fn is_approximated(name: &str) -> bool {
    matches!(name, "INFINITY" | "NAN" | "HUGE_VAL" | "HUGE_VALF")
}
