// One work-item reduces a whole tile. It works in blocks, so that a float's rounding errors don't
// pile up.
#pragma once

typedef uchar Workspace;

#define BLOCK 128

static Value fold_in_order(Source source, ulong start, uint count) {
    Value total = value_at(source, start);
    for (uint item = 1; item < count; item++) total = combine(total, value_at(source, start + item));
    return total;
}

static Value fold_in_blocks(Source source, ulong start, uint count) {
    Value total = fold_in_order(source, start, min(count, (uint)BLOCK));
    for (uint done = BLOCK; done < count; done += BLOCK) {
        total = combine(total, fold_in_order(source, start + done, min(count - done, (uint)BLOCK)));
    }
    return total;
}

#if COMMUTES
// Independent totals, which a compiler turns into vectors.
#define LANES 32
#define ROWS 16

static void fold_rows(Source source, ulong start, Value* lanes) {
    for (uint lane = 0; lane < LANES; lane++) {
        Value total = value_at(source, start + lane);
        #pragma unroll
        for (uint row = 1; row < ROWS; row++) {
            total = combine(total, value_at(source, start + row * LANES + lane));
        }
        lanes[lane] = total;
    }
}

static Value reduce_tile(Source source, ulong start, uint count, local Workspace* workspace) {
    if (count < LANES * ROWS) return fold_in_blocks(source, start, count);
    Value lanes[LANES];
    fold_rows(source, start, lanes);
    uint done = LANES * ROWS;
    for (; done + LANES * ROWS <= count; done += LANES * ROWS) {
        Value more[LANES];
        fold_rows(source, start + done, more);
        for (uint lane = 0; lane < LANES; lane++) lanes[lane] = combine(lanes[lane], more[lane]);
    }
    Value total = lanes[0];
    for (uint lane = 1; lane < LANES; lane++) total = combine(total, lanes[lane]);
    if (done < count) total = combine(total, fold_in_blocks(source, start + done, count - done));
    return total;
}
#else
static Value reduce_tile(Source source, ulong start, uint count, local Workspace* workspace) {
    return fold_in_blocks(source, start, count);
}
#endif
