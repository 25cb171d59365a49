// Numbers the keys of each digit in their order, within a team of up to 32 work-items.
#pragma once

#define TEAM (GROUP < 32 ? GROUP : 32)
#define TEAMS (GROUP / TEAM)

#if FOCAL_PATH == WARPS
#include "warp.h"

typedef struct {
    uint seen;
} Tally;

// The lanes of the warp whose digit is the same as this lane's. A vote on each bit is faster
// than the instruction `match.any`.
static uint lanes_with_digit(uint digit) {
    uint peers = ~0U;
    UNROLLED
    for (uint bit = 1; bit < DIGITS; bit *= 2) {
        uint agreeing;
        __asm__ volatile("{ .reg .pred is_set;"
                     "  setp.ne.u32 is_set, %1, 0;"
                     "  vote.sync.ballot.b32 %0, is_set, 0xffffffff;"
                     "  @!is_set not.b32 %0, %0; }"
                     : "=r"(agreeing) : "r"(digit & bit));
        peers &= agreeing;
    }
    return peers;
}

// How many keys with this digit the team has had before this one.
static uint number_in_team(uint digit, local Tally* tallies) {
    uint lane = lane_in_warp();
    uint peers = lanes_with_digit(digit);
    uint up_to_own = popcount(peers & ((2U << lane) - 1));
    uint last_peer = 31 - clz(peers);
    uint seen = 0;
    if (lane == last_peer) seen = atomic_add(&tallies[digit].seen, up_to_own);
    return word_from_lane(seen, last_peer) + up_to_own - 1;
}
#else
typedef struct {
    uint seen;
    // The lanes that have this digit in the current round.
    uint lanes;
} Tally;

// How many keys with this digit the team has had before this one. The whole group calls it.
static uint number_in_team(uint digit, local Tally* tallies) {
    uint own_bit = 1U << get_local_id(0) % TEAM;
    atomic_or(&tallies[digit].lanes, own_bit);
    barrier(CLK_LOCAL_MEM_FENCE);
    Tally tally = tallies[digit];
    barrier(CLK_LOCAL_MEM_FENCE);
    uint peers_below = popcount(tally.lanes & (own_bit - 1));
    if (peers_below == 0) {
        Tally next = {tally.seen + popcount(tally.lanes), 0};
        tallies[digit] = next;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return tally.seen + peers_below;
}
#endif
