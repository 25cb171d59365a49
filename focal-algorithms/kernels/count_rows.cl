#include "common/shape.h"
#include "common/bins.h"

// A compiler finds the bins of a block with vectors. Only the counting goes one by one.
#define BLOCK 256

static void count_block(global const Bits* in, uint count, Binning binning, global uint* row) {
    uint found[BLOCK];
    for (uint place = 0; place < count; place++) {
        uint bin = bin_of(in[place], binning);
        found[place] = is_counted(in[place], binning) ? bin : (uint)binning.bins;
    }
    #pragma unroll 8
    for (uint place = 0; place < count; place++) row[found[place]]++;
}

/// The serial histogram. Each work-item adds `share` elements to its own row of counts. A row has
/// one more count than there are bins, for the elements that are in none.
__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void count_rows(ulong len, global const void* elements, ulong elements_offset,
                       Binning binning, ulong share, global uint* rows, ulong row_len) {
    global const Bits* in = INPUT(Bits, elements, elements_offset);
    global uint* row = rows + get_group_id(0) * row_len;
    ulong end = min(len, (get_group_id(0) + 1) * share);
    for (ulong start = get_group_id(0) * share; start < end; start += BLOCK) {
        count_block(in + start, (uint)min(end - start, (ulong)BLOCK), binning, row);
    }
}
