// Kernels whose sizes and widths are chosen at run time.
#include "widths.h"

#ifndef PER_ITEM
#define PER_ITEM 1
#endif
#ifndef TAU
#define TAU 1.0f
#endif
#define TWICE (2 * PER_ITEM)
#define HUGE_MASK 0xffffffffffffffffUL
enum { THRICE = 3 * PER_ITEM };

kernel void fill_tiles(global int* out) {
    for (int i = 0; i < PER_ITEM; i++) {
        out[get_global_id(0) * PER_ITEM + i] = PER_ITEM;
    }
}

kernel void double_vectors(global const floatV* x, global floatV* y) {
    y[get_global_id(0)] = 2 * x[get_global_id(0)];
}

kernel void through_local(local floatV* scratch, global floatV* y) {
    scratch[get_local_id(0)] = y[get_global_id(0)];
    y[get_global_id(0)] = scratch[get_local_id(0)] + 1;
}

kernel void vector_value(floatV step, global float* out) {
    out[0] = sizeof(step);
}

kernel void describe_tau(global float* out) {
    out[0] = TAU;
    out[1] = 1 / TAU;
    out[2] = sizeof(TAU);
}

kernel void optional(global int* out
#ifdef WITH_BIAS
    , int bias
#endif
) {
    out[0] = 1;
}

// It reaches one element further with `SPILL`.
kernel void spill(global int* out) {
#ifdef SPILL
    out[get_global_id(0) + 1] = 1;
#else
    out[get_global_id(0)] = 1;
#endif
}

#ifdef EXPLODE
#define TEN(x) x x x x x x x x x x
kernel void explode(global int* out) {
    TEN(TEN(TEN(TEN(TEN(TEN(TEN(TEN(TEN(out[0]++;)))))))))
}
#endif

#ifdef LATE_DEFAULT
#undef PER_ITEM
#define PER_ITEM 1
#endif

#ifdef WITH_BROKEN_CONTRACT
/// @requires len(no_such_parameter) > 0
kernel void broken_contract(global int* out) {}
#endif
