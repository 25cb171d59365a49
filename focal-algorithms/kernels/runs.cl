#include "common/scan.h"

/// Writes the key and the sum of each run of equal keys, and the number of runs.
FIXED_GROUP_SIZE
kernel void sum_runs(ulong len,
                     global const void* keys, ulong keys_offset,
                     global const void* values, ulong values_offset,
                     global void* earlier,
                     global void* run_keys, global void* run_sums, global ulong* run_count) {
    local Workspace workspace;
    Source source = source_at(keys, keys_offset, values, values_offset);
    Sink sink = {len, source.first, (global Bits*)run_keys, (global Addend*)run_sums, run_count};
    scan_tile(source, len, earlier, sink, &workspace);
}
