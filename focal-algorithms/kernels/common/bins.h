// Finds a number's bin. src/bins.rs works out the constants, and explains them.
#pragma once

#include "order.h"

// It holds a float as its bits.
typedef struct {
    ulong bins;
    // The ranks that are counted: the first, and how far the last is from it.
    ulong first;
    ulong last_offset;
    // For integers: the bins for each value, as a whole number and two words of a fraction.
    ulong whole;
    ulong fraction_high;
    ulong fraction_low;
    // For floats.
    ulong origin;
    ulong scale;
    long shift;
} Binning;

static Bits offset_of(Bits bits, Binning binning) {
    return to_rank(bits) - (Bits)binning.first;
}

// Ranks tell a denormal from zero on every device, and leave out the NaNs.
static bool is_counted(Bits bits, Binning binning) {
    return offset_of(bits, binning) <= (Bits)binning.last_offset;
}

#if FOCAL_KIND == FLOAT
#if FOCAL_BYTES == 4
#define AS_REAL as_float
#define AS_BITS as_uint
#define FRACTION_BITS 23
#define BIAS 127
#else
#define AS_REAL as_double
#define AS_BITS as_ulong
#define FRACTION_BITS 52
#define BIAS 1023
#endif

#define LEADING_ONE ((Bits)1 << FRACTION_BITS)

// The number times 2 to the power of `shift`, or zero if that is close to the denormals. No denormal
// gets into the arithmetic, where a device might flush it.
static Real shifted(Bits bits, int shift) {
    int old_exponent = (int)((bits & ~SIGN) >> FRACTION_BITS);
    Bits significand = (bits & (LEADING_ONE - 1)) | (old_exponent > 0 ? LEADING_ONE : 0);
    Bits normal = AS_BITS((Real)significand);
    int unit_exponent = max(old_exponent, 1) - BIAS - FRACTION_BITS;
    int exponent = (int)(normal >> FRACTION_BITS) + unit_exponent + shift;
    if (significand == 0 || exponent < FRACTION_BITS + 4) return 0;
    return AS_REAL((bits & SIGN) | (Bits)exponent << FRACTION_BITS | (normal & (LEADING_ONE - 1)));
}

static uint bin_of(Bits bits, Binning binning) {
    Real value = FOCAL_SHIFTS ? shifted(bits, (int)binning.shift) : AS_REAL(bits);
    Real place = (value - AS_REAL((Bits)binning.origin)) * AS_REAL((Bits)binning.scale);
    Real last_bin = (Real)(int)(binning.bins - 1);
    return (int)(place < last_bin ? place : last_bin);
}
#else
// The offset times the fraction, rounded down.
static uint part_of(Bits offset, Binning binning) {
#if FOCAL_BYTES == 8
    ulong middle = offset * binning.fraction_high;
    bool carries = middle + mul_hi(offset, binning.fraction_low) < middle;
    return (uint)mul_hi(offset, binning.fraction_high) + carries;
#elif FOCAL_BYTES == 4
    ulong carried = (ulong)offset * (uint)binning.fraction_low >> 32;
    return (uint)(((ulong)offset * (uint)binning.fraction_high + carried) >> 32);
#else
    uint carried = (uint)offset * (uint)binning.fraction_low >> 8 * FOCAL_BYTES;
    return ((uint)offset * (uint)binning.fraction_high + carried) >> 8 * FOCAL_BYTES;
#endif
}

static uint bin_of(Bits bits, Binning binning) {
    Bits offset = offset_of(bits, binning);
    return (uint)offset * (uint)binning.whole + part_of(offset, binning);
}
#endif
