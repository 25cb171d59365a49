#include "common/scan.h"

/// Scans each tile, going on from the tiles before it. See group/earlier.h for `earlier`.
FIXED_GROUP_SIZE
kernel void scan_tiles(ulong len,
                       global const void* values, ulong values_offset,
                       global void* earlier,
                       global void* out, ulong out_offset) {
    local Workspace workspace;
    Source source = source_at(values, values_offset, values, values_offset);
    scan_tile(source, len, earlier, OUTPUT(Value, out, out_offset), &workspace);
}
