// Random numbers that depend only on a seed and a position, and have the same bits on every device.
//
// Devices differ in how they round division, `sqrt`, `log` and `sin`. So this file has its own
// versions, made of integer operations, `+` and `*`. Its inner names begin with `__`, which keeps
// them clear of the user's macros.
#ifndef FOCAL_RANDOM_H
#define FOCAL_RANDOM_H

// A CPU's compiler vectorises a kernel only if these functions are inlined.
#if __OPENCL_C_VERSION__ >= 120
#define __FOCAL_RANDOM static inline __attribute__((__always_inline__))
#else
#define __FOCAL_RANDOM __attribute__((__always_inline__))
#endif

// The low and the high word of a product. Each compiler makes one wide multiplication of its form.
// Given the other form, NVIDIA's adds an instruction, and PoCL's code is several times slower.
__FOCAL_RANDOM uint2 __focal_wide_product(uint __left, uint __right) {
#ifdef __NV_CL_C_VERSION
    return (uint2)(__left * __right, mul_hi(__left, __right));
#else
    ulong __product = (ulong)__left * __right;
    return (uint2)((uint)__product, (uint)(__product >> 32));
#endif
}

// Philox4x32-10, from "Parallel random numbers: as easy as 1, 2, 3" by Salmon and others.
__FOCAL_RANDOM uint4 focal_philox(uint4 __counter, uint2 __key) {
    uint __word0 = __counter.s0;
    uint __word1 = __counter.s1;
    uint __word2 = __counter.s2;
    uint __word3 = __counter.s3;
    uint __key0 = __key.s0;
    uint __key1 = __key.s1;
#pragma unroll
    for (int __round = 0; __round < 10; __round++) {
        uint2 __product0 = __focal_wide_product(__word0, 0xD2511F53u);
        uint2 __product2 = __focal_wide_product(__word2, 0xCD9E8D57u);
        __word0 = __product2.s1 ^ __word1 ^ __key0;
        __word1 = __product2.s0;
        __word2 = __product0.s1 ^ __word3 ^ __key1;
        __word3 = __product0.s0;
        __key0 += 0x9E3779B9u;
        __key1 += 0xBB67AE85u;
    }
    return (uint4)(__word0, __word1, __word2, __word3);
}

// One block of four words. Uniform numbers use stream 0, normal floats 1, and normal doubles 2.
__FOCAL_RANDOM uint4 __focal_random_words(ulong __seed, ulong __index, uint __stream) {
    uint4 __counter = (uint4)((uint)__index, (uint)(__index >> 32), __stream, 0u);
    return focal_philox(__counter, (uint2)((uint)__seed, (uint)(__seed >> 32)));
}

__FOCAL_RANDOM uint4 focal_random_uint4(ulong __seed, ulong __index) {
    return __focal_random_words(__seed, __index, 0u);
}

__FOCAL_RANDOM ulong2 focal_random_ulong2(ulong __seed, ulong __index) {
    uint4 __words = focal_random_uint4(__seed, __index);
    ulong __first = (ulong)__words.s1 << 32 | __words.s0;
    ulong __second = (ulong)__words.s3 << 32 | __words.s2;
    return (ulong2)(__first, __second);
}

__FOCAL_RANDOM ulong focal_random_ulong(ulong __seed, ulong __position) {
    ulong2 __both = focal_random_ulong2(__seed, __position >> 1);
    return (__position & 1) ? __both.s1 : __both.s0;
}

__FOCAL_RANDOM uint focal_random_uint(ulong __seed, ulong __position) {
    ulong __both = focal_random_ulong(__seed, __position >> 1);
    return (__position & 1) ? (uint)(__both >> 32) : (uint)__both;
}

__FOCAL_RANDOM float __focal_unit_float(uint __word) {
    return (float)(int)(__word >> 8) * 0x1p-24f;
}

__FOCAL_RANDOM float focal_uniform_float(ulong __seed, ulong __position) {
    return __focal_unit_float(focal_random_uint(__seed, __position));
}

__FOCAL_RANDOM float4 focal_uniform_float4(ulong __seed, ulong __index) {
    uint4 __words = focal_random_uint4(__seed, __index);
    return (float4)(__focal_unit_float(__words.s0), __focal_unit_float(__words.s1),
                    __focal_unit_float(__words.s2), __focal_unit_float(__words.s3));
}

// The polynomials below interpolate their functions at Chebyshev's nodes.

