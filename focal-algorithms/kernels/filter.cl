#include "common/shape.h"
#include "common/combine.h"

#if FOCAL_PATH == SERIAL
#include "serial/filter.h"
#else
#include "group/filter.h"
#endif

/// Copies the elements that pass the user's test to the start of `out`, and counts them.
FIXED_GROUP_SIZE
kernel void filter_tiles(ulong len,
                         global const void* elements, ulong elements_offset,
                         global void* earlier,
                         global void* out, global ulong* kept) {
    local Workspace workspace;
    global const Element* in = INPUT(Element, elements, elements_offset);
    filter_tile(in, len, earlier, (global Element*)out, kept, &workspace);
}
