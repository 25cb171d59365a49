// How a group learns the total of all the tiles before its own, from the buffer `earlier`.
#pragma once

#include "across.h"

#if FOCAL_PATH != WARPS
// Earlier launches have put the inclusive scan of the tiles' totals there.

typedef uchar Earlier;

static ulong own_tile(global void* earlier, local Earlier* shared) {
    return get_group_id(0);
}

// For tile 0, the result has no meaning.
static Value total_before(global void* earlier, ulong tile, Value total, local Earlier* shared) {
    return tile == 0 ? total : ((global const Value*)earlier)[tile - 1];
}
#else
// The groups of this launch pass their totals on, so the input is read only once.
//
// The totals form a tree. Level 0 has one node for each tile, and each further level has one for each
// 32 of the level below. What precedes a tile is then at most 31 nodes of each level. The tree is the
// same in every run, so a float is rounded in the same way. The buffer starts as zeros. It holds the
// ticket counter, and then the levels.

#include "ticket.h"

#define LEVELS 7
#define LEVEL_BITS 5

typedef struct {
    Value of_level[LEVELS];
    uint tile;
} Earlier;

// Each word of a node is stored together with this flag, so no fence is needed.
#define IS_SET (1UL << 32)

static volatile global ulong* node_at(global void* earlier, uint level, uint node) {
    ulong index = node;
    for (uint below = 0; below < level; below++) index += get_num_groups(0) >> LEVEL_BITS * below;
    return (volatile global ulong*)earlier + 1 + index * VALUE_WORDS;
}

static void publish(volatile global ulong* node, Value value) {
    ValueWords parts = {{0}};
    parts.value = value;
    UNROLLED
    for (uint word = 0; word < VALUE_WORDS; word++) node[word] = IS_SET | parts.words[word];
}

static Value wait_for(volatile global ulong* node) {
    ValueWords parts;
    ulong flags;
    do {
        flags = IS_SET;
        UNROLLED
        for (uint word = 0; word < VALUE_WORDS; word++) {
            ulong stored = node[word];
            flags &= stored;
            parts.words[word] = (uint)stored;
        }
    } while (!flags);
    return parts.value;
}

static ulong own_tile(global void* earlier, local Earlier* shared) {
    return take_ticket((global uint*)earlier, &shared->tile);
}

// Each warp combines the nodes of one level that precede the tile's own.
static void gather_levels(global void* earlier, uint tile, Value total, local Earlier* shared) {
    for (uint level = get_local_id(0) / WARP; level < LEVELS; level += GROUP / WARP) {
        uint node = tile >> LEVEL_BITS * level;
        uint siblings = node % WARP;
        if (siblings == 0) continue;
        uint sibling = node - siblings + min(lane_in_warp(), siblings - 1);
        Value scanned = scan_across_warp(wait_for(node_at(earlier, level, sibling)));
        if (lane_in_warp() != siblings - 1) continue;
        shared->of_level[level] = scanned;
        // This node must not wait for the higher levels, or each would wait for the one before it.
        if (level == 0 && siblings == WARP - 1) {
            publish(node_at(earlier, 1, node / WARP), combine(scanned, total));
        }
    }
}

// The whole group calls it with the tile's own total. For tile 0, the result has no meaning.
static Value total_before(global void* earlier, uint tile, Value total, local Earlier* shared) {
    if (get_local_id(0) == 0) publish(node_at(earlier, 0, tile), total);
    gather_levels(earlier, tile, total, shared);
    barrier(CLK_LOCAL_MEM_FENCE);

    Value before = total;
    bool has_any = false;
    bool completes_parent = true;
    uint level = 0;
    for (uint node = tile; node > 0; node /= WARP, level++) {
        if (node % WARP > 0) {
            before = has_any ? combine(shared->of_level[level], before) : shared->of_level[level];
            has_any = true;
        }
        completes_parent &= node % WARP == WARP - 1;
        if (completes_parent && level > 0 && get_local_id(0) == 0) {
            publish(node_at(earlier, level + 1, node / WARP), combine(before, total));
        }
    }
    return before;
}
#endif
