// A tiled matrix product, as a tuner would vary it: c = a * b, for square matrices of side n.
#ifndef TILE
#define TILE 16
#endif
#ifndef PER_ITEM
#define PER_ITEM 4
#endif
#ifndef OFFSET
#define OFFSET 0
#endif
#define ROWS (TILE / PER_ITEM)

kernel __attribute__((reqd_work_group_size(TILE, ROWS, 1)))
void product(int n, global const float* restrict a, global const float* restrict b, global float* c) {
    local float a_tile[TILE][TILE];
    local float b_tile[TILE][TILE];
    const int column = get_local_id(0);
    const int row = get_local_id(1);
    const int first_column = TILE * get_group_id(0);
    const int first_row = TILE * get_group_id(1);

    float sums[PER_ITEM];
    for (int part = 0; part < PER_ITEM; part++) {
        sums[part] = (float)OFFSET;
    }
    for (int start = 0; start < n; start += TILE) {
        for (int part = 0; part < PER_ITEM; part++) {
            const int own_row = row + part * ROWS;
            a_tile[own_row][column] = a[(first_row + own_row) * n + start + column];
            b_tile[own_row][column] = b[(start + own_row) * n + first_column + column];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++) {
            for (int part = 0; part < PER_ITEM; part++) {
                sums[part] += a_tile[row + part * ROWS][k] * b_tile[k][column];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int part = 0; part < PER_ITEM; part++) {
        c[(first_row + row + part * ROWS) * n + first_column + column] = sums[part];
    }
}
