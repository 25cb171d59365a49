#include "common/shape.h"

/// Elects the writers of a scatter. `out` has a zero for each element of the scatter's result, and
/// gets the last position that has its index. With `clears`, the kernel only puts those zeros where
/// they are needed. The host declares `Index`.
///
/// It must be guarded. The guard drops the write at an index that is out of range, and tells the host
/// that index and the number of elements.
FIXED_GROUP_SIZE
kernel void scatter_claims(ulong len, uint clears,
                           global const void* indices, ulong indices_offset,
                           global uint* out, ulong out_len) {
    ulong start = (ulong)get_group_id(0) * TILE;
    uint count = tile_length(len, start);
    for (uint place = get_local_id(0); place < count; place += GROUP) {
        long index = INPUT(Index, indices, indices_offset)[start + place];
        if ((ulong)index >= out_len) {
            if (!clears) out[index] = 0;
        } else if (clears) {
            atomic_xchg(&out[index], 0);
        } else {
            atomic_max(&out[index], (uint)start + place);
        }
    }
}
