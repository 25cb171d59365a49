// A group filters a tile. It packs the kept elements in local memory, and writes them out together.
#pragma once

#include "earlier.h"

typedef struct {
    Element tile[TILE];
    Across across;
    Earlier earlier;
} Workspace;

static void stage_elements(global const Element* in, uint count, local Element* tile) {
    uint worker = get_local_id(0);
    if (count == TILE) {
        Element elements[ITEMS];
        UNROLLED
        for (uint item = 0; item < ITEMS; item++) elements[item] = (in + worker)[item * GROUP];
        UNROLLED
        for (uint item = 0; item < ITEMS; item++) tile[worker + item * GROUP] = elements[item];
    } else {
        for (uint place = worker; place < TILE; place += GROUP) tile[place] = in[min(place, count - 1)];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

static void filter_tile(global const Element* in, ulong len, global void* earlier,
                        global Element* out, global ulong* kept, local Workspace* workspace) {
    uint worker = get_local_id(0);
    ulong tile = own_tile(earlier, &workspace->earlier);
    ulong start = tile * TILE;
    uint count = tile_length(len, start);
    stage_elements(in + start, count, workspace->tile);

    Element own[ITEMS];
    // One bit for each of `own`.
    uint passes = 0;
    UNROLLED
    for (uint item = 0; item < ITEMS; item++) {
        own[item] = workspace->tile[worker * ITEMS + item];
        if (users_test(own[item]) != 0) passes |= 1U << item;
    }
    uint own_count = min(sub_sat(count, worker * ITEMS), (uint)ITEMS);
    passes &= (1U << own_count) - 1;
    scan_across_group(popcount(passes), &workspace->across);
    uint kept_here = workspace->across.scanned[GROUP - 1];

    uint next = workspace->across.scanned[worker] - popcount(passes);
    UNROLLED
    for (uint item = 0; item < ITEMS; item++) {
        if (passes & 1U << item) workspace->tile[next++] = own[item];
    }
    ulong before = total_before(earlier, tile, kept_here, &workspace->earlier);
    if (tile == 0) before = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint place = worker; place < kept_here; place += GROUP) {
        out[before + place] = workspace->tile[place];
    }
    if (worker == 0 && start + count == len) *kept = before + kept_here;
}
