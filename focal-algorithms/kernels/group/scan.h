// A group scans a tile.
#pragma once

#include "earlier.h"
#include "stage.h"

typedef struct {
    Value tile[TILE];
    Across across;
    Earlier earlier;
} Workspace;

// Scans this work-item's values in place. They are first combined with each other, so that a large
// float in `before` doesn't swallow them one by one.
static void scan_own(local Value* own, bool has_before, Value before) {
    Value running = own[0];
#if FOCAL_SINK == EXCLUSIVE
    own[0] = has_before ? before : 0;
#else
    if (has_before) own[0] = combine(before, running);
#endif
    UNROLLED
    for (uint item = 1; item < ITEMS; item++) {
        Value next = combine(running, own[item]);
        Value result = FOCAL_SINK == EXCLUSIVE ? running : next;
        own[item] = has_before ? combine(before, result) : result;
        running = next;
    }
}

static void scan_tile(Source source, ulong len, global void* earlier, Sink sink,
                      local Workspace* workspace) {
    uint worker = get_local_id(0);
    ulong tile = own_tile(earlier, &workspace->earlier);
    ulong start = tile * TILE;
    uint count = tile_length(len, start);

    stage_tile(source, start, count, workspace->tile);
    scan_across_group(fold_own(workspace->tile, TILE), &workspace->across);
    local const Value* scanned = workspace->across.scanned;
    Value before = total_before(earlier, tile, scanned[GROUP - 1], &workspace->earlier);
    if (worker > 0) before = tile > 0 ? combine(before, scanned[worker - 1]) : scanned[worker - 1];
    scan_own(workspace->tile + worker * ITEMS, tile > 0 || worker > 0, before);
    // A scan in place overwrites the last value, which other work-items have read as filling.
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    UNROLLED
    for (uint item = 0; item < ITEMS; item++) {
        uint place = worker + item * GROUP;
        if (place < count) store(sink, start + worker + item * GROUP, workspace->tile[place]);
    }
}
