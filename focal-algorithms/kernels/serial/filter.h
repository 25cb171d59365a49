// One work-item filters a whole tile. `earlier` holds the inclusive scan of the tiles' counts.
#pragma once

typedef uchar Workspace;

static void filter_tile(global const Element* in, ulong len, global void* earlier,
                        global Element* out, global ulong* kept, local Workspace* workspace) {
    global const ulong* ends = (global const ulong*)earlier;
    ulong tile = get_group_id(0);
    ulong start = tile * TILE;
    uint count = tile_length(len, start);
    bool is_last = start + count == len;
    ulong next = tile == 0 ? 0 : ends[tile - 1];
    ulong end = is_last ? len : ends[tile];

    // A branch on the test would often be mispredicted. So each element is written, and the next one
    // overwrites it if it fails.
    for (uint item = 0; item < count && next < end; item++) {
        Element element = in[start + item];
        out[next] = element;
        next += users_test(element) != 0;
    }
    if (is_last) *kept = next;
}
