// One work-item sends a tile's keys to their places. `counts` holds the exclusive sum of what
// `count_tiles` wrote.
#pragma once

typedef uchar Workspace;

static void distribute_tile(Arrays arrays, ulong len, uint pass, global Count* counts,
                            global void* totals, local Workspace* workspace) {
    Count next[DIGITS];
    for (uint digit = 0; digit < DIGITS; digit++) {
        next[digit] = counts[digit * get_num_groups(0) + get_group_id(0)];
    }
    ulong start = (ulong)get_group_id(0) * TILE;
    ulong end = start + tile_length(len, start);
    for (ulong index = start; index < end; index++) {
        Bits key = arrays.keys[index];
        Count place = next[digit_of(to_rank(key), pass)]++;
        arrays.keys_out[place] = key;
#if FOCAL_HAS_VALUES
        arrays.values_out[place] = arrays.values[index];
#endif
    }
}
