// Fills an array with random numbers. A tile is made of blocks here, and not of elements.
//
// `FOCAL_DRAW` is the header's function that gives a block, as a `FOCAL_DRAWN` of `FOCAL_LANES` lanes.
// `FOCAL_BLOCK` is the vector of as many `Value`s.
#include <focal/random.h>

#include "common/shape.h"

#define LANES FOCAL_LANES

#if LANES == 4
#define EACH_LANE(action) action(0), action(1), action(2), action(3)
#else
#define EACH_LANE(action) action(0), action(1)
#endif

// Ways to store a lane of `drawn`, a block that starts at `out[at]`. The first block may start
// before the array. Then `at` has wrapped round, so the one comparison tests both ends.
#define AS_VALUE(lane) (Value)drawn.s##lane
#define STORE(lane) out[at + lane] = AS_VALUE(lane)
#define STORE_IF_INSIDE(lane) store_if_inside(out, len, at + lane, AS_VALUE(lane))

static void store_if_inside(global Value* out, ulong len, ulong at, Value value) {
    if (at < len) out[at] = value;
}

// Whether the `count` elements from `at` on are all among the first `len`.
static bool are_inside(ulong at, ulong count, ulong len) {
    return at < len && count <= len - at;
}

#if FOCAL_PATH == SERIAL
static void fill_tile(ulong seed, ulong first_block, ulong start, ulong len, global Value* out) {
    if (are_inside(start, TILE * LANES, len)) {
        // The compiler vectorises this loop across blocks, but only if it stores scalars.
        for (ulong block = 0; block < TILE; block++) {
            ulong at = start + block * LANES;
            FOCAL_DRAWN drawn = FOCAL_DRAW(seed, first_block + block);
            EACH_LANE(STORE);
        }
        return;
    }
    ulong count = min((len - start + LANES - 1) / LANES, (ulong)TILE);
    for (ulong block = 0; block < count; block++) {
        ulong at = start + block * LANES;
        FOCAL_DRAWN drawn = FOCAL_DRAW(seed, first_block + block);
        EACH_LANE(STORE_IF_INSIDE);
    }
}
#else
static void fill_tile(ulong seed, ulong first_block, ulong start, ulong len, global Value* out) {
    bool is_aligned = ((size_t)out + start * sizeof(Value)) % sizeof(FOCAL_BLOCK) == 0;
    if (is_aligned && are_inside(start, TILE * LANES, len)) {
        global FOCAL_BLOCK* blocks = (global FOCAL_BLOCK*)(out + start);
        UNROLLED
        for (uint item = 0; item < ITEMS; item++) {
            uint block = get_local_id(0) + item * GROUP;
            FOCAL_DRAWN drawn = FOCAL_DRAW(seed, first_block + block);
            blocks[block] = (FOCAL_BLOCK)(EACH_LANE(AS_VALUE));
        }
        return;
    }
    for (uint block = get_local_id(0); block < TILE; block += GROUP) {
        ulong at = start + block * LANES;
        FOCAL_DRAWN drawn = FOCAL_DRAW(seed, first_block + block);
        EACH_LANE(STORE_IF_INSIDE);
    }
}
#endif

/// Writes the `len` numbers from the position `first` on, which counts elements.
FIXED_GROUP_SIZE
kernel void fill_random(ulong seed, ulong first, ulong len, global void* out, ulong out_offset) {
    ulong earlier_blocks = (ulong)get_group_id(0) * TILE;
    ulong start = earlier_blocks * LANES - first % LANES;
    fill_tile(seed, first / LANES + earlier_blocks, start, len, OUTPUT(Value, out, out_offset));
}
