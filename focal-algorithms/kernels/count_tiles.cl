#include "common/shape.h"
#include "common/digits.h"

/// Counts the digits of one pass in each tile. `counts` has a row for each digit, so its exclusive
/// sum tells where each tile's keys go.
FIXED_GROUP_SIZE
kernel void count_tiles(ulong len, uint pass,
                        global const void* keys, ulong keys_offset,
                        global void* counts) {
    ulong start = (ulong)get_group_id(0) * TILE;
    uint count = tile_length(len, start);
    global const Bits* in = INPUT(Bits, keys, keys_offset) + start;
    global Count* column = (global Count*)counts + get_group_id(0);
#if FOCAL_PATH == SERIAL
    uint seen[DIGITS] = {0};
    for (uint place = 0; place < count; place++) seen[digit_of(to_rank(in[place]), pass)]++;
    for (uint digit = 0; digit < DIGITS; digit++) column[digit * get_num_groups(0)] = seen[digit];
#else
    local uint seen[DIGITS];
    uint worker = get_local_id(0);
    for (uint digit = worker; digit < DIGITS; digit += GROUP) seen[digit] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint place = worker; place < count; place += GROUP) {
        atomic_inc(&seen[digit_of(to_rank(in[place]), pass)]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint digit = worker; digit < DIGITS; digit += GROUP) {
        column[digit * get_num_groups(0)] = seen[digit];
    }
#endif
}
