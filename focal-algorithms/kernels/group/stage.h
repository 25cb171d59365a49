// Brings a tile into local memory, so that each work-item can take ITEMS values in a row although
// neighbouring work-items read neighbouring addresses. ITEMS is odd, which avoids bank conflicts.
#pragma once

// A short tile is filled up with its last value, so the user's function sees no garbage.
static void stage_tile(Source source, ulong start, uint count, local Value* tile) {
    uint worker = get_local_id(0);
    if (count == TILE) {
        Value values[ITEMS];
        UNROLLED
        for (uint item = 0; item < ITEMS; item++) {
            values[item] = value_at(source, start + worker + item * GROUP);
        }
        UNROLLED
        for (uint item = 0; item < ITEMS; item++) tile[worker + item * GROUP] = values[item];
    } else {
        for (uint place = worker; place < TILE; place += GROUP) {
            tile[place] = value_at(source, start + min(place, count - 1));
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Combines those of this work-item's values that are among the tile's first `count`.
static Value fold_own(local const Value* tile, uint count) {
    uint first = get_local_id(0) * ITEMS;
    Value total = tile[first];
    UNROLLED
    for (uint item = 1; item < ITEMS; item++) {
        if (first + item < count) total = combine(total, tile[first + item]);
    }
    return total;
}
