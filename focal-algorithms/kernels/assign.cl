// The host declares `Result`, and `Operand0` and so on. It lists the function's arguments in
// FOCAL_ARGUMENTS, and the members of the struct of values in FOCAL_VALUES.
#include "common/shape.h"

// The bytes of the arguments that are one value for all elements.
typedef struct {
    uint words[128];
} Packed;

typedef union {
    Packed packed;
    struct {
        FOCAL_VALUES
        uchar end;
    } named;
} Values;

#define VALUE(operand) values.named.value##operand
#define POSITION(operand) (Operand##operand)index
#define ELEMENT(operand) INPUT(Operand##operand, bytes##operand, offsets.s##operand)[index]

// A work-item computes a batch before it stores any of it. `out` may be an operand, so a compiler
// would not move a load before a store by itself.
#if FOCAL_PATH == SERIAL
#define BATCH 64
#else
#define BATCH ITEMS
#endif

/// Sets each element of `out` to the user's function of the operands.
FIXED_GROUP_SIZE
kernel void assign(ulong len, global void* out, ulong out_offset, Packed packed, ulong8 offsets,
                   global const void* bytes0, global const void* bytes1,
                   global const void* bytes2, global const void* bytes3,
                   global const void* bytes4, global const void* bytes5,
                   global const void* bytes6, global const void* bytes7) {
    Values values = {packed};
    global Result* results = OUTPUT(Result, out, out_offset);
    ulong start = (ulong)get_group_id(0) * TILE;
    ulong own_start = start + get_local_id(0);
    uint count = tile_length(len, start);
    if (count < TILE) {
        for (ulong index = own_start; index < len; index += GROUP) {
            results[index] = users_function(FOCAL_ARGUMENTS);
        }
        return;
    }
    for (uint done = 0; done < ITEMS; done += BATCH) {
        ulong first = own_start + done * GROUP;
        Result batch[BATCH];
        UNROLLED
        for (uint item = 0; item < BATCH; item++) {
            ulong index = first + item * GROUP;
            batch[item] = users_function(FOCAL_ARGUMENTS);
        }
        UNROLLED
        for (uint item = 0; item < BATCH; item++) results[first + item * GROUP] = batch[item];
    }
}
