// One work-item scans a whole tile. `earlier` holds the inclusive scan of the tiles' totals.
#pragma once

typedef uchar Workspace;

// A result is what came before its block, combined with its own part of the block. So a large float
// doesn't swallow the small ones one by one.
#define BLOCK 128

#if FOCAL_COMBINE == ADD
#include "sums.h"
#endif

// Scans the values that nothing precedes, and returns their total.
static Value scan_first_block(Source source, uint count, Sink sink) {
    Value running = value_at(source, 0);
#if FOCAL_SINK == EXCLUSIVE
    store(sink, 0, 0);
#else
    store(sink, 0, running);
#endif
    for (uint item = 1; item < count; item++) {
        Value next = combine(running, value_at(source, item));
        store(sink, item, FOCAL_SINK == EXCLUSIVE ? running : next);
        running = next;
    }
    return running;
}

// Scans the values that follow `before`, and returns their own total.
static Value scan_block(Source source, ulong start, uint count, Value before, Sink sink) {
#if FOCAL_COMBINE == ADD
    if (count == BLOCK) return sum_block(source.first + start, before, sink + start);
#endif
    Value running = value_at(source, start);
    store(sink, start, FOCAL_SINK == EXCLUSIVE ? before : combine(before, running));
    for (uint item = 1; item < count; item++) {
        Value next = combine(running, value_at(source, start + item));
        store(sink, start + item, combine(before, FOCAL_SINK == EXCLUSIVE ? running : next));
        running = next;
    }
    return running;
}

static void scan_tile(Source source, ulong len, global void* earlier, Sink sink,
                      local Workspace* workspace) {
    ulong tile = get_group_id(0);
    ulong start = tile * TILE;
    uint count = tile_length(len, start);
    uint first_count = min(count, (uint)BLOCK);

    Value before_tile;
    Value within_tile;
    if (tile == 0) {
        within_tile = scan_first_block(source, first_count, sink);
    } else {
        before_tile = ((global const Value*)earlier)[tile - 1];
        within_tile = scan_block(source, start, first_count, before_tile, sink);
    }
    for (uint done = BLOCK; done < count; done += BLOCK) {
        Value before = tile == 0 ? within_tile : combine(before_tile, within_tile);
        Value block = scan_block(source, start + done, min(count - done, (uint)BLOCK), before, sink);
        within_tile = combine(within_tile, block);
    }
}
