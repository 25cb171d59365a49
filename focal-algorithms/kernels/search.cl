#include "common/shape.h"
#include "common/order.h"

// A work-item runs this many searches in step, so that their loads overlap. It divides ITEMS.
#if FOCAL_PATH == SERIAL
#define LANES 16
#else
#define LANES ITEMS
#endif

// Each search takes the same steps, and stays within `sorted` whatever that holds.
static void search_in_step(global const Bits* sorted, ulong len, const Bits* ranks, ulong* found) {
    // Each lane's answer is one of `candidates` positions, of which `found` has the first.
    for (ulong candidates = len + 1; candidates > 1; candidates -= candidates / 2) {
        ulong step = candidates / 2;
        #pragma unroll
        for (uint lane = 0; lane < LANES; lane++) {
            ulong is_below = to_rank(sorted[found[lane] + step - 1]) < ranks[lane];
            found[lane] += step & -is_below;
        }
    }
}

/// Finds, for each needle, the first position in `sorted` whose element is not below it. The host
/// declares `Position`.
FIXED_GROUP_SIZE
kernel void search_sorted(ulong len, global const void* needles, ulong needles_offset,
                          ulong sorted_len, global const void* sorted, ulong sorted_offset,
                          global void* positions) {
    ulong start = (ulong)get_group_id(0) * TILE;
    uint count = tile_length(len, start);
    global const Bits* in = INPUT(Bits, needles, needles_offset) + start;
    global Position* out = (global Position*)positions + start;
    for (uint first = get_local_id(0); first < count; first += LANES * GROUP) {
        Bits ranks[LANES];
        ulong found[LANES];
        #pragma unroll
        for (uint lane = 0; lane < LANES; lane++) {
            ranks[lane] = to_rank(in[min(first + lane * GROUP, count - 1)]);
            found[lane] = 0;
        }
        search_in_step(INPUT(Bits, sorted, sorted_offset), sorted_len, ranks, found);
        #pragma unroll
        for (uint lane = 0; lane < LANES; lane++) {
            uint place = first + lane * GROUP;
            if (place < count) out[place] = (Position)found[lane];
        }
    }
}
