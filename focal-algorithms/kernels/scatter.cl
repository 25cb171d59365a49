#include "common/shape.h"
#include "common/opaque.h"

/// Sets `out[indices[i]]` to `elements[i]`, for each `i` that `scatter_claims` has elected. The host
/// declares `Index`.
FIXED_GROUP_SIZE
kernel void scatter(ulong len,
                    global const void* indices, ulong indices_offset,
                    global const void* elements, ulong elements_offset,
                    global const uint* claims,
                    global void* out, ulong out_offset, ulong out_len) {
    ulong start = (ulong)get_group_id(0) * TILE;
    uint count = tile_length(len, start);
    for (uint place = get_local_id(0); place < count; place += GROUP) {
        ulong position = start + place;
        ulong index = INPUT(Index, indices, indices_offset)[position];
        if (index < out_len && claims[index] == position) {
            OUTPUT(Opaque, out, out_offset)[index] = INPUT(Opaque, elements, elements_offset)[position];
        }
    }
}
