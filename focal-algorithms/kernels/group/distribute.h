// A group orders a tile by one digit in local memory, and then writes each digit's keys out together.
//
// Each team has a stretch of the tile, which it reads in ITEMS rounds. A key's slot is its place in
// the ordered tile.
#pragma once

typedef uint Value;

static Value combine(Value left, Value right) {
    return left + right;
}

#include "across.h"
#include "destinations.h"
#include "teams.h"

// Each work-item looks after this many digits in a row.
#define OWN_DIGITS ((DIGITS + GROUP - 1) / GROUP)

typedef struct {
    union {
        Tally tallies[TEAMS * DIGITS];
        Bits ranks[TILE];
        Word words[TILE];
    } reused;
    // For each digit, what turns a slot into a place in the output.
    Count shifts[DIGITS];
    Across across;
    uint tile;
} Workspace;

// Where this work-item's key of round 0 is in the tile.
static uint first_own_place(void) {
    uint worker = get_local_id(0);
    return worker / TEAM * TEAM * ITEMS + worker % TEAM;
}

// A short tile is filled up with the greatest rank, which takes the last slots.
static void read_ranks(global const Bits* keys, uint count, Bits* ranks) {
    uint first = first_own_place();
    global const Bits* own = keys + first;
    if (count == TILE) {
        UNROLLED
        for (uint item = 0; item < ITEMS; item++) ranks[item] = to_rank(own[item * TEAM]);
    } else {
        UNROLLED
        for (uint item = 0; item < ITEMS; item++) {
            ranks[item] = first + item * TEAM < count ? to_rank(own[item * TEAM]) : (Bits)~(Bits)0;
        }
    }
}

static uint count_in_tile(local const Tally* tallies, uint digit) {
    uint count = 0;
    UNROLLED
    for (uint team = 0; team < TEAMS; team++) count += tallies[team * DIGITS + digit].seen;
    return count;
}

// Replaces each team's count of a digit with the first slot of those keys.
static void assign_slots(local Tally* tallies, uint digit, uint first_slot) {
    UNROLLED
    for (uint team = 0; team < TEAMS; team++) {
        uint count = tallies[team * DIGITS + digit].seen;
        tallies[team * DIGITS + digit].seen = first_slot;
        first_slot += count;
    }
}

#if FOCAL_HAS_VALUES
// The values follow their keys one word at a time, so a value may have any size.
static void move_values(global const Opaque* in, global Opaque* out, uint count, const uint* slots,
                        const Count* places, local Word* words) {
    uint worker = get_local_id(0);
    uint first = first_own_place();
    for (uint word = 0; word < FOCAL_WORDS; word++) {
        Word own[ITEMS];
        UNROLLED
        for (uint item = 0; item < ITEMS; item++) {
            own[item] = first + item * TEAM < count ? (in + first)[item * TEAM].words[word] : 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED
        for (uint item = 0; item < ITEMS; item++) words[slots[item]] = own[item];
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED
        for (uint item = 0; item < ITEMS; item++) {
            uint slot = worker + item * GROUP;
            if (slot < count) out[places[item]].words[word] = words[slot];
        }
    }
}
#endif

static void distribute_tile(Arrays arrays, ulong len, uint pass, global Count* counts,
                            global void* totals, local Workspace* workspace) {
    uint worker = get_local_id(0);
    local Tally* tallies = workspace->reused.tallies;
    local Tally* teams_tallies = tallies + worker / TEAM * DIGITS;
    Tally none = {0};
    for (uint digit = worker % TEAM; digit < DIGITS; digit += TEAM) teams_tallies[digit] = none;
    ulong tile = own_tile(totals, pass, &workspace->tile);
    ulong start = tile * TILE;
    uint count = tile_length(len, start);

    Bits ranks[ITEMS];
    uint slots[ITEMS];
    read_ranks(arrays.keys + start, count, ranks);
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED
    for (uint item = 0; item < ITEMS; item++) {
        slots[item] = number_in_team(digit_of(ranks[item], pass), teams_tallies);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint first_digit = worker * OWN_DIGITS;
    uint digit_counts[OWN_DIGITS];
    uint own_count = 0;
    for (uint own = 0; own < OWN_DIGITS && first_digit + own < DIGITS; own++) {
        digit_counts[own] = count_in_tile(tallies, first_digit + own);
        own_count += digit_counts[own];
        announce(counts, pass, tile, first_digit + own, digit_counts[own]);
    }
    scan_across_group(own_count, &workspace->across);
    uint first_slot = workspace->across.scanned[worker] - own_count;
    for (uint own = 0; own < OWN_DIGITS && first_digit + own < DIGITS; own++) {
        assign_slots(tallies, first_digit + own, first_slot);
        workspace->shifts[first_digit + own] = -(Count)first_slot;
        first_slot += digit_counts[own];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    UNROLLED
    for (uint item = 0; item < ITEMS; item++) {
        slots[item] += teams_tallies[digit_of(ranks[item], pass)].seen;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED
    for (uint item = 0; item < ITEMS; item++) workspace->reused.ranks[slots[item]] = ranks[item];
    for (uint own = 0; own < OWN_DIGITS && first_digit + own < DIGITS; own++) {
        uint digit = first_digit + own;
        workspace->shifts[digit] += destination(counts, totals, pass, tile, digit, digit_counts[own]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    Count places[ITEMS];
    UNROLLED
    for (uint item = 0; item < ITEMS; item++) {
        uint slot = worker + item * GROUP;
        Bits rank = workspace->reused.ranks[slot];
        places[item] = workspace->shifts[digit_of(rank, pass)] + slot;
        if (slot < count) arrays.keys_out[places[item]] = from_rank(rank);
    }
#if FOCAL_HAS_VALUES
    move_values(arrays.values + start, arrays.values_out, count, slots, places,
                workspace->reused.words);
#endif
}
