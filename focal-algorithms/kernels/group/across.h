// Scans one `Value` from each work-item of a group.
#pragma once

#if FOCAL_PATH == WARPS
#include "warp.h"

#define VALUE_WORDS ((sizeof(Value) + 3) / 4)

typedef union {
    uint words[VALUE_WORDS];
    Value value;
} ValueWords;

static Value scan_across_warp(Value own) {
    UNROLLED
    for (uint distance = 1; distance < WARP; distance *= 2) {
        ValueWords below = {{0}};
        below.value = own;
        UNROLLED
        for (uint word = 0; word < VALUE_WORDS; word++) {
            below.words[word] = word_from_below(below.words[word], distance);
        }
        if (lane_in_warp() >= distance) own = combine(below.value, own);
    }
    return own;
}

typedef struct {
    Value scanned[GROUP];
    Value warp_totals[GROUP / WARP];
} Across;

// Leaves the inclusive scan in `across->scanned`, and ends with a barrier.
static void scan_across_group(Value own, local Across* across) {
    uint own_warp = get_local_id(0) / WARP;
    own = scan_across_warp(own);
    if (lane_in_warp() == WARP - 1) across->warp_totals[own_warp] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED
    for (int warp = GROUP / WARP - 2; warp >= 0; warp--) {
        if (warp < own_warp) own = combine(across->warp_totals[warp], own);
    }
    across->scanned[get_local_id(0)] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
}
#else
typedef struct {
    Value scanned[GROUP];
} Across;

// Leaves the inclusive scan in `across->scanned`, and ends with a barrier.
static void scan_across_group(Value own, local Across* across) {
    uint worker = get_local_id(0);
    across->scanned[worker] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint distance = 1; distance < GROUP; distance *= 2) {
        if (worker >= distance) own = combine(across->scanned[worker - distance], own);
        barrier(CLK_LOCAL_MEM_FENCE);
        across->scanned[worker] = own;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
#endif