// -2 ln(u), where u = (word + 1/2) / 2^32.
__FOCAL_RANDOM float __focal_squared_radius_float(uint __word) {
#pragma OPENCL FP_CONTRACT OFF
    // Both parts of u are exact, so no bit is lost where u is near 0 or 1.
    float __high = (float)(int)(__word >> 16) * 0x1p-16f;
    float __low = ((float)(int)(__word & 0xFFFFu) + 0.5f) * 0x1p-32f;
    // u = (1 + rest) / 2^doublings, with 1 + rest between sqrt(1/2) and sqrt(2).
    int __doublings = (0x3FB504F3 - as_int(__high + __low)) >> 23;
    float __scale = as_float((127 + __doublings) << 23);
    float __rest = (__high * __scale - 1.0f) + __low * __scale;

    float __sum = 0.153504536f;
    __sum = __sum * __rest - 0.25449143f;
    __sum = __sum * __rest + 0.26255766f;
    __sum = __sum * __rest - 0.28409275f;
    __sum = __sum * __rest + 0.33253186f;
    __sum = __sum * __rest - 0.40002483f;
    __sum = __sum * __rest + 0.5000157f;
    __sum = __sum * __rest - 0.6666666f;
    __sum = __sum * __rest + 0.99999995f;
    float __of_rest = __sum * (__rest * __rest) - 2.0f * __rest;
    return (float)__doublings * 1.38629436f + __of_rest;
}

// Newton's method, from a first guess at 1 / sqrt(square) that halves the exponent.
__FOCAL_RANDOM float __focal_root_float(float __square) {
#pragma OPENCL FP_CONTRACT OFF
    float __inverse = as_float(0x5F375A86 - (as_int(__square) >> 1));
    float __halved = 0.5f * __square;
    __inverse = __inverse * (1.5f - __halved * __inverse * __inverse);
    __inverse = __inverse * (1.5f - __halved * __inverse * __inverse);
    float __root = __square * __inverse;
    return __root + 0.5f * __inverse * (__square - __root * __root);
}

// The Box-Muller transform. The angle is (turn + 1/2) / 2^32 of a whole turn.
__FOCAL_RANDOM float2 __focal_normal_floats(uint __word, uint __turn) {
#pragma OPENCL FP_CONTRACT OFF
    // The angle is `quarters + rest` quarter turns, with the rest between -1/2 and 1/2.
    uint __quarters = (__turn + 0x20000000u) >> 30;
    float __rest = (float)as_int(__turn << 2 | 2u) * 0x1p-32f;
    float __square = __rest * __rest;

    float __sine = -0.00460214913f;
    __sine = __sine * __square + 0.07968022f;
    __sine = __sine * __square - 0.6459635f;
    __sine = __sine * __square + 1.57079632f;
    __sine = __sine * __rest;

    float __cosine = 0.000906739908f;
    __cosine = __cosine * __square - 0.020861528f;
    __cosine = __cosine * __square + 0.2536694f;
    __cosine = __cosine * __square - 1.2337005f;
    __cosine = __cosine * __square + 1.0f;

    float __across = (__quarters & 1) ? -__sine : __cosine;
    float __up = (__quarters & 1) ? __cosine : __sine;
    float __radius = __focal_root_float(__focal_squared_radius_float(__word));
    __radius = (__quarters & 2) ? -__radius : __radius;
    return (float2)(__radius * __across, __radius * __up);
}

#ifdef cl_khr_fp64
#if __OPENCL_C_VERSION__ < 120
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

__FOCAL_RANDOM double __focal_unit_double(ulong __bits) {
    return (double)(long)(__bits >> 11) * 0x1p-53;
}

__FOCAL_RANDOM double focal_uniform_double(ulong __seed, ulong __position) {
    return __focal_unit_double(focal_random_ulong(__seed, __position));
}

__FOCAL_RANDOM double2 focal_uniform_double2(ulong __seed, ulong __index) {
    ulong2 __both = focal_random_ulong2(__seed, __index);
    return (double2)(__focal_unit_double(__both.s0), __focal_unit_double(__both.s1));
}

// The next three follow those for floats, with 64 bits for the radius and 64 for the angle.

