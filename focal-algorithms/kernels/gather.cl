#include "common/shape.h"
#include "common/opaque.h"

/// Sets `out[i]` to `elements[indices[i]]`. The host declares `Index`.
///
/// It must be guarded. `source` has one byte for each element, and is read only at an index that is
/// out of range. The guard then gives zero, and tells the host that index and the number of elements.
FIXED_GROUP_SIZE
kernel void gather(ulong len,
                   global const void* indices, ulong indices_offset,
                   global const void* elements, ulong elements_offset,
                   global const uchar* source, ulong source_len,
                   global void* out, ulong out_offset) {
    ulong start = (ulong)get_group_id(0) * TILE;
    uint count = tile_length(len, start);
    for (uint place = get_local_id(0); place < count; place += GROUP) {
        long index = INPUT(Index, indices, indices_offset)[start + place];
        global Opaque* target = OUTPUT(Opaque, out, out_offset) + start + place;
        if ((ulong)index < source_len) {
            *target = INPUT(Opaque, elements, elements_offset)[index];
        } else {
            Opaque zero = {{source[index]}};
            *target = zero;
        }
    }
}
