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

// The digits of the slots that a work-item writes out, four to a register.
typedef struct {
    uint packed[(ITEMS + 3) / 4];
} SlotDigits;

// Writes the ordered tile out.
static SlotDigits write_keys(global Bits* out, uint count, uint pass,
                             local const Workspace* workspace) {
    SlotDigits digits = {{0}};
    UNROLLED
    for (uint item = 0; item < ITEMS; item++) {
        uint slot = get_local_id(0) + item * GROUP;
        Bits rank = workspace->reused.ranks[slot];
        uint digit = digit_of(rank, pass);
        if (slot < count) out[(Count)(workspace->shifts[digit] + slot)] = from_rank(rank);
        digits.packed[item / 4] |= digit << item % 4 * 8;
    }
    return digits;
}

static void read_words(global const Opaque* values, uint count, uint word, Word* words) {
    uint first = first_own_place();
    global const Opaque* own = values + first;
    UNROLLED
    for (uint item = 0; item < ITEMS; item++) {
        words[item] = first + item * TEAM < count ? own[item * TEAM].words[word] : 0;
    }
}

// The values follow their keys one word at a time, so a value may have any size.
static void write_words(const Word* words, const uint* slots, SlotDigits digits, global Opaque* out,
                        uint count, uint word, local Workspace* workspace) {
#if FOCAL_PATH == WARPS
    // Otherwise the compiler unpacks the digits early, and runs short of registers.
    UNROLLED
    for (uint four = 0; four < (ITEMS + 3) / 4; four++) {
        __asm__ volatile("" : "+r"(digits.packed[four]));
    }
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED
    for (uint item = 0; item < ITEMS; item++) workspace->reused.words[slots[item]] = words[item];
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED
    for (uint item = 0; item < ITEMS; item++) {
        uint slot = get_local_id(0) + item * GROUP;
        uint digit = digits.packed[item / 4] >> item % 4 * 8 & (DIGITS - 1);
        Count place = workspace->shifts[digit] + slot;
        if (slot < count) out[place].words[word] = workspace->reused.words[slot];
    }
}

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
#if FOCAL_HAS_VALUES
    // These loads are under way while the group waits for its destinations.
    Word words[ITEMS];
    read_words(arrays.values + start, count, 0, words);
#endif
    for (uint own = 0; own < OWN_DIGITS && first_digit + own < DIGITS; own++) {
        uint digit = first_digit + own;
        workspace->shifts[digit] += destination(counts, totals, pass, tile, digit, digit_counts[own]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    SlotDigits digits = write_keys(arrays.keys_out, count, pass, workspace);
#if FOCAL_HAS_VALUES
    for (uint word = 0; word < FOCAL_WORDS; word++) {
        if (word > 0) read_words(arrays.values + start, count, word, words);
        write_words(words, slots, digits, arrays.values_out, count, word, workspace);
    }
#endif
}