__FOCAL_RANDOM double __focal_squared_radius_double(uint __low_word, uint __high_word) {
#pragma OPENCL FP_CONTRACT OFF
    double __high = (double)__high_word * 0x1p-32;
    double __low = ((double)__low_word + 0.5) * 0x1p-64;
    int __doublings = (int)((0x3FF6A09E667F3BCDL - as_long(__high + __low)) >> 52);
    double __scale = as_double((long)(1023 + __doublings) << 52);
    double __rest = (__high * __scale - 1.0) + __low * __scale;

    double __sum = 0.04867776046696809;
    __sum = __sum * __rest - 0.11300479057775942;
    __sum = __sum * __rest + 0.12417348499252441;
    __sum = __sum * __rest - 0.10815450251484525;
    __sum = __sum * __rest + 0.10697534652590979;
    __sum = __sum * __rest - 0.11650079495648706;
    __sum = __sum * __rest + 0.12533874954513885;
    __sum = __sum * __rest - 0.13347518340204237;
    __sum = __sum * __rest + 0.142843470114166;
    __sum = __sum * __rest - 0.1538368992216915;
    __sum = __sum * __rest + 0.16666684062316203;
    __sum = __sum * __rest - 0.18181853168084075;
    __sum = __sum * __rest + 0.20000000581062571;
    __sum = __sum * __rest - 0.22222221456455524;
    __sum = __sum * __rest + 0.2499999997649564;
    __sum = __sum * __rest - 0.28571428580501157;
    __sum = __sum * __rest + 0.33333333333618564;
    __sum = __sum * __rest - 0.3999999999995077;
    __sum = __sum * __rest + 0.4999999999999887;
    __sum = __sum * __rest - 0.6666666666666674;
    __sum = __sum * __rest + 1.0;
    double __of_rest = __sum * (__rest * __rest) - 2.0 * __rest;
    return (double)__doublings * 1.3862943611198906 + __of_rest;
}

__FOCAL_RANDOM double __focal_root_double(double __square) {
#pragma OPENCL FP_CONTRACT OFF
    double __inverse = as_double(0x5FE6EB50C0000000L - (as_long(__square) >> 1));
    double __halved = 0.5 * __square;
    __inverse = __inverse * (1.5 - __halved * __inverse * __inverse);
    __inverse = __inverse * (1.5 - __halved * __inverse * __inverse);
    __inverse = __inverse * (1.5 - __halved * __inverse * __inverse);
    double __root = __square * __inverse;
    return __root + 0.5 * __inverse * (__square - __root * __root);
}

__FOCAL_RANDOM double2 __focal_normal_doubles(uint4 __words) {
#pragma OPENCL FP_CONTRACT OFF
    uint __quarters = (__words.s3 + 0x20000000u) >> 30;
    double __high = (double)as_int(__words.s3 << 2) * 0x1p-32;
    double __rest = __high + ((double)__words.s2 + 0.5) * 0x1p-62;
    double __square = __rest * __rest;

    double __sine = 5.633933781537854e-08;
    __sine = __sine * __square - 3.59864335298231e-06;
    __sine = __sine * __square + 0.0001604411507421909;
    __sine = __sine * __square - 0.004681754132340976;
    __sine = __sine * __square + 0.07969262624604301;
    __sine = __sine * __square - 0.6459640975062443;
    __sine = __sine * __square + 1.5707963267948966;
    __sine = __sine * __rest;

    double __cosine = -6.329396344967424e-09;
    __cosine = __cosine * __square + 4.710678405505227e-07;
    __cosine = __cosine * __square - 2.5202039028029178e-05;
    __cosine = __cosine * __square + 0.0009192602745468447;
    __cosine = __cosine * __square - 0.020863480763340773;
    __cosine = __cosine * __square + 0.2536695079010478;
    __cosine = __cosine * __square - 1.2337005501361697;
    __cosine = __cosine * __square + 1.0;

    double __across = (__quarters & 1) ? -__sine : __cosine;
    double __up = (__quarters & 1) ? __cosine : __sine;
    double __radius = __focal_root_double(__focal_squared_radius_double(__words.s0, __words.s1));
    __radius = (__quarters & 2) ? -__radius : __radius;
    return (double2)(__radius * __across, __radius * __up);
}

__FOCAL_RANDOM double2 focal_normal_double2(ulong __seed, ulong __index) {
    return __focal_normal_doubles(__focal_random_words(__seed, __index, 2u));
}

__FOCAL_RANDOM double focal_normal_double(ulong __seed, ulong __position) {
    double2 __both = focal_normal_double2(__seed, __position >> 1);
    return (__position & 1) ? __both.s1 : __both.s0;
}
#endif

// These come last so that the user's first declaration doesn't follow text that some devices skip.

__FOCAL_RANDOM float4 focal_normal_float4(ulong __seed, ulong __index) {
    uint4 __words = __focal_random_words(__seed, __index, 1u);
    float2 __first = __focal_normal_floats(__words.s0, __words.s1);
    float2 __second = __focal_normal_floats(__words.s2, __words.s3);
    return (float4)(__first.s0, __first.s1, __second.s0, __second.s1);
}

__FOCAL_RANDOM float focal_normal_float(ulong __seed, ulong __position) {
    uint4 __words = __focal_random_words(__seed, __position >> 2, 1u);
    uint __word = (__position & 2) ? __words.s2 : __words.s0;
    uint __turn = (__position & 2) ? __words.s3 : __words.s1;
    float2 __both = __focal_normal_floats(__word, __turn);
    return (__position & 1) ? __both.s1 : __both.s0;
}

#endif
