// What the kernels of a sort share, on the path where groups wait for each other.
#pragma once

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

#define PASSES sizeof(Bits)

// It starts as zeros.
typedef struct {
    ulong of_digit[PASSES * DIGITS];
    uint tickets[PASSES];
} Totals;
