// A group reduces a tile.
#pragma once

#include "across.h"

#if COMMUTES
typedef Across Workspace;

static Value reduce_tile(Source source, ulong start, uint count, local Workspace* workspace) {
    uint worker = get_local_id(0);
    Value own = value_at(source, start + min(worker, count - 1));
    if (count == TILE) {
        UNROLLED
        for (uint item = 1; item < ITEMS; item++) {
            own = combine(own, value_at(source, start + worker + item * GROUP));
        }
    } else {
        for (uint place = worker + GROUP; place < count; place += GROUP) {
            own = combine(own, value_at(source, start + place));
        }
    }
    scan_across_group(own, workspace);
    return workspace->scanned[min(count, (uint)GROUP) - 1];
}
#else
#include "stage.h"

typedef struct {
    Value tile[TILE];
    Across across;
} Workspace;

static Value reduce_tile(Source source, ulong start, uint count, local Workspace* workspace) {
    stage_tile(source, start, count, workspace->tile);
    scan_across_group(fold_own(workspace->tile, count), &workspace->across);
    return workspace->across.scanned[(count - 1) / ITEMS];
}
#endif
