// One work-item sends a tile's keys to their places. `counts` holds the exclusive sum of what
// `count_tiles` wrote.
#pragma once

typedef uchar Workspace;

// A CPU doesn't foresee the writes of 256 streams. The line after `place` may lie past the array,
// which does a prefetch no harm.
static void fetch_next_line(global const void* place) {
#if FOCAL_IS_CPU && defined(__has_builtin)
#if __has_builtin(__builtin_prefetch)
    __builtin_prefetch((const void*)((size_t)place + 64), 1);
#endif
#endif
}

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
        fetch_next_line(arrays.keys_out + place);
#if FOCAL_HAS_VALUES
        arrays.values_out[place] = arrays.values[index];
        fetch_next_line(arrays.values_out + place);
#endif
    }
}
