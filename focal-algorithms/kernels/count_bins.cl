#include "common/shape.h"
#include "common/bins.h"

#if FOCAL_COUNTS_LOCALLY
#define COUNTER local uint
#else
#define COUNTER global uint
#endif

// The counters of neighbouring bins are `stride` apart.
static void count_one(Bits bits, Binning binning, COUNTER* counters, uint stride) {
    if (is_counted(bits, binning)) atomic_inc(&counters[bin_of(bits, binning) * stride]);
}

// Any number of groups share the tiles.
static void count_own(global const Bits* in, ulong len, Binning binning,
                      COUNTER* counters, uint stride) {
    ulong workers = (ulong)get_num_groups(0) * GROUP;
    ulong whole_tiles_end = len - len % TILE;
    for (ulong start = (ulong)get_group_id(0) * TILE; start < whole_tiles_end;
         start += workers * ITEMS) {
        global const Bits* own = in + start + get_local_id(0);
        Bits loaded[ITEMS];
        UNROLLED
        for (uint item = 0; item < ITEMS; item++) loaded[item] = own[item * GROUP];
        UNROLLED
        for (uint item = 0; item < ITEMS; item++) count_one(loaded[item], binning, counters, stride);
    }
    for (ulong place = whole_tiles_end + get_global_id(0); place < len; place += workers) {
        count_one(in[place], binning, counters, stride);
    }
}

/// The histogram for groups, which adds to `counts`. With FOCAL_COUNTS_LOCALLY, `seen` has `copies`
/// counters for each bin, so that neighbouring work-items rarely meet. That is a power of two.
FIXED_GROUP_SIZE
kernel void count_bins(ulong len, global const void* elements, ulong elements_offset,
                       Binning binning, local uint* seen, uint copies, global uint* counts) {
    global const Bits* in = INPUT(Bits, elements, elements_offset);
#if FOCAL_COUNTS_LOCALLY
    uint worker = get_local_id(0);
    uint bins = (uint)binning.bins;
    for (uint counter = worker; counter < bins * copies; counter += GROUP) seen[counter] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    count_own(in, len, binning, seen + (worker & (copies - 1)), copies);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint bin = worker; bin < bins; bin += GROUP) {
        uint total = 0;
        for (uint copy = 0; copy < copies; copy++) {
            // Neighbours begin in different banks.
            total += seen[bin * copies + ((bin + copy) & (copies - 1))];
        }
        if (total > 0) atomic_add(&counts[bin], total);
    }
#else
    count_own(in, len, binning, counts, 1);
#endif
}
