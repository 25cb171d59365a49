// Maps a number's bits to an unsigned integer that sorts as the number does. Floats get the order of
// Rust's `total_cmp`. The host declares `Bits`.
#pragma once

#define UNSIGNED 1
#define SIGNED 2
#define FLOAT 3

#define SIGN_SHIFT (8 * sizeof(Bits) - 1)
#define SIGN ((Bits)((Bits)1 << SIGN_SHIFT))

static Bits to_rank(Bits bits) {
#if FOCAL_KIND == FLOAT
    Bits ones_if_negative = -(bits >> SIGN_SHIFT);
    return bits ^ (ones_if_negative | SIGN);
#elif FOCAL_KIND == SIGNED
    return bits ^ SIGN;
#else
    return bits;
#endif
}

static Bits from_rank(Bits rank) {
#if FOCAL_KIND == FLOAT
    Bits ones_if_negative = (rank >> SIGN_SHIFT) - 1;
    return rank ^ (ones_if_negative | SIGN);
#else
    return to_rank(rank);
#endif
}
