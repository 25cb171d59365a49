#include "common/shape.h"
#include "common/digits.h"
#include "common/opaque.h"

// The arrays of one pass. Without FOCAL_HAS_VALUES, those of the values are null.
typedef struct {
    global const Bits* keys;
    global const Opaque* values;
    global Bits* keys_out;
    global Opaque* values_out;
} Arrays;

#if FOCAL_PATH == SERIAL
#include "serial/distribute.h"
#else
#include "group/distribute.h"
#endif

/// One pass of a stable radix sort. See group/destinations.h for `counts` and `totals`.
FIXED_GROUP_SIZE
kernel void distribute(ulong len, uint pass,
                       global const void* keys, ulong keys_offset,
                       global const void* values, ulong values_offset,
                       global void* counts, global void* totals,
                       global void* keys_out, ulong keys_out_offset,
                       global void* values_out, ulong values_out_offset) {
    local Workspace workspace;
    Arrays arrays = {
        INPUT(Bits, keys, keys_offset),
        INPUT(Opaque, values, values_offset),
        OUTPUT(Bits, keys_out, keys_out_offset),
        OUTPUT(Opaque, values_out, values_out_offset),
    };
    distribute_tile(arrays, len, pass, (global Count*)counts, totals, &workspace);
}
