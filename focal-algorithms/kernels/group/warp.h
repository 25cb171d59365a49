// NVIDIA's instructions for the 32 work-items of a warp. All 32 must make each call together.
#pragma once

#define WARP 32

static uint lane_in_warp(void) {
    return (uint)get_local_id(0) % WARP;
}

// The word of the lane that is `distance` below this one, or else this lane's own.
static uint word_from_below(uint word, uint distance) {
    uint received;
    __asm__ volatile("shfl.sync.up.b32 %0, %1, %2, 0, 0xffffffff;"
                     : "=r"(received) : "r"(word), "r"(distance));
    return received;
}

static uint word_from_lane(uint word, uint lane) {
    uint received;
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, 0xffffffff;"
                     : "=r"(received) : "r"(word), "r"(lane));
    return received;
}
