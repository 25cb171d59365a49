#include "common/shape.h"
#include "common/source.h"

#if FOCAL_PATH == SERIAL
#include "serial/reduce.h"
#else
#include "group/reduce.h"
#endif

/// Combines the values of each tile into one of `totals`.
FIXED_GROUP_SIZE
kernel void reduce_tiles(ulong len,
                         global const void* first, ulong first_offset,
                         global const void* second, ulong second_offset,
                         global void* totals, ulong totals_offset) {
    local Workspace workspace;
    Source source = source_at(first, first_offset, second, second_offset);
    ulong start = (ulong)get_group_id(0) * TILE;
    Value total = reduce_tile(source, start, tile_length(len, start), &workspace);
    if (get_local_id(0) == 0) OUTPUT(Value, totals, totals_offset)[get_group_id(0)] = total;
}
