// Gives the tiles to the groups in the order in which those start.
//
// A group may then wait for any earlier tile, because the group that has it is already running.
// NVIDIA's GPUs keep every started group going. OpenCL doesn't promise that, so no other path waits.
#pragma once

// `tickets` starts as zero.
static uint take_ticket(global uint* tickets, local uint* shared) {
    if (get_local_id(0) == 0) *shared = atomic_inc(tickets);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *shared;
}
