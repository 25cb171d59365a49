#include "common/shape.h"
#include "common/digits.h"
#include "group/sweep.h"

/// Counts the digits of all passes at once, for the path on which groups wait for each other. It also
/// clears the rows of the first pass. Any number of groups share the tiles.
FIXED_GROUP_SIZE
kernel void count_passes(ulong len, global const void* keys, ulong keys_offset,
                         global void* totals, global void* rows, ulong row_count) {
    local uint seen[PASSES * DIGITS];
    uint worker = get_local_id(0);
    for (uint bin = worker; bin < PASSES * DIGITS; bin += GROUP) seen[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    ulong workers = (ulong)get_num_groups(0) * GROUP;
    for (ulong index = get_global_id(0); index < row_count * DIGITS; index += workers) {
        ((global Count*)rows)[index] = 0;
    }

    for (ulong start = (ulong)get_group_id(0) * TILE; start < len; start += workers * ITEMS) {
        global const Bits* own = INPUT(Bits, keys, keys_offset) + start + worker;
        uint count = tile_length(len, start);
        Bits ranks[ITEMS];
        UNROLLED
        for (uint item = 0; item < ITEMS; item++) {
            ranks[item] = worker + item * GROUP < count ? to_rank(own[item * GROUP]) : 0;
        }
        UNROLLED
        for (uint item = 0; item < ITEMS; item++) {
            if (worker + item * GROUP >= count) break;
            UNROLLED
            for (uint pass = 0; pass < PASSES; pass++) {
                atomic_inc(&seen[pass * DIGITS + digit_of(ranks[item], pass)]);
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint bin = worker; bin < PASSES * DIGITS; bin += GROUP) {
        if (seen[bin] > 0) atom_add(&((global Totals*)totals)->of_digit[bin], (ulong)seen[bin]);
    }
}
