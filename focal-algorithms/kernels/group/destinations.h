// How a group learns where its first key of each digit goes.
#pragma once

#if FOCAL_PATH != WARPS
// Earlier launches have left that in `counts`, with a row for each digit. `totals` is null.

static ulong own_tile(global void* totals, uint pass, local uint* shared) {
    return get_group_id(0);
}

static void announce(global Count* counts, uint pass, ulong tile, uint digit, uint count) {}

static Count destination(global Count* counts, global void* totals, uint pass, ulong tile,
                         uint digit, uint count) {
    return counts[digit * get_num_groups(0) + tile];
}
#else
// The groups of this launch pass their counts on, so a pass reads the keys only once.
//
// `counts` has a row for each tile. An entry is first zero, then the tile's own count, and at last
// the place where the next tile's keys go. A group adds up the entries before its own, until it meets
// such a place. There are two sets of rows: a pass uses one, and clears the other for the next pass.

#include "sweep.h"
#include "ticket.h"

#define IS_PLACE ((Count)1 << (8 * sizeof(Count) - 1))
#define IS_COUNT (IS_PLACE >> 1)
#define NUMBER (IS_COUNT - 1)

// The rows that are read at once. One after another would take too long.
#define WINDOW 3

static volatile global Count* entry_at(global Count* counts, uint pass, uint tile, uint digit) {
    return counts + ((ulong)(pass % 2) * get_num_groups(0) + tile) * DIGITS + digit;
}

static ulong own_tile(global void* totals, uint pass, local uint* shared) {
    return take_ticket(&((global Totals*)totals)->tickets[pass], shared);
}

static void announce(global Count* counts, uint pass, uint tile, uint digit, uint count) {
    if (tile > 0) *entry_at(counts, pass, tile, digit) = IS_COUNT | count;
    *entry_at(counts, pass + 1, tile, digit) = 0;
}

static Count keys_with_lower_digits(global const Totals* totals, uint pass, uint digit) {
    Count sum = 0;
    #pragma unroll 32
    for (uint lower = 0; lower < digit; lower++) sum += totals->of_digit[pass * DIGITS + lower];
    return sum;
}

// Row 0 never holds a count, so the search ends there at the latest.
static Count look_back(volatile global Count* column, uint tile) {
    Count sum = 0;
    for (int row = tile - 1;;) {
        Count entries[WINDOW];
        UNROLLED
        for (int back = 0; back < WINDOW; back++) {
            entries[back] = column[(ulong)max(row - back, 0) * DIGITS];
        }
        UNROLLED
        for (int back = 0; back < WINDOW; back++) {
            if (entries[back] == 0) break;
            sum += entries[back] & NUMBER;
            if (entries[back] & IS_PLACE) return sum;
            row--;
        }
    }
}

static Count destination(global Count* counts, global void* totals, uint pass, uint tile,
                         uint digit, uint count) {
    Count place = tile == 0 ? keys_with_lower_digits((global const Totals*)totals, pass, digit)
                            : look_back(entry_at(counts, pass, 0, digit), tile);
    *entry_at(counts, pass, tile, digit) = IS_PLACE | (place + count);
    return place;
}
#endif
