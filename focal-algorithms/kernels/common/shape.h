// How a kernel is laid over its elements. The host chooses, and src/plan.rs explains the paths.
//
// Each work-group takes one tile. The host's macros begin with `FOCAL_`, because they also stand in
// front of the user's structs and functions.
#pragma once

#define SERIAL 1
#define GROUPS 2
#define WARPS 3

#define GROUP FOCAL_GROUP
#define ITEMS FOCAL_ITEMS
#define TILE (GROUP * ITEMS)

#define FIXED_GROUP_SIZE __attribute__((reqd_work_group_size(GROUP, 1, 1)))

// The array that starts `offset` bytes into a buffer.
#define INPUT(Type, bytes, offset) ((global const Type*)((global const uchar*)(bytes) + (offset)))
#define OUTPUT(Type, bytes, offset) ((global Type*)((global uchar*)(bytes) + (offset)))

// Unrolled loops keep a GPU's private arrays in registers. A CPU's tile is too long to unroll.
#if FOCAL_PATH == SERIAL
#define UNROLLED
#else
#define UNROLLED _Pragma("unroll")
#endif

// How many of `len` elements are in the tile that begins at `start`.
static uint tile_length(ulong len, ulong start) {
    return (uint)min(len - start, (ulong)TILE);
}
